#include "engine/cells/outside.h"

/* The cell of a class's objects in the users' hands; 0 for a type that is no pointer to a class. */
static CellId cell_of(Cells *cells, GHashTable *by_name, const Type *pointer) {
    const Type *record = type_element(pointer);
    if (!type_is(pointer, IR_TYPE_POINTER) || type_has(pointer, IR_TYPE_REFERENCE) ||
        !type_is(record, IR_TYPE_RECORD) || type_has(record, IR_TYPE_LIBRARY))
        return 0;
    const char *name = type_plain_name(record);
    if (!g_hash_table_contains(by_name, name))
        g_hash_table_insert(by_name, (gpointer)name, GUINT_TO_POINTER(cells_add(cells, 1)));
    return GPOINTER_TO_UINT(g_hash_table_lookup(by_name, name));
}

void outside_connect(Cells *cells) {
    const Program *program = cells->program;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint f = 0; f < program->definitions->len; f++) {
        Function *function = program->definitions->pdata[f];
        const IrFunction *ir = function->ir;
        if (!function->first_cell || (ir->flags & (IR_FUNCTION_PATTERN | IR_FUNCTION_SYSTEM)))
            continue;
        cells_edge(cells, (Edge){.from = cells_result(cells, function),
                                 .to = cell_of(cells, by_name, program_type(program, ir->result)),
                                 .flags = FLOW_OUTSIDE});
        for (uint32_t i = 0; i < ir->parameter_count; i++) {
            const Type *type = program_type(program, ir->parameters[i].type);
            CellId input = cells_input(cells, function, i);
            cells_edge(cells, (Edge){.from = cells_at(cells, input)->contents,
                                     .to = cell_of(cells, by_name, type_element(type)),
                                     .flags = FLOW_OUTSIDE});
            if (!function->is_called)
                cells_edge(cells, (Edge){.from = cell_of(cells, by_name, type), .to = input, .flags = FLOW_OUTSIDE});
        }
    }
}
