/* What a rule says of one fault, and the phrases that the rules share. */
#pragma once

#include "engine/faults.h"
#include "engine/finding.h"

struct Wording {
    Arena *arena;
    Severity severity;                /* starts as the rule's usual one */
    const char *message;              /* in lower case, with no full stop */
    const char *consequence, *remedy; /* whole sentences */
    const char *end_step, *earlier_step;
    /* The step at the definition of `declared_type`, or of the operator at fault. */
    const char *declaration_step;
    const Type *declared_type;
    Repair repair; /* but for its location, which is `repair_site` */
    const Site *repair_site;
};

#define SAY(...) arena_printf(wording->arena, __VA_ARGS__)

/* "memory" or "the handle". */
const char *wording_noun(const Storage *storage);
/* "new[]", "strdup", or the function that founded the block's family. */
const char *wording_allocator(const Pointee *pointee);
/* "delete", "free", "std::unique_ptr<char>, which uses delete". */
const char *wording_releaser(Arena *arena, const Release *release);
/* "the local variable buffer", "memory from malloc". */
const char *wording_storage(Arena *arena, const Storage *storage);
/* The release that suits the block; NULL if that is not known. */
const char *wording_right_release(const Pointee *pointee);
const char *wording_origin_step(Arena *arena, const Pointee *pointee);
const char *wording_storage_step(Arena *arena, const Pointee *pointee);

/* Sets the usual step for the release. */
void wording_set_release_step(Wording *wording, const Release *release);

/* The object that a release is about: where a delete expression names the storage's own type, not the one placed in it.
 */
const Object *encounter_object(const Encounter *encounter);
/* Whether the block's family is not the release's, as far as both are known. */
bool encounter_crosses_families(const Encounter *encounter);
/* How far from the start of its block the storage is released; 0 if that is unknown. */
int64_t encounter_offset(const Encounter *encounter);

static inline bool release_has(const Release *release, uint32_t flags) {
    return (release->flags & flags) != 0;
}

static inline bool object_has(const Object *object, uint32_t flags) {
    return object && (object->flags & flags);
}

static inline Encounter encounter_of(const Fault *fault) {
    return (Encounter){fault->program, fault->pointee, fault->release};
}
