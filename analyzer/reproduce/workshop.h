/* What `run` and `reproduce` work with: the runtime's files, the ELF reader and a scratch folder. */
#pragma once

#include "reproduce/elf/reader.h"
#include "support/arena.h"

#define SHARED_RUNTIME "liballocmatch-runtime.so"

typedef struct {
    Arena *arena;
    const char *runtime_directory;
    const char *scratch;
    const ElfReader *elf;
    unsigned file_count;
    GHashTable *kept; /* files of the scratch folder that a report names */
} Workshop;

/* Makes the scratch folder in `parent`, or in the temporary directory if that is NULL. Paths go in `arena`. */
Workshop *workshop_open(Arena *arena, const char *parent, GError **error);
/* Removes the scratch folder, apart from the files that were kept. */
void workshop_close(Workshop *workshop);

/* A fresh path in the scratch folder, such as STEM-3SUFFIX. */
const char *workshop_file(Workshop *workshop, const char *stem, const char *suffix);
void workshop_keep(Workshop *workshop, const char *path);
const char *workshop_runtime_file(const Workshop *workshop, const char *name);

/* A copy of our environment that preloads the runtime and has it write its events to `log`. */
char **workshop_preload_environment(Workshop *workshop, const char *log, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_close)
