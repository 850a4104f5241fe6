#include "engine/walk/verdicts.h"

#include "engine/walk/effects.h"
#include "engine/walk/guards.h"
#include "engine/walk/lifetime.h"
#include "engine/walk/pending.h"

/* A release met by a known pointer, at one instruction. */
typedef struct {
    Fault fault; /* with no rule if the two fit */
    const IrInstruction *instruction;
    uint32_t guards;
    bool is_guarded, is_of_member;
} Verdict;

void verdicts_add(Walk *walk, const Effect *effect, Fault fault) {
    if (!walk->verdicts)
        walk->verdicts = g_array_new(FALSE, FALSE, sizeof(Verdict));
    const Verdict verdict = {fault, walk->instruction, effect->guards, effect_is_guarded(effect),
                             effect->reader != NULL};
    g_array_append_val(walk->verdicts, verdict);
}

void verdicts_judge(Walk *walk, State *state, const Effect *effect) {
    Term *root = effect->value.term->root;
    const Release *release = effect->release;
    if (state_status(state, root) & STATUS_SPOILED)
        return;
    const Pointee *pointee = pointee_of(walk, state, effect->value, NULL);
    if (!pointee->storage)
        return;
    const Rule *rule = faults_judge(walk->program, pointee, release);
    bool is_for_callers = rule && root->is_outer && guards_read_global(walk, effect);
    verdicts_add(walk, effect,
                 (Fault){.rule = rule,
                         .pointee = pointee,
                         .release = release,
                         .end = release->site,
                         .travels = effect->value.travels,
                         .calls = effect->calls,
                         .entry = walk->function,
                         .proviso = is_for_callers ? PROVISO_NEVER_CALLED : PROVISO_NONE});
    if (is_for_callers)
        pending_add(walk, effect);
    if (rule) {
        life_spoil(walk, state, root);
        return;
    }
    faults_note_fit(walk->engine->faults, pointee, release);
    bool is_promised = (release->flags & RELEASE_BY_OWNER) || (effect->guards & GUARD_PROMISED);
    if (is_promised && (!release->type || type_has(release->type, IR_TYPE_CHARACTER)))
        g_hash_table_insert(walk->engine->faults->handed_over, (gpointer)pointee->storage, (gpointer)release);
}

/* Whether the guard on a misfit may be what sorts the pointers that come to it from their releases. */
static bool is_sorted_by_guard(const GArray *verdicts, const Verdict *misfit) {
    for (guint i = 0; i < verdicts->len && misfit->is_guarded; i++) {
        const Verdict *other = &g_array_index(verdicts, Verdict, i);
        if (other->fault.rule || other->instruction != misfit->instruction)
            continue;
        if (other->fault.end == misfit->fault.end && (misfit->guards & GUARD_CONTESTED))
            return true;
        if (other->fault.pointee == misfit->fault.pointee && other->is_guarded && (misfit->guards & GUARD_MURKY))
            return true;
    }
    return false;
}

void verdicts_finish(Walk *walk) {
    g_autoptr(GArray) verdicts = g_steal_pointer(&walk->verdicts);
    for (guint i = 0; verdicts && i < verdicts->len; i++) {
        Verdict *verdict = &g_array_index(verdicts, Verdict, i);
        if (!verdict->fault.rule || is_sorted_by_guard(verdicts, verdict))
            continue;
        const Pointee *pointee = verdict->fault.pointee;
        if (verdict->guards & GUARD_MURKY) {
            /* A guard is the usual way to keep a borrowed pointer from a release. */
            if (pointee->storage->kind != STORAGE_HEAP || verdict->fault.rule == &rule_offset_free)
                continue;
            verdict->fault.proviso = verdict->is_of_member ? PROVISO_ENDS_NEVER_FIT : PROVISO_SITE_NEVER_FITS;
        }
        faults_add(walk->engine->faults, verdict->fault);
    }
}
