/* Reading nodes and writing instructions: what every other step of a body's lowering is made of. */
#include "frontend/lower/body.h"
#include "ir/shape.h"

/* Every exit repeats the destructors of its scopes, which a hostile function can make quadratic. */
enum { MAX_INSTRUCTIONS = 4000000 };

bool descend(Body *body, const Node *node) {
    if (node_is_expression(node) && node_has_error(node))
        body->has_error = true;
    if (body->depth == LOWER_MAX_DEPTH)
        body->refusal = "is nested too deeply";
    if (body->has_error || body->refusal)
        return false;
    body->depth++;
    return true;
}

/* ---- Nodes ---- */

static enum CXChildVisitResult collect_node(CXCursor child, G_GNUC_UNUSED CXCursor parent, CXClientData buffer) {
    if (node_of(child))
        g_array_append_val(buffer, child);
    return CXChildVisit_Continue;
}

Nodes children_of(Body *body, const Node *node) {
    GArray *buffer = body->unit->cursor_buffer;
    clang_visitChildren(node_cursor(body->unit->clang, node), collect_node, buffer);
    uint32_t count = buffer->len;
    const Node **items = ARENA_NEW(body->arena, const Node *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = node_of(g_array_index(buffer, CXCursor, i));
    g_array_set_size(buffer, 0);
    return (Nodes){items, count};
}

static enum CXChildVisitResult take_first(CXCursor child, G_GNUC_UNUSED CXCursor parent, CXClientData first) {
    *(const Node **)first = node_of(child);
    return node_of(child) ? CXChildVisit_Break : CXChildVisit_Continue;
}

const Node *first_child(Body *body, const Node *node) {
    const Node *first = NULL;
    clang_visitChildren(node_cursor(body->unit->clang, node), take_first, (void *)&first);
    return first;
}

const Node *last_child(Body *body, const Node *node) {
    Nodes children = children_of(body, node);
    return children.count ? children.items[children.count - 1] : NULL;
}

Type *type_of_node(Body *body, const Node *expression) {
    return type_of(body->unit, node_type(body->unit->clang, expression));
}

CXCursor referenced_by(Body *body, const Node *node) {
    return clang_getCursorReferenced(node_cursor(body->unit->clang, node));
}

IrRange range_of(Body *body, const Node *node) {
    return range_of_extent(body->unit, node_cursor(body->unit->clang, node), NULL);
}

IrRange end_of(Body *body, const Node *node) {
    IrRange range = range_of(body, node);
    range.line = range.end_line;
    range.column = range.end_column > 1 ? range.end_column - 1 : range.end_column;
    return range;
}

/* ---- Instructions ---- */

IrInstruction instruction_at(Body *body, IrOpcode opcode, const Node *node, Type *type) {
    IrInstruction instruction = {.opcode = opcode, .type = type_key(body->unit, type)};
    bool in_macro = false;
    if (node)
        instruction.range = range_of_extent(body->unit, node_cursor(body->unit->clang, node), &in_macro);
    if (!instruction.range.line && opcode > IR_LOAD)
        instruction.range = body->function->ir.range;
    instruction.flags = in_macro ? IR_IN_MACRO : 0;
    return instruction;
}

IrOperand emit(Body *body, IrInstruction instruction, const IrOperand *operands, uint32_t count) {
    if (++body->instruction_count > MAX_INSTRUCTIONS) {
        body->refusal = "is too large";
        return UNKNOWN;
    }
    IrOperand result = ir_has_result(instruction.opcode) ? ir_new_register(body->builder) : UNKNOWN;
    instruction.result = (uint32_t)result.value;
    ir_append(body->builder, instruction, operands, count);
    return result;
}

void emit_move(Body *body, IrOperand target, IrOperand source) {
    ir_append(body->builder, (IrInstruction){.opcode = IR_MOVE, .result = (uint32_t)target.value}, &source, 1);
}

IrOperand emit_binary(Body *body, IrOperator operation, IrOperand left, IrOperand right) {
    return EMIT(body, ((IrInstruction){.opcode = IR_BINARY, .variant = operation}), left, right);
}

IrOperand emit_offset(Body *body, IrOperand pointer, IrOperand index, int64_t stride) {
    return EMIT(body, ((IrInstruction){.opcode = IR_OFFSET, .amount = stride}), pointer, index);
}

IrOperand emit_field(Body *body, IrOperand object, Field *field) {
    if (field->has_no_place)
        return UNKNOWN;
    IrInstruction instruction = instruction_at(body, IR_FIELD, NULL, field->owner);
    instruction.symbol = field_key(body->unit, field);
    instruction.amount = field->ir.offset;
    return EMIT(body, instruction, object);
}

IrOperand emit_base(Body *body, IrOperand object, Type *from, Type *to) {
    if (from == to || from->ir.kind != IR_TYPE_RECORD || to->ir.kind != IR_TYPE_RECORD)
        return object;
    IrInstruction instruction = instruction_at(body, IR_BASE, NULL, to);
    bool is_virtual = false;
    if (!record_find_base(body->unit, from, to, &instruction.amount, &is_virtual)) {
        if (!record_find_base(body->unit, to, from, &instruction.amount, &is_virtual)) {
            /* A dynamic_cast across the hierarchy: only the complete object knows the way. */
            emit_escape(body, NULL, object);
            return UNKNOWN;
        }
        instruction.amount = -instruction.amount;
    }
    instruction.flags |= is_virtual ? IR_VIRTUAL : 0;
    return EMIT(body, instruction, object);
}

IrOperand emit_load(Body *body, IrOperand address, Type *type) {
    return address.kind == IR_UNKNOWN ? UNKNOWN : EMIT(body, instruction_at(body, IR_LOAD, NULL, type), address);
}

void emit_store(Body *body, const Node *where, IrOperand address, IrOperand value, Type *type) {
    if (address.kind != IR_UNKNOWN)
        EMIT(body, instruction_at(body, IR_STORE, where, type), address, value);
    else if (type->ir.kind != IR_TYPE_INTEGER)
        emit_escape(body, where, value);
}

void emit_zero(Body *body, const Node *where, IrOperand address, Type *type) {
    if (address.kind != IR_UNKNOWN)
        EMIT(body, instruction_at(body, IR_ZERO, where, type), address);
}

void emit_copy(Body *body, const Node *where, IrCopyKind kind, IrOperand target, IrOperand source, Type *type) {
    IrInstruction copy = instruction_at(body, IR_COPY, where, type);
    copy.variant = kind;
    if (kind != IR_COPY_BYTES)
        allow_unwinding(body, &copy);
    EMIT(body, copy, target, source);
}

void emit_escape(Body *body, const Node *where, IrOperand operand) {
    if (operand.kind != IR_UNKNOWN && operand.kind != IR_CONSTANT && operand.kind != IR_STRING)
        EMIT(body, instruction_at(body, IR_ESCAPE, where, NULL), operand);
}

IrOperand emit_call(Body *body, IrInstruction call, Function *callee, const IrOperand *operands, uint32_t count) {
    uint32_t flags = callee ? callee->ir.flags : 0;
    call.symbol = function_key(body->unit, callee);
    call.flags |= callee ? 0 : IR_INDIRECT;
    if (callee && !call.type)
        call.type = type_key(body->unit, callee->result);
    if (!(flags & IR_FUNCTION_NOEXCEPT))
        allow_unwinding(body, &call);
    IrOperand result = emit(body, call, operands, count);
    if ((flags & IR_FUNCTION_NORETURN) && !(call.flags & IR_VIRTUAL))
        ir_end_block(body->builder, (IrBlock){.exit = IR_HALT, .range = call.range});
    return result;
}

IrOperand new_temporary(Body *body, const Node *where, Type *type) {
    IrSlot slot = {NULL, type_key(body->unit, type), type_alignment(type),
                   where ? range_of(body, where) : (IrRange){0}};
    return ir_new_slot(body->builder, slot, !type_is_aggregate(type));
}

/* ---- Blocks ---- */

void jump_to(Body *body, uint32_t block) {
    ir_end_block(body->builder, (IrBlock){.exit = IR_JUMP, .next = {block}});
}

void branch_on(Body *body, IrRange range, IrOperand condition, uint32_t if_true, uint32_t if_false) {
    if (condition.kind == IR_CONSTANT)
        jump_to(body, condition.value ? if_true : if_false);
    else
        ir_end_block(body->builder,
                     (IrBlock){.exit = IR_BRANCH, .next = {if_true, if_false}, .range = range, .operand = condition});
}

void continue_in(Body *body, uint32_t block) {
    jump_to(body, block);
    ir_enter_block(body->builder, block);
}
