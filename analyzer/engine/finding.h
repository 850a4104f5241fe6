/* A finding: what the engine, or the runtime, hands to reports, fixes, the language server and `reproduce`. */
#pragma once

#include "rules/rule.h"

#include <stdbool.h>
#include <stdint.h>

/* Lines and byte columns from 1, the end exclusive. Line 0 is "nowhere", column 0 "the whole line". */
typedef struct {
    const char *path; /* relative to the project root if inside it, else absolute */
    uint32_t line, column, end_line, end_column;
    const char *function; /* the enclosing one, qualified; or NULL */
    bool in_macro;        /* the text here is the use of a macro that holds the code */
    bool in_template;
    bool is_system;
} Location;

typedef struct {
    Location location;
    const char *message;
} Step;

typedef enum {
    FORM_NONE,
    FORM_SCALAR,    /* a new or delete expression */
    FORM_ARRAY,     /* new[] or delete[] */
    FORM_FUNCTION,  /* a call: malloc, free, operator new, a library's or the user's */
    FORM_PLACEMENT, /* placement new, construct_at */
    FORM_DESTRUCTOR,
    FORM_STACK,
    FORM_STATIC,
    FORM_LITERAL,
} Form;

/* One end of a finding. */
typedef struct {
    Location location; /* the expression itself, however deep in helpers; for a library's owner, the hand-over */
    Form form;
    const char *name;        /* "new[]", "strdup", "std::unique_ptr<char>", a variable's name */
    const char *type;        /* the object's or element's type, or NULL */
    int64_t size, alignment; /* of that type, or else of the block; 0 if unknown */
    bool by_owner;           /* a smart pointer does the release */
} End;

/* The edit that mends a finding. The engine names one only if it suits every allocation known to reach the site;
 * whether the text there can be edited safely is for the fixer to decide. */
typedef enum {
    REPAIR_NONE,
    REPAIR_RELEASE,         /* at: the release. text: "delete", "delete[]" or the function to call instead. */
    REPAIR_OWNER_ARRAY,     /* at: the name of the smart pointer's declaration, or else the hand-over. text: T. */
    REPAIR_DESTRUCTOR_CALL, /* at: the release or scope exit that the call must precede. text: the type. */
    REPAIR_ALIGNAS,         /* at: the name of the storage's declaration. text: the type. */
} RepairKind;

typedef struct {
    RepairKind kind;
    bool needs_cast; /* a function replaces the delete of a const or volatile pointee */
    Location at;
    const char *text;
} Repair;

typedef struct {
    const Rule *rule;
    Severity severity;
    Location location; /* the primary one */
    const char *message, *consequence, *remedy;
    /* `origin` is the allocation, the declaration of non-heap storage, the placement or the operator's definition.
     * `release` is the release, destructor call, reuse or scope exit; FORM_NONE with a location where the last pointer
     * or the storage is lost. `earlier` is the first release or destructor call of a doubled one, or the storage that
     * an object was placed in. */
    End origin, release, earlier;
    const Step *steps; /* in execution order, both ends included */
    uint32_t step_count;
    /* The outermost function of a trace that lies in one call tree; NULL if the ends meet through a field or global. */
    const char *entry_function;
    Repair repair;
} Finding;
