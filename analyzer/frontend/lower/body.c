/* A function's body as a whole: its parameters, a constructor's initializers, and its end. */
#include "frontend/lower/body.h"

static void bind_parameters(Body *body, CXCursor definition) {
    const Function *function = body->function;
    uint32_t first = function->ir.flags & IR_FUNCTION_METHOD ? 1 : 0;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(definition, i);
        Type *type = function->parameters[i];
        IrOperand address = ir_register(first + i);
        if (!type_is_reference(type) && !type_is_aggregate(type)) {
            address = new_variable_slot(body, parameter, type);
            emit_store(body, NULL, address, ir_register(first + i), type);
        }
        bind_local(body, parameter, address);
    }
}

/* A member may stand in anonymous structures and unions. */
static IrOperand member_address(Body *body, Field *member) {
    Type *owner = member->owner;
    if (owner == body->function->owner || !clang_Cursor_isAnonymousRecordDecl(owner->declaration))
        return emit_field(body, body->self, member);
    Type *outer = type_of_record(body->unit, clang_getCursorSemanticParent(owner->declaration));
    record_find_members(body->unit, outer);
    for (Field *field = outer->fields; field < outer->fields + outer->field_count; field++)
        if (field->type == owner)
            return emit_field(body, member_address(body, field), member);
    return UNKNOWN;
}

/* If the rest of the constructor throws, what has been built so far is destroyed. */
static void lower_member_initializer(Body *body, MemberInitializer initializer) {
    Field *member = field_of(body->unit, initializer.member);
    Type *type = member ? member->type : type_of_node(body, initializer.value);
    if (!member && type->ir.kind != IR_TYPE_RECORD) {
        lower_opaque(body, initializer.value); /* a pattern's base */
        return;
    }
    IrOperand address =
        member ? member_address(body, member) : emit_base(body, body->self, body->function->owner, type);
    Cleanup *outer = body->cleanups;
    initialize(body, initializer.value, address, type);
    pop_cleanups(body, outer, NULL);
    body->extended = NULL;
    if (type_needs_destructor(type))
        push_cleanup(body, (Cleanup){.kind = CLEANUP_DESTROY,
                                     .address = address,
                                     .type = type,
                                     .range = body->function->ir.range,
                                     .only_unwinds = true});
}

static void lower_member_initializers(Body *body, CXCursor constructor) {
    for (uint32_t i = 0; i < constructor_initializer_count(constructor); i++) {
        MemberInitializer initializer = constructor_initializer(constructor, i);
        if (!initializer.is_virtual_base || !body->function->skips_virtual_bases)
            lower_member_initializer(body, initializer);
    }
}

static const Node *find_statement(Body *body, CXCursor definition) {
    Cursors children = cursor_children(body->unit, body->arena, definition);
    bool has_statement = children.count && clang_isStatement(children.items[children.count - 1].kind);
    return has_statement ? node_of(children.items[children.count - 1]) : NULL;
}

static void lower_definition(Body *body, CXCursor definition) {
    const Node *statement = find_statement(body, definition);
    IrRange extent = range_of_extent(body->unit, definition, NULL);
    if (clang_isInvalidDeclaration(definition) || holds_error(body->unit, extent)) {
        body->has_error = true;
        return;
    }
    bind_parameters(body, definition);
    Cleanup *region = statement && node_class(statement) == NODE_CXXTryStmt ? begin_try(body) : NULL;
    if (definition.kind == CXCursor_Constructor)
        lower_member_initializers(body, definition);
    if (region)
        finish_try(body, statement, region,
                   body->function->ir.flags & (IR_FUNCTION_CONSTRUCTOR | IR_FUNCTION_DESTRUCTOR));
    else
        lower_scope(body, statement);
    lower_return(body, NULL, statement ? end_of(body, statement) : body->function->ir.range);
    resolve_gotos(body);
}

static void lower_global_initializer(Body *body, Global *global) {
    body->has_error = holds_error(body->unit, range_of_extent(body->unit, global->declaration, NULL));
    body->static_owner = global;
    const Node *initializer = node_of(clang_Cursor_getVarDeclInitializer(global->declaration));
    initialize(body, initializer, (IrOperand){IR_GLOBAL, (int64_t)global->ir.key}, global->type);
    lower_return(body, NULL, global->ir.range);
}

static void lower_by_origin(Body *body, CXCursor definition) {
    switch (body->function->origin) {
    case ORIGIN_INITIALIZER:
        lower_global_initializer(body, body->function->global);
        break;
    case ORIGIN_DEFAULT_CONSTRUCTOR:
        lower_default_constructor(body);
        lower_return(body, NULL, body->function->ir.range);
        break;
    case ORIGIN_THUNK:
        lower_thunk(body);
        break;
    default:
        lower_definition(body, definition);
    }
}

static void refuse(Unit *unit, const IrFunction *function, const char *reason) {
    const char *path = function->range.line ? g_array_index(unit->files, IrFile, function->range.file).path : "";
    if (!unit->refusal)
        unit->refusal = arena_printf(unit->arena, "%s:%u: '%s' %s to be analysed", path, function->range.line,
                                     function->name, reason);
}

const IrBody *lower_body(Unit *unit, Function *function, CXCursor definition) {
    uint32_t parameter_count = function->ir.parameter_count;
    bool builds_result = type_is_aggregate(function->result);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) locals = g_hash_table_new(NULL, NULL);
    Body body = {.unit = unit,
                 .function = function,
                 .builder = ir_builder_new(parameter_count + builds_result),
                 .arena = arena,
                 .locals = locals,
                 .self = function->ir.flags & IR_FUNCTION_METHOD ? ir_register(0) : UNKNOWN,
                 .result_address = builds_result ? ir_register(parameter_count) : UNKNOWN,
                 .before_conditional = IR_NONE};
    lower_by_origin(&body, definition);
    g_clear_pointer(&body.labels, g_array_unref);
    g_clear_pointer(&body.gotos, g_array_unref);
    if (body.refusal)
        refuse(unit, &function->ir, body.refusal);
    if (!body.has_error && !body.refusal)
        return ir_builder_finish(body.builder, unit->arena);
    ir_builder_free(body.builder);
    return NULL;
}
