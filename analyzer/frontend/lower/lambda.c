/* Lambdas: a closure is a record with a field per capture, and its body is the record's operator(). */
#include "frontend/lower/body.h"

/* The variable that an init-capture declares stands where its field does. */
static CXCursor declared_by_capture(Cursors written, const Field *field) {
    CXSourceLocation place = clang_getCursorLocation(field->declaration);
    for (uint32_t i = 0; i < written.count; i++) {
        if (written.items[i].kind != CXCursor_VariableRef && written.items[i].kind != CXCursor_VarDecl)
            continue;
        CXCursor variable = clang_getCursorReferenced(written.items[i]);
        if (clang_equalLocations(clang_getCursorLocation(variable), place))
            return variable;
    }
    return clang_getNullCursor();
}

/* The variable that a capture copies or refers to; a null cursor for `this`. */
static CXCursor captured_by(Body *body, const Node *initializer) {
    for (; initializer; initializer = first_child(body, initializer)) {
        initializer = skip_implicit(body, initializer);
        if (node_class(initializer) == NODE_DeclRefExpr)
            return referenced_by(body, initializer);
    }
    return clang_getNullCursor();
}

void lower_lambda(Body *body, const Node *lambda, IrOperand target) {
    Type *closure = type_of_node(body, lambda);
    Nodes initializers = node_capture_initializers(lambda);
    type_key(body->unit, closure);
    record_find_members(body->unit, closure);
    if (!closure->captures)
        closure->captures = g_hash_table_new(NULL, NULL);
    Cursors written = initializers.count
                          ? cursor_children(body->unit, body->arena, node_cursor(body->unit->clang, lambda))
                          : (Cursors){0};
    for (uint32_t i = 0; i < initializers.count && i < closure->field_count; i++) {
        Field *field = &closure->fields[i];
        if (!initializers.items[i])
            continue; /* the bound of a variable-length array */
        CXCursor variable = declared_by_capture(written, field);
        if (clang_Cursor_isNull(variable))
            variable = captured_by(body, initializers.items[i]);
        g_hash_table_insert(closure->captures, (void *)variable.data[0], field);
        field->ir.name = variable.data[0] ? take_string(body->unit->arena, clang_getCursorSpelling(variable)) : "this";
        initialize(body, initializers.items[i], emit_field(body, target, field), field->type);
    }
}

bool find_capture(Body *body, const void *declaration, IrOperand *address, const Field **field) {
    const Type *closure = body->function->owner;
    Field *found = closure && closure->captures ? g_hash_table_lookup(closure->captures, declaration) : NULL;
    if (!found)
        return false;
    *field = found;
    *address = emit_field(body, body->self, found);
    if (type_is_reference(found->type))
        *address = emit_load(body, *address, found->type);
    return true;
}

IrOperand lambda_thunk(Body *body, Type *closure, const Type *pointer) {
    Unit *unit = body->unit;
    CXType signature = pointer->element->clang;
    const char *name = arena_printf(unit->scratch, "%soperator()", scope_inside(unit, closure->declaration)->prefix);
    Function *thunk = function_new(unit, ORIGIN_THUNK, name, type_of(unit, clang_getResultType(signature)));
    thunk->closure = closure;
    thunk->ir.flags |= IR_FUNCTION_INTERNAL;
    thunk->ir.range = range_of_name(unit, closure->declaration, NULL);
    thunk->parameter_count = (uint32_t)MAX(clang_getNumArgTypes(signature), 0);
    thunk->parameters = ARENA_NEW(unit->scratch, Type *, thunk->parameter_count);
    for (uint32_t i = 0; i < thunk->parameter_count; i++)
        thunk->parameters[i] = type_of(unit, clang_getArgType(signature, i));
    IrKey key = key_of_pair(type_key(unit, closure), type_key(unit, pointer->element));
    if (!g_hash_table_contains(unit->keys, &key))
        function_set_key(unit, thunk, key);
    return (IrOperand){IR_FUNCTION, (int64_t)key};
}

/* A generic lambda has a call operator per instantiation. */
static Function *call_operator_for(const Function *thunk) {
    const GPtrArray *methods = thunk->closure->methods;
    for (uint32_t i = 0; methods && i < methods->len; i++) {
        Function *method = methods->pdata[i];
        bool fits = method->parameter_count == thunk->parameter_count && !(method->ir.flags & IR_FUNCTION_CONSTRUCTOR);
        for (uint32_t p = 0; fits && p < thunk->parameter_count; p++)
            fits = method->parameters[p] == thunk->parameters[p];
        if (fits)
            return method;
    }
    return NULL;
}

void lower_thunk(Body *body) {
    const Function *thunk = body->function;
    Function *method = call_operator_for(thunk);
    bool builds = body->result_address.kind != IR_UNKNOWN;
    IrOperand *operands = ARENA_NEW(body->arena, IrOperand, thunk->parameter_count + 2);
    uint32_t count = !method || (method->ir.flags & IR_FUNCTION_METHOD);
    for (uint32_t i = 0; i < thunk->parameter_count + builds; i++)
        operands[count++] = ir_register(i);
    IrInstruction call = instruction_at(body, IR_CALL, NULL, thunk->result);
    call.flags |= builds ? IR_RESULT_ADDRESS : 0;
    IrOperand result = emit_call(body, call, method, operands, count);
    bool has_value = !builds && thunk->result->ir.kind != IR_TYPE_VOID;
    ir_end_block(body->builder,
                 (IrBlock){.exit = IR_RETURN, .range = call.range, .operand = has_value ? result : UNKNOWN});
}
