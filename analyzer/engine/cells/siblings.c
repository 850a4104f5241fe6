#include "engine/cells/siblings.h"

enum { LINES_OF_A_CHOICE = 12 };

static bool excludes(const Tag *one, const Tag *other) {
    if (one->is_excluded)
        return !other->is_excluded && other->low >= one->low && other->high <= one->high;
    return !other->is_excluded && one->high < other->low;
}

static bool are_opposite(const Tags *a, const Tags *b) {
    for (uint64_t i = 0; a && b && i < a->count * b->count; i++) {
        const Tag *one = &a->tags[i / b->count], *other = &b->tags[i % b->count];
        if (one->cell == other->cell && (excludes(one, other) || excludes(other, one)))
            return true;
    }
    return false;
}

/* A method's callers choose what to do with its object, not how a member is released. */
static bool is_guarded_by_caller_of_method(const Sink *sink) {
    const Function *releaser = sink->release->site->function;
    return releaser && releaser != sink->function && (releaser->ir->flags & IR_FUNCTION_METHOD) &&
           ((releaser->ir->flags & IR_FUNCTION_PUBLIC) || releaser->ir->owner != sink->function->ir->owner);
}

static bool are_chosen_apart(const Sink *a, const Sink *b) {
    const Site *one = a->release->site, *other = b->release->site;
    /* Where the tests are not known, two releases of one value that stand together are taken for an if and its else. */
    bool stand_together =
        one->function == a->function && other->function == a->function &&
        MAX(one->spot->line, other->spot->line) - MIN(one->spot->line, other->spot->line) <= LINES_OF_A_CHOICE;
    return are_opposite(a->required, b->required) || (a->function == b->function && a->value == b->value &&
                                                      (are_opposite(a->guards, b->guards) || stand_together));
}

GPtrArray *siblings_find(Origins *origins, const Sink *sink) {
    /* The guard may stand in a caller of the function that releases. */
    g_autoptr(GPtrArray) same = g_ptr_array_new();
    GPtrArray *others = g_ptr_array_new();
    for (const GSList *item = origins_sinks_of(origins, sink->cell); item; item = item->next) {
        const Sink *other = item->data;
        if ((other->flags & FLOW_FLAGGED) && !is_guarded_by_caller_of_method(other))
            g_ptr_array_add(other->release->site == sink->release->site ? same : others, item->data);
    }
    for (guint i = others->len; i-- > 0;) {
        bool is_sibling = false;
        for (guint k = 0; k < same->len && !is_sibling; k++)
            is_sibling = are_chosen_apart(same->pdata[k], others->pdata[i]);
        if (!is_sibling)
            g_ptr_array_remove_index_fast(others, i);
    }
    return others;
}

bool siblings_include_call(Origins *origins, const Sink *sink) {
    for (const GSList *item = origins_edges_of(origins, sink->cell); item && sink->required; item = item->next)
        if (are_opposite(sink->required, ((const Edge *)item->data)->required))
            return true;
    return false;
}
