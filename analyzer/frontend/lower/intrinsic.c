/* The library functions and builtins that are really casts, constants or copies. */
#include "frontend/lower/body.h"

static bool is_one_of(const Function *function, const char *const *names) {
    return (function->ir.flags & IR_FUNCTION_SYSTEM) && g_strv_contains(names, function->ir.name);
}

static bool is_hint(const Function *function) {
    static const char *const names[] = {"expect",
                                        "expect_with_probability",
                                        "assume_aligned",
                                        "launder",
                                        "unpredictable",
                                        "std::launder",
                                        "std::assume_aligned",
                                        NULL};
    return is_one_of(function, names) && (function->is_library || declaration_is_implicit(function->declaration));
}

const Node *hinted_value(Body *body, const Node *call) {
    const Function *callee = direct_callee(body, call);
    return callee && is_hint(callee) ? call_argument(body, call, 0) : NULL;
}

/* ---- memcpy and memset of one whole object ---- */

static bool is_constant(Body *body, const Node *expression, int64_t wanted) {
    int64_t number = 0;
    NodeClass form = node_class(skip_implicit(body, expression));
    return (form == NODE_UnaryExprOrTypeTraitExpr || form == NODE_IntegerLiteral || form == NODE_CharacterLiteral) &&
           evaluate_constant(body->unit, expression, &number) && number == wanted;
}

/* What the argument pointed to before its conversion to void *, if that is exactly `size` bytes. */
static Type *whole_object(Body *body, const Node *pointer, const Node *size) {
    while (node_is_cast(pointer = skip_wrappers(body, pointer)) && node_cast_kind(pointer) == CAST_BitCast)
        pointer = node_operand(pointer);
    Type *type = type_of_node(body, pointer);
    if (node_is_cast(pointer) && node_cast_kind(pointer) == CAST_ArrayToPointerDecay) {
        Type *array = type_of_node(body, node_operand(pointer));
        if (type_size(array) && is_constant(body, size, type_size(array)))
            return array;
    }
    if (type->ir.kind != IR_TYPE_POINTER || type->element->ir.kind == IR_TYPE_VOID)
        return NULL;
    return type_size(type->element) && is_constant(body, size, type_size(type->element)) ? type->element : NULL;
}

static bool lower_memset(Body *body, const Node *call, Value *result) {
    Type *type = whole_object(body, call_argument(body, call, 0), call_argument(body, call, 2));
    if (!type || !is_constant(body, call_argument(body, call, 1), 0))
        return false;
    *result = scalar_value(lower_value(body, call_argument(body, call, 0)));
    emit_zero(body, call, result->operand, type);
    return true;
}

static bool lower_memcpy(Body *body, const Node *call, Value *result) {
    const Node *size = call_argument(body, call, 2);
    Type *type = whole_object(body, call_argument(body, call, 0), size);
    Type *source_type = whole_object(body, call_argument(body, call, 1), size);
    /* Of two views of the same bytes, a pointer says the most. */
    if (!type || (source_type && source_type->ir.kind == IR_TYPE_POINTER) ||
        (source_type && (type_innermost(type)->ir.flags & IR_TYPE_CHARACTER)))
        type = source_type;
    if (!type)
        return false;
    IrOperand target = lower_value(body, call_argument(body, call, 0));
    IrOperand source = lower_value(body, call_argument(body, call, 1));
    if (type_is_aggregate(type))
        emit_copy(body, call, IR_COPY_BYTES, target, source, type);
    else
        emit_store(body, call, target, emit_load(body, source, type), type);
    *result = scalar_value(target);
    return true;
}

/* ---- Others ---- */

/* std::get<N> of a pair, a tuple or an array, which is also how structured bindings reach into them. */
static bool lower_get(Body *body, const Node *call, const Function *callee, Value *result) {
    Unit *unit = body->unit;
    const Node *argument = call_argument(body, call, 0);
    Type *type = type_of_node(body, argument);
    bool is_array = type_is_library(unit, type, "array");
    if ((!is_array && !type_is_library(unit, type, "pair") && !type_is_library(unit, type, "tuple")) ||
        clang_Cursor_getTemplateArgumentKind(callee->declaration, 0) != CXTemplateArgumentKind_Integral)
        return false;
    int64_t index = clang_Cursor_getTemplateArgumentValue(callee->declaration, 0);
    record_find_members(unit, type);
    if ((is_array ? 0 : index) >= type->field_count)
        return false;
    IrOperand object = lower_value(body, argument);
    Field *field = &type->fields[is_array ? 0 : index];
    IrOperand address = emit_field(body, object, field);
    if (is_array)
        address = emit_offset(body, address, ir_constant(index), type_size(type_of_node(body, call)));
    *result = address_value(type_is_reference(field->type) ? emit_load(body, address, field->type) : address);
    return true;
}

/* Whether a call can be folded with no side effect being lost. */
static bool has_plain_arguments(Body *body, const Node *call, const Function *callee) {
    if (callee->ir.flags & IR_FUNCTION_METHOD)
        return false;
    for (uint32_t i = 0; call_argument(body, call, i); i++) {
        NodeClass form = node_class(skip_implicit(body, call_argument(body, call, i)));
        if (form != NODE_IntegerLiteral && form != NODE_UnaryExprOrTypeTraitExpr && form != NODE_DeclRefExpr &&
            form != NODE_StringLiteral && form != NODE_CXXBoolLiteralExpr)
            return false;
    }
    return true;
}

static bool lower_constant_call(Body *body, const Node *call, const Function *callee, Value *result) {
    static const char *const unevaluated[] = {"constant_p",    "object_size", "dynamic_object_size",
                                              "classify_type", "assume",      NULL};
    static const char *const at_run_time[] = {"is_constant_evaluated", "std::is_constant_evaluated", NULL};
    if (is_one_of(callee, at_run_time)) {
        *result = scalar_value(ir_constant(0));
        return true;
    }
    bool is_unevaluated = is_one_of(callee, unevaluated);
    int64_t number = 0;
    bool is_foldable = is_unevaluated || (callee->traits.is_constexpr && callee->result->ir.kind == IR_TYPE_INTEGER &&
                                          has_plain_arguments(body, call, callee));
    bool is_folded = is_foldable && evaluate_constant(body->unit, call, &number);
    *result = scalar_value(is_folded ? ir_constant(number) : UNKNOWN);
    return is_folded || is_unevaluated;
}

bool lower_intrinsic(Body *body, const Node *call, Function *callee, Value *result) {
    static const char *const references[] = {
        "std::move", "std::forward", "std::as_const", "std::move_if_noexcept", "std::forward_like", NULL};
    static const char *const addresses[] = {"std::addressof", "std::__addressof", "addressof", NULL};
    static const char *const copies[] = {"memcpy", "memmove", "__memcpy_chk", "__memmove_chk", NULL};
    static const char *const fills[] = {"memset", "__memset_chk", NULL};
    if (!(callee->ir.flags & IR_FUNCTION_SYSTEM) || callee->owner)
        return lower_constant_call(body, call, callee, result);
    const Node *first = call_argument(body, call, 0);
    bool is_unary = first && !call_argument(body, call, 1);
    if (is_unary && (is_one_of(callee, references) || is_one_of(callee, addresses))) {
        *result = (Value){lower_address(body, first), is_one_of(callee, references)};
        return true;
    }
    if (first && is_hint(callee)) {
        *result = scalar_value(lower_value(body, first));
        return true;
    }
    if (node_is_dependent(call))
        return false;
    if (is_unary && g_str_equal(callee->ir.name, "std::get"))
        return lower_get(body, call, callee, result);
    if (call_argument(body, call, 2) && is_one_of(callee, copies))
        return lower_memcpy(body, call, result);
    if (call_argument(body, call, 2) && is_one_of(callee, fills))
        return lower_memset(body, call, result);
    return lower_constant_call(body, call, callee, result);
}
