/* Calls: finding the callee, and doing what is known of it. */
#pragma once

#include "engine/walk/walk.h"

typedef struct {
    const Value *arguments; /* the parameters, then the address of a record result or the variadic arguments */
    uint32_t count;
    bool has_result_address; /* as the last argument */

    Type *result_type;
    const Release *for_delete; /* the delete expression that calls this operator */
} Call;

/* The paths that come out of an instruction. A call leaves its result in each one's last register. */
typedef struct {
    States returned, thrown;
} Paths;

static inline Value *state_result(const State *state) {
    return &state->registers[state->register_count - 1];
}

static inline Value call_argument(const Call *call, uint32_t index) {
    return index < call->count ? call->arguments[index] : value_constant(0);
}

static inline void paths_return(Walk *walk, Paths *paths, State *state, Value result) {
    *state_result(state) = result;
    states_add(walk->arena, &paths->returned, state);
}

/* `callee` may be NULL, for an unknown one. */
void call_function(Walk *walk, State *state, Function *callee, const Call *call, Paths *paths);
/* Runs the current IR_CALL. */
void call_execute(Walk *walk, State *state, Paths *paths);

/* What the path, or the caller that this walk is specialized for, knows of a value. Either gives NULL if that is
 * nothing, after noting that a caller may know more. */
Function *call_known_function(Walk *walk, Value value);
Type *call_known_type(Walk *walk, const State *state, Value address, Type *static_type, Value *start);
