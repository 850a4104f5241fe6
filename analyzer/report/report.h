/* A report: the findings and problems of one run, as `check`, `run`, `reproduce` and the language server show them. */
#pragma once

#include "analysis.h"
#include "report/fix.h"
#include "report/source.h"

typedef enum {
    REPRODUCTION_NOT_TRIED,
    REPRODUCTION_CONFIRMED,
    REPRODUCTION_NOT_REACHED,
    REPRODUCTION_NOT_OBSERVED,
    REPRODUCTION_NOT_BUILT,
} ReproductionStatus;

/* Any text may be NULL. */
typedef struct {
    ReproductionStatus status;
    const char *detail; /* how it was run, or why it was not confirmed; may have several lines */
    const Step *events; /* what the runtime saw, in order; a location may be nowhere */
    uint32_t event_count;
    const char *command, *debug_command; /* shell commands that repeat the run */
    const char *driver;                  /* the path of a generated driver */
} Reproduction;

typedef struct {
    /* Only `rule` and `message` are required. A location without a line may name a module as its path. */
    Finding finding;
    const char *id;          /* survives moved lines, reformatting and another checkout; look-alikes share it */
    const char *fingerprint; /* the id, made unique within the report */
    const Fix *fix;          /* or NULL */
    Reproduction reproduction;
} ReportEntry;

typedef struct {
    Arena *arena; /* callers may add to it */
    const char *root;
    Sources *sources;
    GArray *entries;          /* of ReportEntry */
    GArray *problems;         /* of Problem; callers append their own */
    GHashTable *suppressions; /* path -> GArray of Suppression, for the files seen so far */
    GHashTable *occurrences;  /* id -> how many findings had it */
    unsigned suppressed_count, baselined_count;
} Report;

/* `root` is absolute. Overlays, and all that added findings point to, must outlive the report. */
Report *report_new(const char *root, const Overlay *overlays, unsigned overlay_count);
void report_free(Report *report);

/* Adds a finding unless a comment suppresses it. Gives its entry, valid until the next call, or NULL. */
ReportEntry *report_add(Report *report, const Finding *finding);
/* Adds the findings and problems of an analysis. */
void report_add_result(Report *report, const AnalysisResult *result);

/* The id that the finding has, or would have, with this origin. */
char *report_identify(Report *report, const Finding *finding, const Location *origin);

/* The Suppressions of a file. */
GArray *report_suppressions(Report *report, const char *path);

static inline ReportEntry *report_entry(const Report *report, unsigned index) {
    return &g_array_index(report->entries, ReportEntry, index);
}

static inline const Problem *report_problem(const Report *report, unsigned index) {
    return &g_array_index(report->problems, Problem, index);
}

/* Whether some code could not be analysed. */
bool report_is_incomplete(const Report *report);

enum { MAX_OTHER_ENDS = 3 };

/* The ends that stand apart from the primary location, the origin first, each with a message. Gives their number. */
unsigned finding_other_ends(const Finding *finding, Step others[MAX_OTHER_ENDS]);
bool locations_start_together(const Location *a, const Location *b);

const char *severity_name(Severity severity);
/* "confirmed", "not-reached" and so on; NULL if it was not tried. */
const char *reproduction_name(ReproductionStatus status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
