#include "engine/walk/execute.h"

#include "engine/walk/effects.h"
#include "engine/walk/memory.h"
#include "engine/walk/objects.h"
#include "engine/walk/omissions.h"
#include "engine/walk/tags.h"

const Site *walk_site(const Walk *walk) {
    const IrInstruction *instruction = walk->instruction;
    const IrRange *range = instruction ? &instruction->range : &walk->function->body->blocks[walk->block].range;
    return program_site(walk->program, walk->function->unit, walk->function, range,
                        instruction && (instruction->flags & IR_IN_MACRO));
}

static Value fixed_storage(Walk *walk, Storage storage, uint64_t instance, int64_t size) {
    return value_of(term_make(&walk->terms, (TermKey){.kind = TERM_STORAGE,
                                                      .subject = facts_storage(&walk->engine->facts, storage),
                                                      .instance = instance,
                                                      .left_offset = size}));
}

Value walk_global(Walk *walk, const Global *global) {
    Type *type = walk_type(walk, global->ir->type);
    bool is_defined = global->ir->flags & IR_GLOBAL_DEFINED;
    const Storage storage = {.kind = STORAGE_STATIC,
                             .site = program_site(walk->program, global->unit, NULL, &global->ir->range, false),
                             .name = global->ir->name,
                             .type = type,
                             .global = global,
                             .alignment = is_defined ? global->ir->alignment : 0};
    return fixed_storage(walk, storage, 0, is_defined ? type->ir->size : 0);
}

static Value slot_address(Walk *walk, uint32_t index) {
    if (!walk->slots[index].term) {
        const IrSlot *slot = &walk->function->body->slots[index];
        Type *type = walk_type(walk, slot->type);
        const Storage storage = {
            .kind = STORAGE_STACK,
            .site = program_site(walk->program, walk->function->unit, walk->function, &slot->range, false),
            .name = slot->name,
            .type = type,
            .alignment = slot->alignment};
        walk->slots[index] = fixed_storage(walk, storage, index, type->ir->size);
    }
    return walk->slots[index];
}

/* A literal is the same wherever it is written, so where it was written is its first step. */
static Value literal_address(Walk *walk, uint64_t text) {
    int64_t length = (int64_t)(text & 0xffffU);
    Value value = fixed_storage(walk, (Storage){.kind = STORAGE_LITERAL, .name = "a string literal"}, text,
                                length == 0xffff ? 0 : length + 1);
    value.travels = trail_add(&walk->engine->facts, NULL, STEP_WRITTEN, walk_site(walk), NULL);
    return value;
}

Value walk_operand(Walk *walk, const State *state, IrOperand operand) {
    const Global *global = NULL;
    Function *function = NULL;
    switch (operand.kind) {
    case IR_REGISTER:
        return state->registers[operand.value];
    case IR_CONSTANT:
        return value_constant(operand.value);
    case IR_SLOT:
        return slot_address(walk, (uint32_t)operand.value);
    case IR_STRING:
        return literal_address(walk, (uint64_t)operand.value);
    case IR_GLOBAL:
        global = program_global(walk->program, (IrKey)operand.value);
        break;
    case IR_FUNCTION:
        function = program_function(walk->program, (IrKey)operand.value, walk->function->unit);
        break;
    case IR_UNKNOWN:
        break;
    }
    if (global)
        return walk_global(walk, global);
    return function ? term_function(&walk->terms, function)
                    : walk_unknown(walk, hash_mix(++walk->unknown_operands, 0), HINT_HARMLESS);
}

static Value compute(Walk *walk, State *state, Value a, Value b) {
    const IrInstruction *instruction = walk->instruction;
    bool is_ordering = instruction->variant == IR_LESS || instruction->variant == IR_LESS_EQUAL;
    /* Values are signed here, and the large unsigned ones would look small. */
    if (is_ordering && ((!a.term && a.offset < 0) || (!b.term && b.offset < 0)) &&
        type_has(walk_type(walk, instruction->type), IR_TYPE_UNSIGNED))
        return term_bounded(&walk->terms, walk_instance(walk, 0), 0, 1, HINT_HARMLESS);
    Value result = value_compute(&walk->terms, instruction->variant, a, b, walk_instance(walk, 0));
    /* A pointer with a tag in its bits is not followed. */
    if (instruction->variant == IR_OR || instruction->variant == IR_XOR || instruction->variant == IR_SHIFT_LEFT ||
        instruction->variant == IR_SHIFT_RIGHT) {
        memory_escape(walk, state, value_is_pointer(a) ? a : value_constant(0));
        memory_escape(walk, state, value_is_pointer(b) ? b : value_constant(0));
    }
    return result;
}

/* A pair or array of the library is mere packaging, so its one pointer stays in the cell that the whole is in. */
static bool is_packaging(const Cell *cell) {
    if (!type_has(cell->owner, IR_TYPE_LIBRARY))
        return false;
    uint32_t pointers = 0;
    for (uint32_t i = 0; i < cell->owner->ir->field_count; i++)
        pointers += type_holds_pointers(program_type(cell->owner->program, cell->owner->ir->fields[i].type));
    return pointers == 1 && type_holds_pointers(cell->type);
}

static Value field_address(Walk *walk, Value record) {
    CellId cell = cells_field(walk->engine->cells, walk->instruction->type, walk->instruction->symbol);
    Value field = value_moved(record, walk->instruction->amount);
    field.place = is_packaging(walk_cell(walk, cell)) ? record.place : cell;

    return field;
}

static Value base_address(Walk *walk, Value object) {
    if (!object.term)
        return object;
    /* Where a virtual base stands depends on the complete object, but it is always the same place. */
    if (walk->instruction->flags & IR_VIRTUAL)
        return value_add(&walk->terms, object, term_opaque(&walk->terms, walk->instruction->type, 0, HINT_HARMLESS), 1,
                         0);
    return value_moved(object, walk->instruction->amount);
}

/* The bytes of text and buffers are not followed; a flag that happens to be a char is. */
static bool is_plain_byte(const Walk *walk, const Type *type, Value address) {
    const Cell *cell = walk_cell(walk, address.place);
    if (type_is(type, IR_TYPE_OTHER))
        return true;
    if (!type_has(type, IR_TYPE_CHARACTER))
        return false;
    const Storage *storage = term_storage(address.term);
    return cell->type ? cell->type != type : !storage || storage->type != type;
}

static Value load(Walk *walk, State *state, Value address) {
    const Type *type = walk_type(walk, walk->instruction->type);
    if (is_plain_byte(walk, type, address))
        return walk_unknown(walk, 0, HINT_HARMLESS);
    return memory_load(walk, state, address, hints_for_type(type));
}

static void store(Walk *walk, State *state, Value address, Value value) {
    const Type *type = walk_type(walk, walk->instruction->type);
    if (address.term)
        address.term->root->is_ever_used = true;
    if (!is_plain_byte(walk, type, address))
        effect_store(walk, state, address, value, type->ir->size ? type->ir->size : walk->program->pointer_size);
}

static void end_scope(Walk *walk, State *state, Value slot) {
    if (!term_is_in(slot.term, STORAGE_STACK))
        return;
    tags_observe(walk, state, false);
    omissions_check_objects(walk, state, slot.term, (Fault){.cause = CAUSE_SCOPE_ENDS, .end = walk_site(walk)});
    state_remove_span(
        state, (Span){state_span(state, ENTRY_STATUS, slot.term).begin, state_span(state, ENTRY_LIFE, slot.term).end});
}

static Value evaluate(Walk *walk, State *state, Value a, Value b) {
    const IrInstruction *instruction = walk->instruction;
    switch (instruction->opcode) {
    case IR_BINARY:
        return compute(walk, state, a, b);
    case IR_OFFSET:
        if (instruction->amount == 0 && !value_same(b, value_constant(0)))
            return value_add(&walk->terms, a, walk_unknown(walk, 0, HINT_HARMLESS), 1, 0);
        return value_add(&walk->terms, a, b, instruction->amount, walk_instance(walk, 0));
    case IR_FIELD:
        return field_address(walk, a);
    case IR_BASE:
        return base_address(walk, a);
    case IR_LOAD:
        return load(walk, state, a);
    case IR_STORE:
        store(walk, state, a, b);
        break;
    case IR_ZERO:
        if (walk_type(walk, instruction->type)->ir->size > 0)
            memory_fill(walk, state, a, (Fill){.size = walk_type(walk, instruction->type)->ir->size});
        objects_make_empty(walk, state, a, walk_type(walk, instruction->type));
        break;
    case IR_SCOPE_END:
        end_scope(walk, state, a);
        break;
    default:
        break;
    }
    return a;
}

void execute_simple(Walk *walk, State *state) {
    const IrInstruction *instruction = walk->instruction;
    const IrOperand *operands = &walk->function->body->operands[instruction->first_operand];
    walk->unknown_operands = 0;
    if (instruction->opcode == IR_ESCAPE) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            memory_clobber(walk, state, walk_operand(walk, state, operands[i]),
                           walk_type(walk, instruction->type)->ir->size);
        return;
    }
    Value a = walk_operand(walk, state, operands[0]);
    Value b = instruction->operand_count > 1 ? walk_operand(walk, state, operands[1]) : value_constant(0);
    Value result = evaluate(walk, state, a, b);
    if (instruction->result != IR_NONE)
        state->registers[instruction->result] = result;
}

void execute_calling(Walk *walk, State *state, Paths *paths) {
    walk->unknown_operands = 0;
    walk->has_reported_double = false;
    switch (walk->instruction->opcode) {
    case IR_COPY:
        objects_copy(walk, state, paths);
        break;
    case IR_NEW:
        objects_new(walk, state, paths);
        break;
    case IR_DELETE:
        objects_delete(walk, state, paths);
        break;
    case IR_DESTROY:
        objects_destroy(walk, state, paths);
        break;
    default:
        call_execute(walk, state, paths);
        break;
    }
}
