/* From a build's flags to Clang's. Only flags that are known to change what the code means get through, so none can
 * write a file, load a plug-in or fail for being GCC's own. */
#pragma once

#include "analysis.h"

typedef struct {
    const char *const *items;
    uint32_t count;
} Words;

/* Paths are absolute, so units of any folder that are compiled alike share one of these. */
typedef struct {
    /* What the standard library's headers depend on: language, target, and macros with reserved names. */
    Words system_arguments;
    Words project_arguments; /* the other macros, and include paths */
    Words forced_includes;   /* of -include and -imacros */
    Words quote_folders;     /* searched for "name" only */
    Words include_folders;
    bool is_cxx;
    /* The same in every checkout of the project. The second covers system_arguments alone. */
    uint64_t hash, system_hash;
} ParseFlags;

typedef struct FlagsTable FlagsTable;

/* `extra`, NULL-terminated, follows every command's flags; its paths start at `root`. */
FlagsTable *flags_table_new(Arena *arena, const char *root, const char *const *extra);
void flags_table_free(FlagsTable *table);
/* The result lives in the table's arena, and is the same pointer for flags with the same meaning. */
const ParseFlags *flags_for_command(FlagsTable *table, const CompileCommand *command);

/* Whether `wide` is `narrow` with more -I folders. */
bool flags_extend(const ParseFlags *wide, const ParseFlags *narrow);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlagsTable, flags_table_free)
