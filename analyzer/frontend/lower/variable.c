/* Declaring variables, and finding the objects that names stand for. */
#include "frontend/lower/body.h"

void bind_local(Body *body, CXCursor declaration, IrOperand address) {
    g_hash_table_insert(body->locals, (void *)declaration.data[0], arena_copy(body->arena, &address, sizeof address));
}

IrOperand new_variable_slot(Body *body, CXCursor declaration, Type *type) {
    Unit *unit = body->unit;
    const char *name = take_string(body->arena, clang_getCursorSpelling(declaration));
    IrSlot slot = {*name && *name != '[' ? name : NULL, type_key(unit, type), declared_alignment(unit, declaration),
                   range_of_name(unit, declaration, name)};
    return ir_new_slot(body->builder, slot, !type_is_aggregate(type));
}

/* ---- Declarations ---- */

static void declare_static(Body *body, CXCursor variable, const Node *initializer) {
    if (clang_Cursor_hasVarDeclExternalStorage(variable) || !initializer)
        return;
    Global *global = global_of(body->unit, variable);
    if (!initializer_reads_locals(variable))
        return;
    uint32_t first_time = ir_new_block(body->builder);
    uint32_t after = ir_new_block(body->builder);
    branch_on(body, (IrRange){0}, UNKNOWN, first_time, after);
    ir_enter_block(body->builder, first_time);
    Cleanup *outer = body->cleanups;
    body->static_owner = global;
    initialize(body, initializer, (IrOperand){IR_GLOBAL, (int64_t)global->ir.key}, global->type);
    body->static_owner = NULL;
    pop_cleanups(body, outer, NULL);
    continue_in(body, after);
}

/* A reference can never be rebound, so it needs no storage of its own. */
static void declare_reference(Body *body, CXCursor variable, const Node *initializer) {
    Cleanup *outer = body->cleanups;
    bind_local(body, variable, initializer ? lower_address(body, initializer) : UNKNOWN);
    pop_cleanups(body, outer, NULL);
    push_extended_temporaries(body);
}

bool is_result_variable(Body *body, CXCursor declaration) {
    return declaration.kind == CXCursor_VarDecl && body->result_address.kind != IR_UNKNOWN &&
           variable_is_result(declaration) &&
           type_of(body->unit, declaration_type(declaration)) == body->function->result &&
           clang_getCursorSemanticParent(declaration).data[0] == body->function->declaration.data[0];
}

static void declare_object(Body *body, CXCursor variable, Type *type, const Node *initializer) {
    bool is_result = is_result_variable(body, variable);
    IrOperand address = is_result ? body->result_address : new_variable_slot(body, variable, type);
    Cleanup cleanup = {.address = address, .range = range_of_name(body->unit, variable, NULL)};
    bind_local(body, variable, address);
    if (body->scope_depth > 1 && !is_result) {
        cleanup.kind = CLEANUP_SCOPE_END;
        push_cleanup(body, cleanup);
    }
    Cleanup *outer = body->cleanups;
    if (initializer)
        initialize(body, initializer, address, type);
    else if (!type_is_aggregate(type))
        emit_store(body, NULL, address, UNKNOWN, type);
    pop_cleanups(body, outer, NULL);
    push_extended_temporaries(body);
    if (type_needs_destructor(type)) {
        cleanup.kind = CLEANUP_DESTROY;
        cleanup.type = type;
        cleanup.is_result = is_result;
        push_cleanup(body, cleanup);
    }
    cleanup.function = cleanup_function(body->unit, variable);
    if (cleanup.function) {
        cleanup.kind = CLEANUP_CALL;
        cleanup.is_result = false;
        push_cleanup(body, cleanup);
    }
}

/* Each name that binds to a tuple's element has a hidden variable, which calls get<N>. */
static void declare_bindings(Body *body, CXCursor decomposition) {
    Cursors children = cursor_children(body->unit, body->arena, decomposition);
    for (uint32_t i = 0; i < children.count; i++) {
        const Node *binding = declaration_binding(children.items[i]);
        if (binding && node_class(binding) == NODE_DeclRefExpr)
            lower_declaration(body, referenced_by(body, binding));
    }
}

void lower_declaration(Body *body, CXCursor declaration) {
    if (cursor_is_record(declaration))
        add_local_class(body->unit, declaration);
    if (!cursor_is_variable(declaration))
        return;
    body->has_error |= clang_isInvalidDeclaration(declaration) != 0;
    const Node *initializer = node_of(clang_Cursor_getVarDeclInitializer(declaration));
    Type *type = type_of(body->unit, declaration_type(declaration));
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration))
        declare_static(body, declaration, initializer);
    else if (type_is_reference(type))
        declare_reference(body, declaration, initializer);
    else
        declare_object(body, declaration, type, initializer);
    if (declaration.kind == CXCursor_UnexposedDecl)
        declare_bindings(body, declaration);
}

/* ---- Uses ---- */

static IrOperand global_address(Body *body, CXCursor variable) {
    Global *global = global_of(body->unit, variable);
    IrOperand address = {IR_GLOBAL, (int64_t)global->ir.key};
    return type_is_reference(global->type) ? emit_load(body, address, global->type) : address;
}

static Value lower_declared(Body *body, const Node *use, CXCursor declaration) {
    const IrOperand *local = g_hash_table_lookup(body->locals, declaration.data[0]);
    if (local)
        return address_value(*local);
    if (!clang_isDeclaration(declaration.kind))
        return address_value(UNKNOWN);
    body->has_error |= clang_isInvalidDeclaration(declaration) != 0;
    int64_t number = 0;
    if (declaration.kind == CXCursor_EnumConstantDecl || declaration.kind == CXCursor_NonTypeTemplateParameter)
        return scalar_value(evaluate_constant(body->unit, use, &number) ? ir_constant(number) : UNKNOWN);
    if (cursor_is_function(declaration))
        return address_value(
            (IrOperand){IR_FUNCTION, (int64_t)function_key(body->unit, function_of(body->unit, declaration))});
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1)
        return address_value(global_address(body, declaration));
    /* `&Class::member` is the member's offset. */
    const Field *field = field_of(body->unit, declaration);
    if (field)
        return address_value(ir_constant(field->ir.offset));
    IrOperand address = UNKNOWN;
    if (!find_capture(body, declaration.data[0], &address, &field) && declaration_binding(declaration))
        return evaluate(body, declaration_binding(declaration));
    return address_value(address);
}

Value lower_variable_use(Body *body, const Node *reference) {
    return lower_declared(body, reference, referenced_by(body, reference));
}

Value lower_member(Body *body, const Node *member) {
    CXCursor declaration = referenced_by(body, member);
    IrOperand object = lower_value(body, node_operand(member));
    Field *field = field_of(body->unit, declaration);
    if (!field)
        return lower_declared(body, member, declaration);
    body->has_error |= clang_isInvalidDeclaration(field->owner->declaration) != 0;
    IrOperand address = emit_field(body, object, field);
    return address_value(type_is_reference(field->type) ? emit_load(body, address, field->type) : address);
}

IrOperand lower_this(Body *body) {
    if (body->initialized_object.kind != IR_UNKNOWN)
        return body->initialized_object;
    const Type *owner = body->function->owner;
    if (!owner || !owner->traits.is_closure)
        return body->self;
    IrOperand address = UNKNOWN;
    const Field *field = NULL;
    bool holds_pointer = find_capture(body, NULL, &address, &field) && !type_is_aggregate(field->type);
    return holds_pointer ? emit_load(body, address, field->type) : address;
}
