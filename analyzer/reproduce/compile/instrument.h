/* Puts probes into the compiler's intermediate files, so that the user's sources stay as they are. The other side of
 * both rewrites is in runtime/probes/. Relative paths in the files start at `directory`. */
#pragma once

#include "reproduce/compile/plan.h"
#include "reproduce/elf/reader.h"

#ifdef __x86_64__
enum { HOOKS_ARE_AVAILABLE = true };
#else
enum { HOOKS_ARE_AVAILABLE = false };
#endif

/* The wrapping works on tokens, so unusual code can come out as something that does not compile. A unit is then tried
 * again with less. */
typedef enum { WRAP_ALL, WRAP_OWN_EXPRESSIONS, WRAP_NOTHING } Wrapping;

/* Wraps the new and delete expressions of preprocessed C++. Lines keep their numbers. */
GString *instrument_source(const char *text, size_t length, const char *directory, const Plan *plan, Wrapping wrapping);

/* Adds hooks to x86-64 assembly. `covered` gets the index of each finding that has a watched line here. */
GString *instrument_assembly(const char *text, const char *directory, const Plan *plan, const ElfReader *elf,
                             GHashTable *covered);
