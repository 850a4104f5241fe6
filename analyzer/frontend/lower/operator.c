/* Built-in operators and casts. */
#include "frontend/lower/body.h"

#include <limits.h>

enum CXBinaryOperatorKind binary_operator(Body *body, const Node *expression) {
    NodeClass form = node_class(expression);
    if (form != NODE_BinaryOperator && form != NODE_CompoundAssignOperator)
        return CXBinaryOperator_Invalid;
    return clang_getCursorBinaryOperatorKind(node_cursor(body->unit->clang, expression));
}

int64_t wrap_to_type(int64_t number, Type *type) {
    int64_t bits = type_size(type) * CHAR_BIT;
    if (bits <= 0 || bits >= (int64_t)sizeof number * CHAR_BIT)
        return number;
    uint64_t sign = UINT64_C(1) << (uint64_t)(bits - 1);
    uint64_t low = (uint64_t)number & ((2 * sign) - 1);
    return (int64_t)(type->ir.flags & IR_TYPE_UNSIGNED ? low : (low ^ sign) - sign);
}

static bool is_pointer(const Type *type) {
    return type->ir.kind == IR_TYPE_POINTER || type->ir.kind == IR_TYPE_ARRAY; /* a pattern's arrays do not decay */
}

static int64_t stride_of(const Type *pointer) {
    return pointer->element->ir.kind == IR_TYPE_VOID ? 1 : type_size(pointer->element);
}

/* ---- Arithmetic ---- */

typedef struct {
    IrOperand value;
    Type *type;
} Term;

static bool fold_division(IrOperator operation, int64_t a, int64_t b, bool is_unsigned, uint64_t *result) {
    if (b == 0 || (!is_unsigned && b == -1))
        return false;
    if (is_unsigned)
        *result = operation == IR_DIVIDE ? (uint64_t)a / (uint64_t)b : (uint64_t)a % (uint64_t)b;
    else
        *result = (uint64_t)(operation == IR_DIVIDE ? a / b : a % b);
    return true;
}

static bool fold(IrOperator operation, int64_t a, int64_t b, bool is_unsigned, uint64_t *result) {
    uint64_t x = (uint64_t)a;
    uint64_t y = (uint64_t)b;
    bool is_less = is_unsigned ? x < y : a < b;
    if (operation == IR_DIVIDE || operation == IR_REMAINDER)
        return fold_division(operation, a, b, is_unsigned, result);
    if (operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT) {
        if (y >= sizeof y * CHAR_BIT)
            return false;
        uint64_t shifted_right = is_unsigned || a >= 0 ? x >> y : ~(~x >> y);
        *result = operation == IR_SHIFT_LEFT ? x << y : shifted_right;
        return true;
    }
    const uint64_t results[] = {[IR_ADD] = x + y,      [IR_SUBTRACT] = x - y,
                                [IR_MULTIPLY] = x * y, [IR_AND] = x & y,
                                [IR_OR] = x | y,       [IR_XOR] = x ^ y,
                                [IR_EQUAL] = x == y,   [IR_NOT_EQUAL] = x != y,
                                [IR_LESS] = is_less,   [IR_LESS_EQUAL] = is_less || x == y};
    *result = results[operation];
    return true;
}

static IrOperand pointer_arithmetic(Body *body, IrOperator operation, Term left, Term right) {
    if (!is_pointer(left.type))
        return emit_offset(body, right.value, left.value, stride_of(right.type));
    int64_t stride = stride_of(left.type);
    if (operation == IR_ADD)
        return emit_offset(body, left.value, right.value, stride);
    if (!is_pointer(right.type)) {
        bool is_constant = right.value.kind == IR_CONSTANT;
        IrOperand negated = is_constant ? ir_constant((int64_t)-(uint64_t)right.value.value)
                                        : emit_binary(body, IR_SUBTRACT, ir_constant(0), right.value);
        return emit_offset(body, left.value, negated, stride);
    }
    IrOperand bytes = emit_binary(body, IR_SUBTRACT, left.value, right.value);
    if (stride == 1)
        return bytes;
    return stride ? emit_binary(body, IR_DIVIDE, bytes, ir_constant(stride)) : UNKNOWN;
}

static IrOperand arithmetic(Body *body, IrOperator operation, Term left, Term right, Type *result_type) {
    bool is_comparison = operation >= IR_EQUAL;
    if (operation <= IR_SUBTRACT && (is_pointer(left.type) || is_pointer(right.type)))
        return pointer_arithmetic(body, operation, left, right);
    if (!is_comparison && (left.type->ir.kind == IR_TYPE_OTHER || right.type->ir.kind == IR_TYPE_OTHER))
        return UNKNOWN;
    uint64_t folded = 0;
    if (left.value.kind == IR_CONSTANT && right.value.kind == IR_CONSTANT &&
        fold(operation, left.value.value, right.value.value, left.type->ir.flags & IR_TYPE_UNSIGNED, &folded))
        return ir_constant(wrap_to_type((int64_t)folded, result_type));
    IrInstruction instruction = instruction_at(body, IR_BINARY, NULL, operation >= IR_LESS ? left.type : NULL);
    instruction.variant = operation;
    return EMIT(body, instruction, left.value, right.value);
}

static IrOperator operator_of(enum CXBinaryOperatorKind kind) {
    static const IrOperator operators[] = {
        [CXBinaryOperator_Mul] = IR_MULTIPLY,    [CXBinaryOperator_MulAssign] = IR_MULTIPLY,
        [CXBinaryOperator_Div] = IR_DIVIDE,      [CXBinaryOperator_DivAssign] = IR_DIVIDE,
        [CXBinaryOperator_Rem] = IR_REMAINDER,   [CXBinaryOperator_RemAssign] = IR_REMAINDER,
        [CXBinaryOperator_Add] = IR_ADD,         [CXBinaryOperator_AddAssign] = IR_ADD,
        [CXBinaryOperator_Sub] = IR_SUBTRACT,    [CXBinaryOperator_SubAssign] = IR_SUBTRACT,
        [CXBinaryOperator_Shl] = IR_SHIFT_LEFT,  [CXBinaryOperator_ShlAssign] = IR_SHIFT_LEFT,
        [CXBinaryOperator_Shr] = IR_SHIFT_RIGHT, [CXBinaryOperator_ShrAssign] = IR_SHIFT_RIGHT,
        [CXBinaryOperator_And] = IR_AND,         [CXBinaryOperator_AndAssign] = IR_AND,
        [CXBinaryOperator_Xor] = IR_XOR,         [CXBinaryOperator_XorAssign] = IR_XOR,
        [CXBinaryOperator_Or] = IR_OR,           [CXBinaryOperator_OrAssign] = IR_OR,
        [CXBinaryOperator_LT] = IR_LESS,         [CXBinaryOperator_GT] = IR_LESS,
        [CXBinaryOperator_LE] = IR_LESS_EQUAL,   [CXBinaryOperator_GE] = IR_LESS_EQUAL,
        [CXBinaryOperator_EQ] = IR_EQUAL,        [CXBinaryOperator_NE] = IR_NOT_EQUAL};
    return operators[kind];
}

static Term lower_term(Body *body, const Node *expression) {
    return (Term){lower_value(body, expression), type_of_node(body, expression)};
}

/* ---- Assignment ---- */

/* The right side comes first, as C++17 requires. */
static Value lower_assignment(Body *body, const Node *assignment, const Node *left, const Node *right) {
    Type *type = type_of_node(body, left);
    IrOperand value = lower_value(body, right);
    IrOperand target = lower_address(body, left);
    if (type_is_aggregate(type)) {
        emit_copy(body, assignment, IR_COPY_BYTES, target, value, type);
        return address_value(target);
    }
    emit_store(body, assignment, target, value, type);
    return node_is_glvalue(assignment) ? address_value(target) : scalar_value(value);
}

static Value modify(Body *body, const Node *expression, const Node *left, IrOperator operation, Term right,
                    bool gives_old) {
    Type *type = type_of_node(body, left);
    IrOperand target = lower_address(body, left);
    IrOperand before = emit_load(body, target, type);
    IrOperand after = arithmetic(body, operation, (Term){before, type}, right, type);
    emit_store(body, expression, target, after, type);
    return node_is_glvalue(expression) ? address_value(target) : scalar_value(gives_old ? before : after);
}

/* ---- Operators ---- */

Value lower_binary(Body *body, const Node *expression) {
    enum CXBinaryOperatorKind kind = binary_operator(body, expression);
    Nodes sides = children_of(body, expression);
    const Node *left = sides.items[0];
    const Node *right = sides.items[1];
    switch (kind) {
    case CXBinaryOperator_Assign:
        return lower_assignment(body, expression, left, right);
    case CXBinaryOperator_Comma:
        evaluate(body, left);
        return evaluate(body, right);
    case CXBinaryOperator_LAnd:
    case CXBinaryOperator_LOr:
        return lower_logical(body, expression);
    case CXBinaryOperator_PtrMemD:
    case CXBinaryOperator_PtrMemI: {
        IrOperand object = lower_value(body, left);
        return address_value(emit_offset(body, object, lower_value(body, right), 1));
    }
    case CXBinaryOperator_Cmp:
        evaluate(body, left);
        evaluate(body, right);
        return address_value(UNKNOWN);
    default:
        break;
    }
    if (kind > CXBinaryOperator_Assign)
        return modify(body, expression, left, operator_of(kind), lower_term(body, right), false);
    Term a = lower_term(body, left);
    Term b = lower_term(body, right);
    bool swaps = kind == CXBinaryOperator_GT || kind == CXBinaryOperator_GE;
    return scalar_value(
        arithmetic(body, operator_of(kind), swaps ? b : a, swaps ? a : b, type_of_node(body, expression)));
}

Value lower_unary(Body *body, const Node *expression) {
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(node_cursor(body->unit->clang, expression));
    const Node *operand = first_child(body, expression);
    Type *type = type_of_node(body, expression);
    Term one = {ir_constant(1), type_of(body->unit, (CXType){0})};
    switch (kind) {
    case CXUnaryOperator_AddrOf:
        return scalar_value(lower_address(body, operand));
    case CXUnaryOperator_Deref:
        return address_value(lower_value(body, operand));
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PreInc:
        return modify(body, expression, operand, IR_ADD, one, kind == CXUnaryOperator_PostInc);
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreDec:
        return modify(body, expression, operand, IR_SUBTRACT, one, kind == CXUnaryOperator_PostDec);
    case CXUnaryOperator_Plus:
        return scalar_value(lower_value(body, operand));
    case CXUnaryOperator_Minus: {
        /* Negation suits the encoding of floating-point values too. */
        Term term = lower_term(body, operand);
        term.type = type->ir.kind == IR_TYPE_OTHER ? one.type : term.type;
        return scalar_value(arithmetic(body, IR_SUBTRACT, (Term){ir_constant(0), term.type}, term, term.type));
    }
    case CXUnaryOperator_Not:
        return scalar_value(arithmetic(body, IR_XOR, lower_term(body, operand), (Term){ir_constant(-1), type}, type));
    case CXUnaryOperator_LNot:
        return scalar_value(arithmetic(body, IR_EQUAL, lower_term(body, operand), (Term){ir_constant(0), type}, type));
    default:
        return lower_opaque(body, expression);
    }
}

Value lower_subscript(Body *body, const Node *expression) {
    Nodes sides = children_of(body, expression);
    Term left = lower_term(body, sides.items[0]);
    Term right = lower_term(body, sides.items[1]);
    bool has_pointer = is_pointer(left.type) || is_pointer(right.type);
    return address_value(has_pointer ? pointer_arithmetic(body, IR_ADD, left, right) : UNKNOWN);
}

/* ---- Casts ---- */

/* The value of a const variable, where Clang knows it. */
static bool is_named_constant(Body *body, const Node *object, int64_t *number) {
    object = skip_wrappers(body, object);
    const Node *base = object;
    while (node_class(base) == NODE_MemberExpr && referenced_by(body, base).kind == CXCursor_FieldDecl)
        base = node_operand(base);
    IrTypeKind kind = type_of_node(body, object)->ir.kind;
    return node_class(base) == NODE_DeclRefExpr && (kind == IR_TYPE_INTEGER || kind == IR_TYPE_OTHER) &&
           clang_isConstQualifiedType(clang_getCanonicalType(node_type(body->unit->clang, base))) &&
           evaluate_constant(body->unit, object, number);
}

static Value lower_hierarchy_cast(Body *body, const Node *cast) {
    const Node *operand = node_operand(cast);
    Type *from = type_of_node(body, operand);
    Type *to = type_of_node(body, cast);
    IrOperand object = lower_value(body, operand);
    IrOperand result =
        emit_base(body, object, is_pointer(from) ? from->element : from, is_pointer(to) ? to->element : to);
    if (!is_pointer(to))
        return address_value(result);
    if (node_cast_kind(cast) != CAST_Dynamic || to->element->ir.kind == IR_TYPE_VOID)
        return scalar_value(result);
    /* Whether a dynamic_cast succeeds is the engine's to decide. */
    IrInstruction call = instruction_at(body, IR_CALL, cast, to);
    Function *model = function_new(body->unit, ORIGIN_MODEL, "dynamic_cast", to);
    model->ir.flags |= IR_FUNCTION_NOEXCEPT;
    model->parameters = arena_copy(body->unit->scratch, (void *)&to, sizeof(Type *));
    model->parameter_count = 1;
    return scalar_value(emit_call(body, call, model, &result, 1));
}

static IrOperand convert_number(Body *body, const Node *cast) {
    IrOperand value = lower_value(body, node_operand(cast));
    bool is_constant = value.kind == IR_CONSTANT;
    switch (node_cast_kind(cast)) {
    case CAST_IntegralCast:
        return is_constant ? ir_constant(wrap_to_type(value.value, type_of_node(body, cast))) : value;
    case CAST_IntegralToFloating:
        return is_constant ? ir_constant(encode_real((double)value.value)) : UNKNOWN;
    case CAST_FloatingToBoolean:
    case CAST_IntegralToBoolean:
    case CAST_PointerToBoolean:
    case CAST_MemberPointerToBoolean:
        return is_constant ? ir_constant(value.value != 0) : emit_binary(body, IR_NOT_EQUAL, value, ir_constant(0));
    default:
        return UNKNOWN;
    }
}

Value lower_cast(Body *body, const Node *cast) {
    const Node *operand = node_operand(cast);
    int64_t number = 0;
    switch (node_cast_kind(cast)) {
    case CAST_LValueToRValue:
        if (is_named_constant(body, operand, &number))
            return scalar_value(ir_constant(number));
        return (Value){lower_value(body, operand), type_is_aggregate(type_of_node(body, cast))};
    case CAST_LValueToRValueBitCast:
    case CAST_LValueBitCast:
        return address_value(lower_address(body, operand));
    case CAST_ArrayToPointerDecay:
    case CAST_BuiltinFnToFnPtr:
    case CAST_FunctionToPointerDecay:
        return scalar_value(lower_address(body, operand));
    case CAST_Dependent:
        return node_is_glvalue(cast) ? evaluate(body, operand) : scalar_value(lower_value(body, operand));
    case CAST_AddressSpaceConversion:
    case CAST_BaseToDerivedMemberPointer:
    case CAST_BitCast:
    case CAST_DerivedToBaseMemberPointer:
    case CAST_FloatingCast:
    case CAST_IntegralToPointer:
    case CAST_PointerToIntegral:
    case CAST_ReinterpretMemberPointer:
        return scalar_value(lower_value(body, operand));
    case CAST_BaseToDerived:
    case CAST_DerivedToBase:
    case CAST_Dynamic:
    case CAST_UncheckedDerivedToBase:
        return lower_hierarchy_cast(body, cast);
    case CAST_NullToMemberPointer: /* 0 is a valid offset */
        return scalar_value(is_pointer(type_of_node(body, cast)) ? ir_constant(0) : UNKNOWN);
    case CAST_NullToPointer:
    case CAST_ToVoid:
        evaluate(body, operand);
        return scalar_value(node_cast_kind(cast) == CAST_ToVoid ? UNKNOWN : ir_constant(0));
    default:
        return scalar_value(convert_number(body, cast));
    }
}
