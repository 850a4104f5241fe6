#include "engine/walk/translate.h"

#include "engine/walk/lifetime.h"
#include "engine/walk/memory.h"

static const Facts *facts_of(const Translation *translation) {
    return &translation->walk->engine->facts;
}

Value translate_value(const Translation *translation, Value value) {
    if (!value.term)
        return value;
    Value translated = value_moved(translation->values[value.term->id], value.offset);
    translated.place = value.place ? value.place : translated.place;
    translated.is_stepped |= value.is_stepped;
    return translated;
}

Value translate_travelled(const Translation *translation, Value value, bool is_result) {
    Value translated = translate_value(translation, value);
    if (!value.term || !value_is_pointer(translated))
        return translated;
    const Facts *facts = facts_of(translation);
    const Function *callee = translation->callee;
    bool is_callers = value.term->root->is_outer && !term_is(value.term->root, TERM_STORAGE);
    if (is_callers && !is_result)
        translated.travels = trail_add(facts, translated.travels, STEP_PASSED, translation->site, callee->ir->name);
    translated.travels = trail_join(facts, value.travels, translated.travels);
    bool is_in_field = !is_result && value.travels && value.travels->kind == STEP_STORED && value.travels->name;
    if ((!is_callers && !callee->is_model && !is_in_field) || (is_result && callee->is_arena))
        translated.travels = trail_add(facts, translated.travels, callee->is_arena ? STEP_CARVED : STEP_RETURNED,
                                       translation->site, callee->ir->name);
    return translated;
}

const Trail *translate_calls(const Translation *translation, const Trail *calls, const Site *event) {
    return event
               ? trail_add(facts_of(translation), calls, STEP_PASSED, translation->site, translation->callee->ir->name)
               : calls;
}

const Release *translate_release(const Translation *translation, const Release *release) {
    const Release *expression = translation->call->for_delete;
    if (!release || (release->site && !expression))
        return release;
    Release translated = *release;
    translated.site = release->site ? release->site : translation->site;
    translated.flags |= !release->site && translation->callee->ir->owner &&
                                type_known_owner(walk_type(translation->walk, translation->callee->ir->owner))
                            ? RELEASE_BY_OWNER
                            : 0;
    /* An operator's own release is the delete expression's, but what it deletes in turn is not. */
    if (expression && !(release->flags & RELEASE_EXPRESSION)) {
        translated.flags |= RELEASE_IN_OPERATOR;
        translated.type = expression->type;
        translated.deallocator = expression->deallocator;
        translated.site = expression->site;
    }
    return facts_release(facts_of(translation), translated);
}

const Object *translate_object(const Translation *translation, const Object *object) {
    if (!object || object->site)
        return object;
    Object translated = *object;
    translated.site = translation->site;
    return facts_object(facts_of(translation), translated);
}

static Value operand(const Translation *translation, Term *term, int64_t offset, CellId place) {
    return translate_value(translation, (Value){.term = term, .offset = offset, .place = place});
}

static Value translate_storage(const Translation *translation, const Term *term, uint64_t instance) {
    Walk *walk = translation->walk;
    TermKey key = term->key;
    const Storage *storage = key.subject;
    if (storage->kind == STORAGE_STATIC || storage->kind == STORAGE_LITERAL)
        return value_of(term_make(&walk->terms, key));
    if (!storage->site && storage->kind == STORAGE_HEAP) {
        Storage placed = *storage;
        placed.site = translation->site;
        placed.object = translate_object(translation, storage->object);
        key.subject = facts_storage(facts_of(translation), placed);
    }
    Value size = operand(translation, key.left, key.left_offset, 0);
    key.left = size.term;
    key.left_offset = size.offset;
    key.instance = instance;
    Value block = value_of(life_name_block(walk, key));
    block.term->object = translate_object(translation, term->object);
    /* What the callee put in the block and lost track of is still in the callee's cell for it. */
    CellId contents = walk_cell(walk, term->node)->contents;
    if (contents && walk_cell(walk, contents)->is_filled)
        cells_edge(walk->engine->cells, (Edge){.from = contents, .to = value_place(&walk->terms, block)});
    return block;
}

static Value translate_load(const Translation *translation, State *state, const Term *term) {
    Walk *walk = translation->walk;
    Value address = operand(translation, term->key.left, term->key.left_offset, term->key.cell);
    if (term->key.instance == 0)
        return memory_load(walk, state, address, term->key.variant);
    if (term->key.left->root->is_outer && term->key.left != term->key.left->root && (term->key.variant & HINT_POINTER))
        memory_escape(walk, state, memory_load(walk, state, address, term->key.variant));
    return memory_unknown(walk, address, walk_instance(walk, term->key.instance), term->key.variant);
}

static Value translate_parameter(const Translation *translation, uint64_t index, uint64_t instance) {
    const Call *call = translation->call;
    if (call->has_result_address && index == translation->callee->ir->parameter_count)
        index = call->count - 1;
    return index < call->count ? call->arguments[index] : term_opaque(&translation->walk->terms, instance, 0, 0);
}

static Value translate_term(const Translation *translation, State *state, const Term *term) {
    Terms *terms = &translation->walk->terms;
    TermKey key = term->key;
    uint64_t instance = walk_instance(translation->walk, hash_mix(term->hash, term->id));
    switch (key.kind) {
    case TERM_PARAMETER:
        return translate_parameter(translation, key.instance, instance);
    case TERM_LOAD:
        return translate_load(translation, state, term);
    case TERM_STORAGE:
        return translate_storage(translation, term, instance);
    case TERM_OPAQUE:
        key.instance = instance;
        key.cell = term->node;
        return value_of(term_make(terms, key));
    case TERM_SUM:
        return value_add(terms, operand(translation, key.left, 0, 0), operand(translation, key.right, 0, 0),
                         key.right_offset, instance);
    case TERM_TEST:
        return value_relate(terms, operand(translation, key.left, 0, 0), key.variant, value_constant(key.right_offset),
                            instance);
    case TERM_BINARY: {
        Value left = operand(translation, key.left, key.left_offset, 0),
              right = operand(translation, key.right, key.right_offset, 0);
        return key.subject ? value_pure_call(terms, key.subject, left, right, instance)
                           : value_compute(terms, key.variant, left, right, instance);
    }
    default:
        return value_of(term_make(terms, key));
    }
}

Translation translate_summary(Walk *walk, State *state, const Function *callee, const Summary *summary,
                              const Call *call) {
    Translation translation = {walk,
                               callee,
                               summary,
                               call,
                               walk_site(walk),
                               arena_reserve(walk->arena, summary->term_count * sizeof(Value)),
                               walk->terms.count};
    for (uint32_t i = 0; i < summary->term_count; i++)
        translation.values[i] = translate_term(&translation, state, &summary->terms[i]);
    walk->work += summary->term_count / 2;
    return translation;
}
