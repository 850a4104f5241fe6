/* From the options to what must be parsed: the root, the configuration, and each source with its flags. */
#pragma once

#include "analysis.h"
#include "project/config.h"
#include "project/flags.h"

typedef struct {
    CompileCommand command;
    const char *name; /* as in Location.path */
    const ParseFlags *flags;
    bool is_required; /* false for mere context, whose failure does not fail the run */
    bool is_guessed;  /* no database lists it, so its language standard is a guess */
    bool is_header;
    const char *refusal, *advice; /* why it cannot even be tried, or NULL */
} SourceFile;

/* A header, or another file that is no source. If no source includes it, it is parsed alone. */
typedef struct {
    const char *path, *name;
    bool is_required;
} Header;

typedef struct {
    Arena *arena;
    const char *root, *directory; /* the second is the working directory */
    Config *config;
    GPtrArray *sources;        /* of SourceFile, sorted by name */
    GArray *headers;           /* of Header */
    GPtrArray *selection;      /* the PATHs, absolute */
    bool has_context;          /* a database or git brought sources besides the PATHs */
    GPtrArray *settings_files; /* NULL-terminated */

    FlagsTable *flags_table;
    /* The sources of a database lend their commands to files that it lacks; without one, all get these flags. */
    GPtrArray *lenders;
    const char *const *common_flags;
    const char *common_directory;
} Project;

Project *project_discover(const AnalysisOptions *options, GError **error);
void project_free(Project *project);

/* A source for any file, with the flags of its nearest neighbour. It is not added to `sources`. */
SourceFile *project_borrow(Project *project, const char *path, bool is_required);

/* The database that serves `directory`, else its git work tree, else the folder itself. */
char *project_key(const char *directory);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)
