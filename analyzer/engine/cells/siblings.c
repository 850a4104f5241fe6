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

static bool are_chosen_apart(const Sink *a, const Sink *b) {
    const Site *one = a->release->site, *other = b->release->site;
    /* Where the tests are not known, two releases of one value that stand together are taken for an if and its else. */
    bool stand_together =
        one->function == a->function && other->function == a->function &&
        MAX(one->spot->line, other->spot->line) - MIN(one->spot->line, other->spot->line) <= LINES_OF_A_CHOICE;
    return are_opposite(a->required, b->required) || (a->function == b->function && a->value == b->value &&
                                                      (are_opposite(a->guards, b->guards) || stand_together));
}

/* A method's callers choose what to do with its object, not how a member is released. */
static bool can_have_sibling(const Sink *sink) {
    return (sink->flags & (FLOW_FLAGGED | FLOW_BY_CALLER)) == FLOW_FLAGGED;
}

GHashTable *siblings_index(const Cells *cells) {
    GHashTable *by_function = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    for (guint i = 0; i < cells->sinks->len; i++) {
        Sink *sink = cells->sinks->pdata[i];
        if (!can_have_sibling(sink))
            continue;
        GSList *list = g_hash_table_lookup(by_function, sink->function);
        g_hash_table_steal(by_function, sink->function);
        g_hash_table_insert(by_function, (gpointer)sink->function, g_slist_prepend(list, sink));
    }
    return by_function;
}

static void add_siblings(GPtrArray *siblings, const GSList *sinks, const Site *site) {
    for (const GSList *same = sinks; same; same = same->next) {
        if (((const Sink *)same->data)->release->site != site || !can_have_sibling(same->data))
            continue;
        for (const GSList *item = sinks; item; item = item->next) {
            const Sink *other = item->data;
            if (other->release->site != site && are_chosen_apart(same->data, other) && can_have_sibling(other))
                g_ptr_array_add(siblings, item->data);
        }
    }
}

GPtrArray *siblings_find(Origins *origins, GHashTable *by_function, const Sink *sink) {
    GPtrArray *siblings = g_ptr_array_new();
    /* The choice may be made in any caller of the function that releases, or on the way there from this sink. */
    add_siblings(siblings, origins_sinks_of(origins, sink->cell), sink->release->site);
    add_siblings(siblings, g_hash_table_lookup(by_function, sink->release->site->function), sink->release->site);
    for (const Trail *call = sink->calls; call; call = call->rest)
        add_siblings(siblings, g_hash_table_lookup(by_function, call->site->function), sink->release->site);
    return siblings;
}

bool siblings_include_call(Origins *origins, const Sink *sink) {
    for (const GSList *item = origins_edges_of(origins, sink->cell); item && sink->required; item = item->next)
        if (are_opposite(sink->required, ((const Edge *)item->data)->required))
            return true;
    return false;
}
