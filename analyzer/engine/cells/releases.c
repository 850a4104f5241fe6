#include "engine/cells/releases.h"

#include "engine/link/dispatch.h"

typedef struct {
    Cells *cells;
    Origins *origins;
    const Facts *facts;
    Faults *faults;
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
    return (Meeting){kind, rule, pointee, agreement == TAGS_AGREE};
}

static bool is_released_elsewhere(const Judge *judge, const Origin *origin) {
    return faults_site_fits(judge->faults, pointee_site(origin->pointee));
}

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

/* How a pointer fares at the other releases of its cell. */
typedef struct {
    bool fits;
    bool fits_sibling; /* one that the same flag or tag chooses instead */
} Alternatives;

/* A method's callers choose what to do with its object, not how a member is released. */
static bool is_guarded_by_caller_of_method(const Sink *sink) {
    const Function *releaser = sink->release->site->function;
    return releaser && releaser != sink->function && (releaser->ir->flags & IR_FUNCTION_METHOD) &&
           ((releaser->ir->flags & IR_FUNCTION_PUBLIC) || releaser->ir->owner != sink->function->ir->owner);
}

static bool are_chosen_apart(const Sink *a, const Sink *b) {
    if (!(a->flags & b->flags & FLOW_FLAGGED) || is_guarded_by_caller_of_method(a) || is_guarded_by_caller_of_method(b))
        return false;
    bool are_in_one_body = a->release->site->function == a->function && b->release->site->function == a->function;
    return are_opposite(a->required, b->required) ||
           (a->function == b->function && a->value == b->value &&
            (are_opposite(a->guards, b->guards) || (are_in_one_body && !a->guards)));
}

static bool has_sibling(const Judge *judge, const Sink *sink, const Sink *fitting) {
    /* The guard may stand in a caller of the function that releases. */
    for (const GSList *item = origins_sinks_of(judge->origins, sink->cell); item && (fitting->flags & FLOW_FLAGGED);
         item = item->next) {
        const Sink *same = item->data;
        if (same->release->site == sink->release->site && are_chosen_apart(same, fitting))
            return true;
    }
    return false;
}

static Alternatives find_alternatives(const Judge *judge, const Origin *origin, const Sink *sink) {
    Alternatives found = {false, false};
    for (const GSList *item = origins_sinks_of(judge->origins, sink->cell); item; item = item->next) {
        const Sink *other = item->data;
        /* A delete expression on a class with its own operator is half of a release. */
        if (other->release->site == sink->release->site)
            continue;
        Meeting meeting = meet(judge, origin, other);
        if (meeting.kind != MEETS_FITTING && meeting.rule != &rule_offset_free)
            continue;
        found.fits |= meeting.kind == MEETS_FITTING;
        found.fits_sibling = found.fits_sibling || has_sibling(judge, sink, other);
    }
    /* The other choice may be a call that leads to a release. */
    for (const GSList *item = origins_edges_of(judge->origins, sink->cell);
         item && is_released_elsewhere(judge, origin); item = item->next)
        found.fits_sibling |= are_opposite(sink->required, ((const Edge *)item->data)->required);
    return found;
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
    if (meeting.kind == MEETS_FOREIGN || (origin->flags & (FLOW_WEAK | FLOW_UNTYPED | FLOW_CHOSEN | FLOW_OUTSIDE)))
        return false;
    if (meeting.is_tagged && origin->from == NULL)
        return true;
    if (sink->flags & FLOW_GUARDED)
        return false;
    if (!(origin->flags & FLOW_SHARED))
        return !sink_fits || (!(origin->flags & FLOW_GUARDED) && meeting.rule != &rule_offset_free);
    bool is_direct = origin->seed->cell == sink->cell;
    /* A structure that also serves as a local variable is put to many uses. */
    bool is_general = !(origin->seed->flags & FLOW_OWN) && cells_at(judge->cells, origin->seed->cell)->is_in_locals;
    bool is_invariant =
        ((origin->flags & FLOW_INVARIANT) && !is_general) ||
        ((origin->flags & (FLOW_INVARIANT | FLOW_INTO_INPUT)) && is_direct && is_kept_by_one_file(judge, sink));
    if (meeting.rule == &rule_offset_free && sink_fits && !(origin->seed->writer->ir->flags & IR_FUNCTION_CONSTRUCTOR))
        return false;
    return is_invariant && !(origin->flags & FLOW_GUARDED) && (is_direct || (origin->from && !sink_fits));
}

static bool is_finding(const Judge *judge, const Origin *origin, const Sink *sink, Meeting meeting, bool sink_fits) {
    const Pointee *pointee = meeting.pointee;
    if (pointee->storage->kind != STORAGE_HEAP || meeting.rule == &rule_offset_free)
        return is_borrowed_pointer_released(judge, origin, sink, meeting, sink_fits);
    bool is_guarded = (sink->flags & FLOW_GUARDED) && !meeting.is_tagged;
    bool is_elsewhere = is_released_elsewhere(judge, origin);
    bool is_type_known = sink->release->type && pointee->object && meeting.kind != MEETS_FOREIGN &&
                         !type_is(sink->release->type, IR_TYPE_VOID);
    if (meeting.kind == MEETS_FOREIGN)
        return !sink_fits && !is_elsewhere && !is_guarded &&
               !(origin->flags & (FLOW_WEAK | FLOW_CHOSEN | FLOW_OUTSIDE));
    /* However doubtful the way, a release that suits no object of its class anywhere is wrong. */
    bool is_never_right = !faults_site_fits(judge->faults, sink->release->site);
    if (is_never_right && is_type_known && type_is(pointee->object->type, IR_TYPE_RECORD) &&
        !(origin->flags & FLOW_SHIFTED) &&
        (!(origin->flags & FLOW_OUTSIDE) || !is_elsewhere || type_has(sink->release->type, IR_TYPE_POLYMORPHIC)) &&
        !find_alternatives(judge, origin, sink).fits_sibling)
        return true;
    if (origin->flags & FLOW_OUTSIDE)
        return is_never_right && !is_elsewhere && !is_guarded;
    if ((origin->flags & (FLOW_WEAK | FLOW_CHOSEN)) ||
        ((origin->flags & FLOW_UNTYPED) && !is_type_known && !meeting.is_tagged))
        return !is_elsewhere &&
               (!sink_fits || (!is_guarded && is_type_known && !(origin->flags & (FLOW_WEAK | FLOW_UNTYPED))));
    Alternatives alternatives = find_alternatives(judge, origin, sink);
    if (!sink_fits) {
        /* A flag may say that the cell only borrows a block which its owner releases elsewhere. */
        bool may_be_borrowed =
            (sink->flags & FLOW_FLAGGED) && (sink->required || sink->holder) && is_elsewhere && !alternatives.fits;
        return meeting.is_tagged || !(alternatives.fits_sibling || (is_guarded && may_be_borrowed));
    }
    if (meeting.is_tagged)
        return true;
    bool is_always_stored =
        !(origin->flags & FLOW_GUARDED) && ((origin->flags & FLOW_INVARIANT) || !(origin->flags & FLOW_SHARED));
    return !is_guarded && !alternatives.fits && (!is_elsewhere || is_always_stored);
}

const Trail *origin_travels(const Facts *facts, const Origin *origin) {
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

void releases_judge(Cells *cells, Origins *origins, const Facts *facts, Faults *faults) {
    const Judge judge = {cells, origins, facts, faults};
    g_autofree Fits *fits = g_new(Fits, cells->sinks->len + 1);
    for (guint i = 0; i < cells->sinks->len; i++)
        fits[i] = note_fits(&judge, cells->sinks->pdata[i]);
    for (guint i = 0; i < cells->sinks->len; i++) {
        const Sink *sink = cells->sinks->pdata[i];
        for (const Origin *origin = origins_in(origins, sink->cell); origin; origin = origin->next) {
            Meeting meeting = meet(&judge, origin, sink);
            bool is_outside = origin->flags & FLOW_OUTSIDE;
            if (meeting.rule && !(is_outside && fits[i].any) &&
                is_finding(&judge, origin, sink, meeting, fits[i].inside))
                faults_add(faults, (Fault){.rule = meeting.rule,
                                           .pointee = meeting.pointee,
                                           .release = sink->release,
                                           .end = sink->release->site,
                                           .travels = origin_travels(facts, origin),
                                           .calls = sink->calls});
        }
    }
}
