/* Matches the runtime's events to findings. A finding is confirmed by nothing but a fault of its kind whose stacks
 * start at its sites. */
#include "reproduce/observe/match.h"

#include "reproduce/names.h"

#include <string.h>

static bool is_within(const Frame *frame, const Location *location) {
    return location->line && frame->location.line >= location->line &&
           frame->location.line <= MAX(location->line, location->end_line) &&
           g_strcmp0(frame->location.path, location->path) == 0;
}

static bool passes(const EventSite *site, const Location *location) {
    for (unsigned i = 0; i < site->frame_count; i++)
        if (is_within(&site->frames[i], location))
            return true;
    return false;
}

static bool has_name(const Frame *frame, const char *name) {
    g_autofree char *plain = name ? plain_name(name) : NULL;
    return plain && g_strcmp0(frame->location.function, plain) == 0;
}

static bool is_operator(const Frame *frame) {
    const char *name = frame->location.function;
    return name && (is_operator_new(name) || is_operator_delete(name));
}

/* A delete expression on a class with a virtual destructor leaves the work to the deleting destructor, or a thunk. */
static bool is_deleting_destructor(const Frame *frame) {
    return frame->symbol && g_str_has_prefix(frame->symbol, "_Z") && strstr(frame->symbol, "D0Ev");
}

/* The expression itself made the call. It is not enough to be on the stack: a constructor that it ran, or a destructor,
 * may have had a fault of its own. */
static bool starts_at(const EventSite *site, const End *end) {
    bool is_direct = true;
    for (const Frame *frame = site->frames; frame < site->frames + site->frame_count; frame++) {
        if (is_direct && is_within(frame, &end->location))
            return true;
        if (is_operator(frame) || (end->form == FORM_FUNCTION && has_name(frame, end->name)))
            is_direct = true;
        else if (!frame->location.is_system && !is_deleting_destructor(frame))
            is_direct = false;
    }
    return false;
}

static bool is_line_reached(const Location *location, const EventLog *log) {
    for (const Event *event = log->events; event < log->events + log->count; event++)
        if (passes(&event->release, location) || passes(&event->origin, location))
            return true;
    return false;
}

/* A smart pointer releases far from the hand-over that the finding names. The probes follow the pointer from there if
 * it was passed as such; otherwise the origin ties the two together. */
static bool is_released_at(const Finding *finding, const End *end, const EventSite *site, const Event *event,
                           const EventLog *log) {
    if (!end->by_owner)
        return starts_at(site, end);
    const char *owner = site->frame_count ? site->frames[0].location.function : NULL;
    bool is_by_owner = site->frame_count && (site->frames[0].location.is_system || (owner && strstr(owner, "::")));
    if (!is_by_owner || !is_line_reached(&end->location, log))
        return false;
    if (event->handed.frame_count && !(finding->earlier.by_owner && finding->release.by_owner))
        return passes(&event->handed, &end->location);
    return event->origin.frame_count > 0 || passes(site, &end->location);
}

/* The finding names an operator by its definition. */
static bool is_in_operator(const EventSite *site, const Location *definition) {
    for (const Frame *frame = site->frames; frame < site->frames + site->frame_count; frame++)
        if (is_operator(frame) && frame->function_line == definition->line &&
            g_strcmp0(frame->location.path, definition->path) == 0)
            return true;
    return false;
}

/* A release that is wrong for several allocations has the others among its steps. */
static bool has_same_origin(const Finding *finding, const EventSite *origin) {
    bool is_same = starts_at(origin, &finding->origin);
    for (uint32_t i = 0; !is_same && finding->rule->is_broken_by && i < finding->step_count; i++)
        is_same = starts_at(origin, &(End){.location = finding->steps[i].location});
    return is_same;
}

static bool passes_own_operator(const EventSite *site) {
    for (unsigned i = 0; i < site->frame_count; i++)
        if (is_operator(&site->frames[i]) && !site->frames[i].location.is_system)
            return true;
    return false;
}

/* The heap names what it can see, which for some faults is less than the cause. */
static bool shows(const Event *event, const Rule *rule) {
    const Rule *seen = rule_find(event->rule);
    bool involves_operator = passes_own_operator(&event->origin) || passes_own_operator(&event->release);
    if (seen == rule)
        return true;
    if (rule == &rule_type_mismatch)
        return event->is_wrong_size;
    if (rule == &rule_offset_free) /* to the heap, a base at an offset looks the same */
        return seen == &rule_type_mismatch;
    if (rule == &rule_family_mismatch) /* one side has a header that the other does not know of */
        return seen == &rule_offset_free || (seen == &rule_operator_mismatch && involves_operator);
    if (rule == &rule_operator_mismatch || rule == &rule_operator_pair)
        return involves_operator && (seen == &rule_family_mismatch || seen == &rule_operator_mismatch);
    return false;
}

/* Compilers differ in the line that they give an implicit destructor call, so only written ones can be held to theirs.
 */
static bool is_destroyed_twice(const Finding *finding, const Event *event) {
    bool is_first = starts_at(&event->earlier, &finding->earlier),
         is_second = starts_at(&event->release, &finding->release);
    if (is_first && is_second)
        return true;
    const End *other = is_first ? &finding->release : &finding->earlier;
    const EventSite *site = is_first ? &event->release : &event->earlier;
    bool is_near = passes(site, &other->location) || other->by_owner || !other->location.line;
    for (unsigned i = 0; i < site->frame_count; i++)
        is_near |= has_name(&site->frames[i], other->location.function);
    return (is_first || is_second) && is_near;
}

/* An object that is built over another is the event's release; otherwise it is the origin. */
static bool is_left_undestroyed(const Finding *finding, const Event *event, const EventLog *log) {
    if (strcmp(event->release.name, "placement new") == 0 &&
        (starts_at(&event->release, &(End){.location = finding->location}) ||
         starts_at(&event->release, &finding->release)))
        return true;
    bool is_call = finding->release.form != FORM_NONE && finding->release.location.line;
    return starts_at(&event->origin, &finding->origin) &&
           (!is_call || is_line_reached(&finding->release.location, log));
}

/* A block from the same allocation may leak in another way. A closing brace need have no code to be reached. */
static bool is_loss_reached(const Location *loss, const EventLog *log) {
    bool is_brace = loss->end_line <= loss->line && loss->end_column <= loss->column + 1;
    return !loss->line || loss->is_system || is_brace || is_line_reached(loss, log);
}

static bool has_same_sites(const Finding *finding, const Event *event, const EventLog *log) {
    const Rule *rule = finding->rule;
    if (rule == &rule_operator_pair || rule == &rule_operator_contract)
        return is_in_operator(&event->origin, &finding->origin.location) || starts_at(&event->origin, &finding->origin);
    if (rule == &rule_double_destroy)
        return is_destroyed_twice(finding, event);
    if (rule == &rule_placement_no_destructor)
        return is_left_undestroyed(finding, event, log);
    if (rule == &rule_leak)
        return starts_at(&event->origin, &finding->origin) && is_loss_reached(&finding->release.location, log);
    if (rule == &rule_placement_storage)
        return starts_at(&event->origin, &finding->origin);
    if (!is_released_at(finding, &finding->release, &event->release, event, log))
        return false;
    if (rule == &rule_non_heap_free)
        return true; /* such memory has no origin that runs */
    if (rule == &rule_double_free)
        return is_released_at(finding, &finding->earlier, &event->earlier, event, log);
    return has_same_origin(finding, &event->origin);
}

/* An event that names the finding's own rule explains it best. */
const Event *match_fault(const Finding *finding, const EventLog *log) {
    const Event *best = NULL;
    for (const Event *event = log->events; event < log->events + log->count; event++) {
        if (event->kind != EVENT_FAULT || !shows(event, finding->rule) || !has_same_sites(finding, event, log))
            continue;
        if (strcmp(event->rule, finding->rule->id) == 0)
            return event;
        best = best ? best : event;
    }
    return best;
}

bool match_is_reached(const Finding *finding, const EventLog *log) {
    return is_line_reached(&finding->location, log);
}
