#include "engine/link/dispatch.h"

#include "engine/link/types.h"

/* The method, then its overriders, each after the ones that it overrides. */
static GPtrArray *with_overriders(Function *method) {
    GPtrArray *all = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(all, method);
    for (guint i = 0; i < all->len; i++) {
        const GPtrArray *overriders = ((Function *)all->pdata[i])->overriders;
        for (guint k = 0; overriders && k < overriders->len; k++)
            if (g_hash_table_add(seen, overriders->pdata[k]))
                g_ptr_array_add(all, overriders->pdata[k]);
    }
    return all;
}

const GPtrArray *dispatch_targets(Program *program, Function *method) {
    if (!method->targets) {
        g_autoptr(GPtrArray) all = with_overriders(method);
        method->targets = program_new_array(program);
        for (guint i = 0; i < all->len; i++) {
            const Function *target = all->pdata[i];
            if (target->body && !(target->ir->flags & IR_FUNCTION_PATTERN))
                g_ptr_array_add(method->targets, all->pdata[i]);
        }
    }
    return method->targets;
}

Function *dispatch_resolve(Program *program, Function *method, const Type *dynamic) {
    for (guint i = 0; method->overriders && i < method->overriders->len; i++) {
        Function *overrider = method->overriders->pdata[i];
        if (overrider != method && type_derives_from(dynamic, program_type(program, overrider->ir->owner), NULL)) {
            method = overrider;
            i = G_MAXUINT; /* start again on the overrider's own overriders */
        }
    }
    return method;
}
