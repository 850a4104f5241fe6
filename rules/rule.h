/* The rules. Each has one file with its id, texts and logic; help, docs and SARIF all read the texts from here. */
#pragma once

#include <stddef.h>

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef struct Fault Fault;
typedef struct Encounter Encounter;
typedef struct Wording Wording;

typedef struct Rule {
    const char *id;
    const char *summary;                       /* one sentence */
    const char *description;                   /* what the fault is */
    const char *at_run_time;                   /* what happens */
    const char *wrong_example, *right_example; /* whole C++ programs */
    const char *limits;
    const char *const *cwe;  /* "762"; NULL ends the list */
    const char *const *cert; /* "MEM51-CPP"; NULL ends the list */
    Severity usual_severity;

    /* Whether this release of this pointer breaks the rule. NULL for rules that are not about one such pair. */
    _Bool (*is_broken_by)(const Encounter *encounter);
    /* Words a fault: its message, consequence, remedy and severity. */
    void (*describe)(const Fault *fault, Wording *wording);
} Rule;

extern const Rule rule_placement_delete, rule_non_heap_free, rule_operator_pair, rule_family_mismatch,
    rule_operator_mismatch, rule_array_mismatch, rule_type_mismatch, rule_offset_free, rule_placement_no_destructor,
    rule_placement_storage, rule_double_destroy, rule_double_free, rule_leak, rule_operator_contract;

/* In order of precedence: where several rules apply, the first is reported. */
extern const Rule *const all_rules[];
extern const size_t rule_count;

const Rule *rule_find(const char *id);
