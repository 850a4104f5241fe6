/* The attributes that bear on memory: alignment, cleanup, ownership, purity and never returning. */
#include "frontend/lower/unit.h"

#include <string.h>

/* 0 if it cannot be evaluated. */
static int64_t requested_alignment(Unit *unit, CXCursor attribute) {
    AttributeArguments arguments = attribute_arguments(attribute);
    if (arguments.type.data[0])
        return type_alignment(type_of(unit, arguments.type));
    int64_t alignment = unit->new_alignment; /* GCC's `aligned` alone asks for the largest usual one */
    return !arguments.expression || evaluate_constant(unit, arguments.expression, &alignment) ? MAX(alignment, 1) : 0;
}

int64_t declared_alignment(Unit *unit, CXCursor declaration) {
    CXType written = declaration_type(declaration);
    Type *type = type_of(unit, written);
    int64_t alignment = type_alignment(type);
    /* A typedef can raise the alignment. */
    if (alignment && !type_is_reference(type) && written.data[0] != type->clang.data[0])
        alignment = MAX(alignment, clang_Type_getAlignOf(written));
    Cursors attributes = cursor_attributes(unit, declaration);
    for (uint32_t i = 0; i < attributes.count; i++) {
        if (attribute_kind(attributes.items[i]) != ATTRIBUTE_Aligned)
            continue;
        int64_t requested = requested_alignment(unit, attributes.items[i]);
        if (!requested)
            return 0;
        alignment = MAX(alignment, requested);
    }
    return alignment;
}

Function *cleanup_function(Unit *unit, CXCursor variable) {
    Cursors attributes = cursor_attributes(unit, variable);
    for (uint32_t i = 0; i < attributes.count; i++)
        if (attribute_kind(attributes.items[i]) == ATTRIBUTE_Cleanup)
            return function_of(unit, attribute_arguments(attributes.items[i]).function);
    return NULL;
}

static void add_ownership(Unit *unit, IrFunction *function, IrOwnership fact) {
    for (const IrOwnership *old = function->ownership; old < function->ownership + function->ownership_count; old++)
        if (old->kind == fact.kind && old->parameter == fact.parameter && g_str_equal(old->name, fact.name))
            return;
    IrOwnership *facts = ARENA_NEW(unit->arena, IrOwnership, function->ownership_count + 1);
    for (uint32_t i = 0; i < function->ownership_count; i++)
        facts[i] = function->ownership[i];
    fact.name = arena_strdup(unit->arena, fact.name);
    facts[function->ownership_count++] = fact;
    function->ownership = facts;
}

static void read_ownership(Unit *unit, IrFunction *function, CXCursor attribute) {
    AttributeArguments arguments = attribute_arguments(attribute);
    const char *name = attribute_name(attribute);
    if (strstr(name, "returns")) {
        add_ownership(unit, function, (IrOwnership){IR_RETURNS_FAMILY, arguments.family, 0});
        return;
    }
    IrOwnershipKind kind = strstr(name, "takes") ? IR_TAKES_FAMILY : IR_HOLDS_FAMILY;
    for (uint32_t i = 0; i < arguments.parameter_count; i++)
        add_ownership(unit, function, (IrOwnership){kind, arguments.family, attribute_parameter(attribute, i)});
}

static void read_deallocator(Unit *unit, IrFunction *function, CXCursor attribute) {
    const Node *expression = attribute_arguments(attribute).expression;
    CXCursor deallocator =
        expression ? clang_getCursorReferenced(node_cursor(unit->clang, expression)) : clang_getNullCursor();
    if (cursor_is_function(deallocator))
        add_ownership(
            unit, function,
            (IrOwnership){IR_RETURNS_FOR, function_of(unit, deallocator)->ir.name, attribute_parameter(attribute, 0)});
}

void read_function_attributes(Unit *unit, Function *function, CXCursor declaration) {
    Cursors attributes = cursor_attributes(unit, declaration);
    for (CXCursor *attribute = attributes.items; attribute < attributes.items + attributes.count; attribute++) {
        switch (attribute_kind(*attribute)) {
        case ATTRIBUTE_NoReturn:
        case ATTRIBUTE_C11NoReturn:
        case ATTRIBUTE_CXX11NoReturn:
        case ATTRIBUTE_AnalyzerNoReturn:
            function->ir.flags |= IR_FUNCTION_NORETURN;
            break;
        case ATTRIBUTE_Pure:
        case ATTRIBUTE_Const:
            function->ir.flags |= IR_FUNCTION_PURE;
            break;
        case ATTRIBUTE_Ownership:
            read_ownership(unit, &function->ir, *attribute);
            break;
        case ATTRIBUTE_Restrict:
            read_deallocator(unit, &function->ir, *attribute);
            break;
        default:
            break;
        }
    }
}
