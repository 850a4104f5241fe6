/* The files as one run sees them, an editor's unsaved text included. Each is read at most once a run. */
#pragma once

#include "frontend/protocol.h"

typedef struct Files Files;

Files *files_new(const char *root);
void files_free(Files *files);

/* Starts a run. The overlays must last until the next one. */
void files_refresh(Files *files, const Overlay *overlays, unsigned overlay_count);

/* Names are as in Location.path. */

/* The content_hash, or 0 for what is not a regular file that can be read. */
uint64_t files_hash(Files *files, const char *name);
/* NULL if the hash would be 0. Valid until the next call of any function here. */
const char *files_read(Files *files, const char *name, size_t *size);
/* Whether an overlay differs from the disk. */
bool files_is_edited(Files *files, const char *name);
const UnsavedFile *files_edited(const Files *files, uint32_t *count);

/* Visits, until `visit` returns false, each file that an #include could mean: beside the includer, in the folders of
 * `flags`, and in the usual system folders, where `is_usual` is true. `flags` may be NULL. */
typedef bool (*CandidateVisitor)(const char *name, uint64_t hash, bool is_usual, void *data);
void files_visit_candidates(Files *files, const ParseFlags *flags, const Lookup *lookup, CandidateVisitor visit,
                            void *data);
/* Whether both flags lead the search to the same text. */
bool files_find_alike(Files *files, const ParseFlags *left, const ParseFlags *right, const Lookup *lookup);
/* A hash of all the candidates. */
uint64_t files_lookup(Files *files, const ParseFlags *flags, const Lookup *lookup);
