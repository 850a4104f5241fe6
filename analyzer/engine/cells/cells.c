#include "engine/cells/cells.h"

Cells *cells_new(Program *program) {
    Arena *arena = program->arena;
    Cells *cells = ARENA_NEW(arena, Cells, 1);
    *cells = (Cells){
        .program = program,
        .pages = program_new_array(program),
        .named = g_hash_table_new(NULL, NULL),
        .seed_set = interner_new(arena, offsetof(Seed, tags), sizeof(Seed)),
        .edge_set = interner_new(arena, offsetof(Edge, travels), sizeof(Edge)),
        .sink_set = interner_new(arena, offsetof(Sink, calls), sizeof(Sink)),
        .address_set = interner_new(arena, sizeof(Address), sizeof(Address)),
        .call_set = interner_new(arena, offsetof(IndirectCall, site), sizeof(IndirectCall)),
        .placement_set = interner_new(arena, sizeof(Placement), sizeof(Placement)),
        .tag_sets = interner_new(arena, sizeof(Tags), sizeof(Tags)),
        .seeds = program_new_array(program),
        .edges = program_new_array(program),
        .sinks = program_new_array(program),
        .calls = program_new_array(program),
        .placements = program_new_array(program),
        .addresses = program_new_array(program),
    };
    cells_add(cells, 1);
    return cells;
}

void cells_free(Cells *cells) {

    g_hash_table_unref(cells->named);
}

CellId cells_add(Cells *cells, uint32_t count) {
    CellId first = cells->count;
    cells->count += count;
    while (cells->pages->len * CELLS_PER_PAGE < cells->count)
        g_ptr_array_add(cells->pages, ARENA_NEW(cells->program->arena, Cell, CELLS_PER_PAGE));
    return first;
}

static CellId add_named(Cells *cells, IrKey key, Cell cell) {
    CellId id = cells_add(cells, 1);
    *cells_at(cells, id) = cell;
    g_hash_table_insert(cells->named, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(id));
    return id;
}

static CellId find_named(const Cells *cells, IrKey key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(cells->named, GSIZE_TO_POINTER(key)));
}

CellId cells_field(Cells *cells, IrKey record, IrKey field) {
    CellId id = find_named(cells, field);
    if (id)
        return id;
    Type *owner = program_type(cells->program, record);
    const IrField *ir = type_field(owner, field);
    if (ir && owner->twin) {
        id = cells_field(cells, owner->twin->ir->key, owner->twin->ir->fields[ir - owner->ir->fields].key);
        g_hash_table_insert(cells->named, GSIZE_TO_POINTER(field), GUINT_TO_POINTER(id));
        return id;
    }
    Type *type = program_type(cells->program, ir ? ir->type : 0);
    return add_named(cells, field,
                     (Cell){.kind = CELL_FIELD,
                            .name = ir && ir->name && ir->name[0] ? arena_printf(cells->program->arena, "%s::%s",
                                                                                 type_plain_name(owner), ir->name)
                                                                  : NULL,
                            .field = ir,
                            .owner = owner,
                            .type = type});
}

CellId cells_global(Cells *cells, const Global *global) {
    CellId id = find_named(cells, global->ir->key);
    if (id)
        return id;
    Type *type = program_type(cells->program, global->ir->type);
    return add_named(cells, global->ir->key, (Cell){.kind = CELL_GLOBAL, .name = global->ir->name, .type = type});
}

CellId cells_contents(Cells *cells, CellId pointers) {
    if (pointers && !cells_at(cells, pointers)->contents) {
        CellId contents = cells_add(cells, 1);
        cells_at(cells, contents)->kind = CELL_CONTENTS;
        cells_at(cells, pointers)->contents = contents;
    }
    return cells_at(cells, pointers)->contents;
}

CellId cells_result(Cells *cells, Function *function) {
    if (!function->first_cell)
        function->first_cell = cells_add(cells, 1 + function_input_count(function));
    return function->first_cell;
}

CellId cells_input(Cells *cells, Function *function, uint32_t index) {
    return index < function_input_count(function) ? cells_result(cells, function) + 1 + index : 0;
}

/* Interns a fact and, if it is new, fills in the rest and lists it. */
static void *add_fact(Interner *set, GPtrArray *list, const void *fact, size_t size, bool *is_new) {
    void *kept = interner_intern(set, fact, is_new);
    if (*is_new)
        g_ptr_array_add(list, memcpy(kept, fact, size));
    return kept;
}

Seed *cells_seed(Cells *cells, Seed seed) {
    bool is_new = false;
    cells_at(cells, seed.cell)->is_filled = true;
    return add_fact(cells->seed_set, cells->seeds, &seed, sizeof seed, &is_new);
}

void cells_edge(Cells *cells, Edge edge) {
    if (!edge.from || !edge.to || edge.from == edge.to)
        return;
    bool is_new = false;
    cells_at(cells, edge.from)->is_read = true;
    cells_at(cells, edge.to)->is_filled = true;
    add_fact(cells->edge_set, cells->edges, &edge, sizeof edge, &is_new);
}

void cells_sink(Cells *cells, Sink sink) {
    bool is_new = false;
    for (uint64_t i = 0; sink.required && i < sink.required->count; i++)
        cells_at(cells, sink.required->tags[i].cell)->is_tested = true;
    cells_at(cells, sink.cell)->is_read = true;
    add_fact(cells->sink_set, cells->sinks, &sink, sizeof sink, &is_new);
}

void cells_address(Cells *cells, Address address) {
    bool is_new = false;
    cells_at(cells, address.place)->is_read = true;
    add_fact(cells->address_set, cells->addresses, &address, sizeof address, &is_new);
}

const IndirectCall *cells_indirect_call(Cells *cells, IndirectCall call) {
    bool is_new = false;
    cells_at(cells, call.callee_home)->is_tested = true;
    IndirectCall *kept = add_fact(cells->call_set, cells->calls, &call, sizeof call, &is_new);
    if (is_new)
        kept->first = cells_add(cells, 1 + call.instruction->operand_count);
    return kept;
}

void cells_placement(Cells *cells, Placement placement) {
    bool is_new = false;
    add_fact(cells->placement_set, cells->placements, &placement, sizeof placement, &is_new);
}

const Tags *cells_tags(Cells *cells, const Tags *tags) {
    return tags->count ? interner_intern(cells->tag_sets, tags, NULL) : NULL;
}
