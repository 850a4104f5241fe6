/* Reads a callee's summary in the caller's terms, as they are just before the call. */
#pragma once

#include "engine/walk/calls.h"

typedef struct {
    Walk *walk;
    const Function *callee;
    const Summary *summary;
    const Call *call;
    const Site *site;   /* of the call */
    Value *values;      /* of the summary's terms */
    uint32_t old_terms; /* how many the walk had before */
} Translation;

Translation translate_summary(Walk *walk, State *state, const Function *callee, const Summary *summary,
                              const Call *call);
Value translate_value(const Translation *translation, Value value);
/* The same, with the steps that the pointer took inside the call. */
Value translate_travelled(const Translation *translation, Value value, bool is_result);
/* The calls that lead to an event of the callee. */
const Trail *translate_calls(const Translation *translation, const Trail *calls, const Site *event);

/* What a model does happens where the user's code calls it. */
const Release *translate_release(const Translation *translation, const Release *release);
const Object *translate_object(const Translation *translation, const Object *object);
