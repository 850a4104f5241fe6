#include "engine/findings.h"

#include "engine/trace.h"
#include "rules/wording.h"

#include <string.h>

enum { MOST_OTHER_ORIGINS = 4, MOST_AT_ONE_PLACE = 4 };

/* The suspects that are one fault. */
typedef struct {
    const Fault *fault;
    const Site *primary;
    GPtrArray *others;
} Group;

static const Site *origin_site(const Fault *fault) {
    return fault->pointee && (fault->pointee->storage || fault->pointee->object) ? trace_origin_site(fault) : NULL;
}

/* The release, unless that is in a system header: then the last call to it from the user's code. */
static const Site *primary_site(const Fault *fault) {
    bool is_at_origin = fault->rule == &rule_leak || fault->rule == &rule_placement_no_destructor;
    if (is_at_origin && fault->cause == CAUSE_FAILED_REALLOCATION && fault->earlier)
        return fault->earlier;
    const Site *site = is_at_origin ? trace_acquisition_site(fault) : fault->end ? fault->end : fault->earlier;
    const Site *own = NULL;
    for (const Trail *call = is_at_origin ? fault->earlier_calls : fault->calls; call; call = call->rest)
        own = call->site->is_system ? own : call->site;
    if (!own && site && site->is_system && origin_site(fault) && !origin_site(fault)->is_system)
        own = origin_site(fault);
    return (!site || site->is_system) && own ? own : site;
}

static int compare_sites(const Site *a, const Site *b) {
    if (!a || !b)
        return (a != NULL) - (b != NULL);
    int order = strcmp(a->spot->path, b->spot->path);
    if (order == 0)
        order = (a->spot->line > b->spot->line) - (a->spot->line < b->spot->line);
    return order ? order : (a->spot->column > b->spot->column) - (a->spot->column < b->spot->column);
}

static uint32_t trace_length(const Fault *fault) {
    return (fault->travels ? fault->travels->length : 0) + (fault->calls ? fault->calls->length : 0);
}

static size_t precedence(const Rule *rule) {
    size_t index = 0;
    while (all_rules[index] != rule)
        index++;
    return index;
}

static bool is_vague(const Fault *fault) {
    return fault->pointee && fault->pointee->object && type_is_vague(fault->pointee->object->type);
}

/* Within one place and rule, the best account comes first: by real types, along one path, and short. */
static gint compare_groups(gconstpointer left, gconstpointer right) {
    const Group *a = left, *b = right;
    int order = compare_sites(a->primary, b->primary);
    order = order ? order : (int)precedence(a->fault->rule) - (int)precedence(b->fault->rule);
    order = order ? order : is_vague(a->fault) - is_vague(b->fault);
    order = order ? order : (a->fault->entry == NULL) - (b->fault->entry == NULL);
    order = order ? order : compare_sites(origin_site(a->fault), origin_site(b->fault));
    return order ? order : (int)trace_length(a->fault) - (int)trace_length(b->fault);
}

static bool same_origin(const Fault *a, const Fault *b) {
    return compare_sites(origin_site(a), origin_site(b)) == 0;
}

static bool same_storage(const Fault *a, const Fault *b) {
    return a->rule != b->rule && a->pointee && b->pointee && a->pointee->storage &&
           a->pointee->storage == b->pointee->storage;
}

/* A release that is right for some pointers is no fault itself, so each wrong pointer that comes to it is one. */
static bool is_same_fault(const Faults *faults, const Group *group, const Group *next) {
    if (compare_sites(group->primary, next->primary) != 0)
        return false;
    if (same_origin(group->fault, next->fault) || same_storage(group->fault, next->fault))
        return group->fault->rule == next->fault->rule ||
               (group->fault->rule->is_broken_by && next->fault->rule->is_broken_by);
    if (group->fault->rule != next->fault->rule)
        return false;

    return !faults_site_fits(faults, group->fault->end) || !group->fault->rule->is_broken_by;
}

static bool has_consequence_only(const GArray *all, const Fault *fault) {
    bool is_derived = fault->rule == &rule_leak || (fault->rule == &rule_placement_no_destructor && !fault->entry) ||
                      (fault->release && (fault->release->flags & RELEASE_BY_OWNER) && !fault->entry);
    for (guint i = 0; i < all->len && is_derived; i++) {
        const Fault *other = g_array_index(all, Group, i).fault;
        bool is_cause = fault->rule == &rule_leak ? other->rule == &rule_operator_pair
                                                  : other->entry != NULL && other->rule->is_broken_by;
        if (is_cause && same_origin(fault, other))
            return true;
    }
    return false;
}

static GArray *group_faults(const Faults *faults) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Group));
    for (guint i = 0; i < faults->suspects->len; i++) {
        const Fault *fault = &g_array_index(faults->suspects, Fault, i);
        const Group group = {fault, primary_site(fault), NULL};
        if (group.primary && faults_proviso_holds(faults, fault))
            g_array_append_val(all, group);
    }
    g_array_sort(all, compare_groups);
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    for (guint i = 0; i < all->len; i++) {
        Group next = g_array_index(all, Group, i);
        guint at = groups->len;
        while (at > 0 && g_array_index(groups, Group, at - 1).primary->spot == next.primary->spot &&
               !is_same_fault(faults, &g_array_index(groups, Group, at - 1), &next))
            at--;
        bool is_crowded = groups->len - at >= MOST_AT_ONE_PLACE &&
                          g_array_index(groups, Group, groups->len - 1).fault->rule == next.fault->rule;
        if (is_crowded)
            at = groups->len;
        if (is_crowded || (at > 0 && is_same_fault(faults, &g_array_index(groups, Group, at - 1), &next))) {
            g_ptr_array_add(g_array_index(groups, Group, at - 1).others, (gpointer)next.fault);
        } else if (!has_consequence_only(all, next.fault)) {
            next.others = g_ptr_array_new();
            g_array_append_val(groups, next);
        }
    }
    return groups;
}

static Wording word(const Fault *fault, Arena *arena) {
    Wording wording = {.arena = arena, .severity = fault->rule->usual_severity};
    fault->rule->describe(fault, &wording);
    return wording;
}

/* A changed release must suit all that reaches it. */
static bool suits_all(const Faults *faults, const GArray *groups, guint index, const Wording *wording, Arena *arena) {
    const Group *group = &g_array_index(groups, Group, index);
    if (wording->repair.kind == REPAIR_ALIGNAS)
        return true;
    bool suits = wording->repair.kind == REPAIR_DESTRUCTOR_CALL || !faults_site_fits(faults, group->fault->end);
    suits &= index == 0 || g_array_index(groups, Group, index - 1).primary->spot != group->primary->spot;
    suits &= index + 1 == groups->len || g_array_index(groups, Group, index + 1).primary->spot != group->primary->spot;
    for (guint i = 0; suits && i < group->others->len; i++) {
        const Fault *other = group->others->pdata[i];
        Wording theirs = word(other, arena);
        suits = is_vague(other) ||
                (theirs.repair.kind == wording->repair.kind && theirs.repair_site == wording->repair_site &&
                 g_strcmp0(theirs.repair.text, wording->repair.text) == 0) ||
                (theirs.repair.kind == REPAIR_RELEASE && wording->repair.kind == REPAIR_RELEASE &&
                 g_strcmp0(theirs.repair.text, wording->repair.text) == 0) ||
                (!other->entry && wording->repair.kind == REPAIR_DESTRUCTOR_CALL);
    }
    return suits;
}

static Finding make_finding(const Faults *faults, const GArray *groups, guint index, Arena *arena) {
    const Group *group = &g_array_index(groups, Group, index);
    const Fault *fault = group->fault;
    Wording wording = word(fault, arena);
    Finding finding = {.rule = fault->rule,
                       .severity = wording.severity,
                       .location = trace_location(group->primary, arena),
                       .message = wording.message,
                       .consequence = wording.consequence,
                       .remedy = wording.remedy,
                       .entry_function = fault->entry ? arena_strdup(arena, fault->entry->ir->name) : NULL};
    if (wording.repair.kind && wording.repair_site && suits_all(faults, groups, index, &wording, arena)) {
        finding.repair = wording.repair;
        finding.repair.text = arena_strdup(arena, wording.repair.text);
        finding.repair.at = trace_location(wording.repair_site, arena);
    }
    const Fault *others[MOST_OTHER_ORIGINS];
    uint32_t count = 0;
    for (guint i = 0; i < group->others->len && count < MOST_OTHER_ORIGINS && fault->rule->is_broken_by; i++) {
        bool is_new = !same_origin(fault, group->others->pdata[i]);
        for (uint32_t k = 0; k < count; k++)
            is_new &= !same_origin(others[k], group->others->pdata[i]);
        if (is_new)
            others[count++] = group->others->pdata[i];
    }
    trace_fill(&finding, fault, &wording, others, count);
    return finding;
}

Finding *findings_make(const Faults *faults, Arena *arena, uint32_t *count) {
    g_autoptr(GArray) groups = group_faults(faults);
    Finding *findings = ARENA_NEW(arena, Finding, groups->len);
    for (guint i = 0; i < groups->len; i++)
        findings[i] = make_finding(faults, groups, i, arena);
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_unref(g_array_index(groups, Group, i).others);
    *count = groups->len;
    return findings;
}
