#include "engine/cells/releases.h"

#include "engine/cells/siblings.h"
#include "engine/link/dispatch.h"

typedef struct {
    Cells *cells;
    Origins *origins;
    const Facts *facts;
    Faults *faults;
    GSList **distinct;       /* per cell, the sinks that differ in more than their callers */
    GHashTable *by_function; /* for siblings_find */
    GPtrArray *siblings;     /* of the current sink; made on demand */
} Judge;

typedef enum {
    MEETS_NEVER,   /* a tag keeps them apart, or the pointer is no data */
    MEETS_FOREIGN, /* an object of another type, which the cell holds at other times */
    MEETS_FITTING,
    MEETS_MISFITTING,
} MeetingKind;

typedef struct {
    MeetingKind kind;
    const Rule *rule;
    const Pointee *pointee;
    bool is_tagged; /* a tag says that this very pointer comes here */
} Meeting;

static bool is_foreign(const Origin *origin, const Release *release) {
    const Object *object = origin->pointee->object;
    const Type *own = object ? object->type : origin->pointee->storage->type;
    if (!release->type || !own || type_is_vague(own) || type_is_vague(release->type) ||
        type_is(release->type, IR_TYPE_VOID))
        return false;
    bool involves_class = type_is(own, IR_TYPE_RECORD) || type_is(release->type, IR_TYPE_RECORD);
    const Object *storage_object = origin->pointee->storage->object;
    return !type_derives_from(type_innermost(own), release->type, NULL) &&
           (involves_class || (origin->flags & FLOW_UNTYPED)) &&
           !(storage_object && storage_object->type == release->type);
}

/* Two classes that use a member of their common base never do so in one object, and neither does an overridden method.
 */
static bool are_of_different_classes(const Judge *judge, const Origin *origin, const Sink *sink) {
    const Type *holder = origin->seed->holder;
    if (!holder || !sink->holder || origin->seed->cell != sink->cell)
        return false;
    Function *method = (Function *)sink->function;
    return !type_related(holder, sink->holder) ||
           ((sink->flags & FLOW_OWN) && !(method->ir->flags & IR_FUNCTION_DESTRUCTOR) &&
            dispatch_resolve(judge->cells->program, method, holder) != method);
}

static Meeting meet(const Judge *judge, const Origin *origin, const Sink *sink) {
    Agreement agreement = tags_compare(judge->cells, origin->tags, sink->required);
    if (!origin->pointee->storage || agreement == TAGS_DISAGREE || are_of_different_classes(judge, origin, sink))
        return (Meeting){MEETS_NEVER, NULL, NULL, false};
    /* Bare storage at a class's own operator has lost its object on the way. */
    if (!origin->pointee->object && sink->release->deallocator)
        return (Meeting){MEETS_NEVER, NULL, NULL, false};
    if ((origin->flags & FLOW_SHIFTED) || origin->pointee->offset_kind == OFFSET_UNKNOWN) {
        Pointee start = *origin->pointee;
        start.offset = start.storage->header_size;
        start.offset_kind = OFFSET_EXACT;
        const Rule *rule = faults_judge(judge->cells->program, &start, sink->release);
        return (Meeting){rule == &rule_array_mismatch ? MEETS_NEVER : MEETS_FITTING, NULL, origin->pointee, false};
    }
    Pointee moved = *origin->pointee;
    moved.offset += moved.offset_kind == OFFSET_EXACT ? sink->offset : 0;
    moved.offset_kind = moved.offset_kind != OFFSET_EXACT && sink->offset ? OFFSET_UNKNOWN : moved.offset_kind;
    const Pointee *pointee = sink->offset ? facts_pointee(judge->facts, moved) : origin->pointee;
    const Rule *rule = faults_judge(judge->cells->program, pointee, sink->release);
    MeetingKind kind = is_foreign(origin, sink->release) ? MEETS_FOREIGN : rule ? MEETS_MISFITTING : MEETS_FITTING;
    bool has_other_guards = sink->guards && sink->required && sink->guards->count > sink->required->count;
    return (Meeting){kind, rule, pointee, agreement == TAGS_AGREE && !has_other_guards};
}

static bool is_released_elsewhere(const Judge *judge, const Origin *origin) {
    return faults_site_fits(judge->faults, pointee_site(origin->pointee));
}

/* Another release of the cell suits the pointer. */
static bool has_alternative(const Judge *judge, const Origin *origin, const Sink *sink) {
    for (const GSList *item = judge->distinct[sink->cell]; item; item = item->next) {
        const Sink *other = item->data;
        /* A delete expression on a class with its own operator is half of a release. */
        if (other->release->site != sink->release->site && meet(judge, origin, other).kind == MEETS_FITTING)
            return true;
    }
    return false;
}

static bool goes_to_sibling(Judge *judge, const Origin *origin, const Sink *sink) {
    if (!judge->siblings)
        judge->siblings = siblings_find(judge->origins, judge->by_function, sink);
    for (guint i = 0; i < judge->siblings->len; i++) {
        Meeting meeting = meet(judge, origin, judge->siblings->pdata[i]);
        if (meeting.kind == MEETS_FITTING || meeting.rule == &rule_offset_free)
            return true;
    }
    return is_released_elsewhere(judge, origin) && siblings_include_call(judge->origins, sink);
}

/* A field that one file alone fills and releases is that file's own, as a class's member is. */
static bool is_kept_by_one_file(const Judge *judge, const Sink *sink) {
    const Function *releaser = sink->function;
    for (const Origin *origin = origins_in(judge->origins, sink->cell); origin; origin = origin->next) {
        const Function *writer = origin->seed->writer;
        if (writer->unit != releaser->unit || writer->ir->range.file != releaser->ir->range.file ||
            !(origin->flags & (FLOW_INVARIANT | FLOW_INTO_INPUT)))
            return false;
    }
    return true;
}

/* Stack, static and literal memory, and pointers into a block, are lent to fields all the time. */
static bool is_borrowed_pointer_released(const Judge *judge, const Origin *origin, const Sink *sink, Meeting meeting,
                                         bool sink_fits) {
    if (meeting.kind == MEETS_FOREIGN ||
        ((origin->flags | sink->flags) & (FLOW_WEAK | FLOW_UNTYPED | FLOW_CHOSEN | FLOW_OUTSIDE)))
        return false;
    if (meeting.is_tagged && origin->from == NULL)
        return true;
    if (sink->flags & FLOW_GUARDED)
        return false;
    /* The release itself moves a pointer to a block's start, which has no other release. */
    if (sink->offset && origin->pointee->offset == 0 && origin->pointee->storage->kind == STORAGE_HEAP && !sink_fits &&
        !is_released_elsewhere(judge, origin))
        return true;
    if (!(origin->flags & FLOW_SHARED))
        return !sink_fits || (!(origin->flags & FLOW_GUARDED) && meeting.rule != &rule_offset_free);
    bool is_direct = origin->seed->cell == sink->cell;
    /* A structure that also serves as a local variable is put to many uses. */
    const Program *program = judge->cells->program;
    bool is_one_class = (origin->seed->flags & sink->flags & FLOW_OWN) &&
                        type_related(program_type(program, origin->seed->writer->ir->owner),
                                     program_type(program, sink->function->ir->owner));
    bool is_general = !is_one_class && cells_at(judge->cells, origin->seed->cell)->is_in_locals;
    bool is_invariant =
        ((origin->flags & FLOW_INVARIANT) && !is_general) ||
        ((origin->flags & (FLOW_INVARIANT | FLOW_INTO_INPUT)) && is_direct && is_kept_by_one_file(judge, sink));
    if (meeting.rule == &rule_offset_free && sink_fits && !(origin->seed->writer->ir->flags & IR_FUNCTION_CONSTRUCTOR))
        return false;
    return is_invariant && !(origin->flags & FLOW_GUARDED) && (is_direct || (origin->from && !sink_fits));
}

static bool names_type(Meeting meeting, const Sink *sink) {
    return sink->release->type && meeting.pointee->object && meeting.kind != MEETS_FOREIGN &&
           !type_is(sink->release->type, IR_TYPE_VOID);
}

/* Merging, or one choice among several, may have made the pointer's way up. */
static bool is_doubtful_pointer_released(const Judge *judge, const Origin *origin, const Sink *sink, Meeting meeting,
                                         bool sink_fits) {
    bool is_guarded = (sink->flags & FLOW_GUARDED) && !meeting.is_tagged;
    if (is_released_elsewhere(judge, origin))
        return false;
    if (meeting.kind == MEETS_FOREIGN)
        return !sink_fits && !is_guarded && !(origin->flags & (FLOW_WEAK | FLOW_CHOSEN | FLOW_OUTSIDE));
    if (origin->flags & FLOW_OUTSIDE)
        return !is_guarded && !faults_site_fits(judge->faults, sink->release->site);
    return !sink_fits || (!is_guarded && names_type(meeting, sink) && !(origin->flags & (FLOW_WEAK | FLOW_UNTYPED)));
}

/* However doubtful the way, a release that suits no object of its class anywhere is wrong. */
static bool is_wrong_for_class(const Judge *judge, const Origin *origin, const Sink *sink, Meeting meeting) {
    return names_type(meeting, sink) && type_is(meeting.pointee->object->type, IR_TYPE_RECORD) &&
           !faults_site_fits(judge->faults, sink->release->site) &&
           (!(origin->flags & FLOW_OUTSIDE) || !is_released_elsewhere(judge, origin) ||
            type_has(sink->release->type, IR_TYPE_POLYMORPHIC));
}

static bool is_finding(Judge *judge, const Origin *origin, const Sink *sink, Meeting meeting, bool sink_fits) {
    if (meeting.pointee->storage->kind != STORAGE_HEAP || meeting.rule == &rule_offset_free)
        return is_borrowed_pointer_released(judge, origin, sink, meeting, sink_fits);
    if (is_wrong_for_class(judge, origin, sink, meeting) && !goes_to_sibling(judge, origin, sink))
        return true;
    if (meeting.kind == MEETS_FOREIGN || ((origin->flags | sink->flags) & (FLOW_WEAK | FLOW_CHOSEN | FLOW_OUTSIDE)) ||
        ((origin->flags & FLOW_UNTYPED) && !names_type(meeting, sink) && !meeting.is_tagged))
        return is_doubtful_pointer_released(judge, origin, sink, meeting, sink_fits);
    if (meeting.is_tagged)
        return true;
    bool is_elsewhere = is_released_elsewhere(judge, origin);
    if (!sink_fits) {
        /* A flag may say that the cell only borrows a block which its owner releases elsewhere. */
        bool may_be_borrowed = (sink->flags & FLOW_FLAGGED) &&
                               (sink->required || sink->guards || (sink->flags & FLOW_OWN) ||
                                faults_site_fits(judge->faults, sink->release->site)) &&
                               is_elsewhere &&
                               ((sink->flags & FLOW_BY_CALLER) || !has_alternative(judge, origin, sink));
        return !may_be_borrowed && !goes_to_sibling(judge, origin, sink);
    }
    bool is_always_stored =
        !(origin->flags & FLOW_GUARDED) && ((origin->flags & FLOW_INVARIANT) || !(origin->flags & FLOW_SHARED));
    return !(sink->flags & FLOW_GUARDED) && (!is_elsewhere || is_always_stored) &&
           !has_alternative(judge, origin, sink);
}

static const Trail *origin_travels(const Facts *facts, const Origin *origin) {
    const Trail *travels = NULL;
    for (; origin; origin = origin->from)
        travels = trail_join(facts, travels, origin->travels);
    return travels;
}

/* Whether some pointer suits a release: any at all, or one that is known to come there. */
typedef struct {
    bool any, inside;
} Fits;

static Fits note_fits(const Judge *judge, const Sink *sink) {
    Fits fits = {false, false};
    for (const Origin *origin = origins_in(judge->origins, sink->cell); origin; origin = origin->next) {
        if (meet(judge, origin, sink).kind != MEETS_FITTING)
            continue;
        fits.any = true;
        fits.inside |= !(origin->flags & FLOW_OUTSIDE);
        if (!(origin->flags & (FLOW_SHIFTED | FLOW_OUTSIDE)))
            faults_note_fit(judge->faults, origin->pointee, sink->release);
    }
    return fits;
}

static void judge_sink(Judge *judge, const Sink *sink, Fits fits) {
    for (const Origin *origin = origins_in(judge->origins, sink->cell); origin; origin = origin->next) {
        Meeting meeting = meet(judge, origin, sink);
        if (meeting.rule && !((origin->flags & FLOW_OUTSIDE) && fits.any) &&
            is_finding(judge, origin, sink, meeting, fits.inside))
            faults_add(judge->faults, (Fault){.rule = meeting.rule,
                                              .pointee = meeting.pointee,
                                              .release = sink->release,
                                              .end = sink->release->site,
                                              .travels = origin_travels(judge->facts, origin),
                                              .calls = sink->calls});
    }
    g_clear_pointer(&judge->siblings, g_ptr_array_unref);
}

void releases_judge(Cells *cells, Origins *origins, const Facts *facts, Faults *faults) {
    Arena *arena = arena_new();
    g_autoptr(GHashTable) by_function = siblings_index(cells);
    Judge judge = {cells, origins, facts, faults, ARENA_NEW(arena, GSList *, cells->count), by_function, NULL};
    Interner *seen = interner_new(arena, offsetof(Sink, function), offsetof(Sink, function));
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (guint i = 0; i < cells->sinks->len; i++) {
        Sink *sink = cells->sinks->pdata[i];
        bool is_new = false;
        interner_intern(seen, sink, &is_new);
        if (!is_new)
            continue;
        g_ptr_array_add(distinct, sink);
        judge.distinct[sink->cell] = arena_copy(arena, &(GSList){sink, judge.distinct[sink->cell]}, sizeof(GSList));
    }
    Fits *fits = ARENA_NEW(arena, Fits, distinct->len);
    for (guint i = 0; i < distinct->len; i++)
        fits[i] = note_fits(&judge, distinct->pdata[i]);
    for (guint i = 0; i < distinct->len; i++)
        judge_sink(&judge, distinct->pdata[i], fits[i]);
    arena_free(arena);
}
