/* Prints the IR. Keys appear as the names of what they stand for, where the unit holds it. */
#include "ir/dump.h"

#include "ir/shape.h"

#include <inttypes.h>

typedef struct {
    GString *text;
    const IrUnit *unit;
    GHashTable *names; /* IrKey * to name */
    const IrBody *body;
} Printer;

/* Indexed by enumerator, or by the number of the flag's bit. */
static const char *const opcodes[] = {"move", "binary", "offset", "field",  "base",    "load",      "store", "zero",
                                      "copy", "call",   "new",    "delete", "destroy", "scope_end", "escape"};
static const char *const operators[] = {"add",   "subtract",  "multiply", "divide",     "remainder",
                                        "and",   "or",        "xor",      "shift_left", "shift_right",
                                        "equal", "not_equal", "less",     "less_equal"};
static const char *const copies[] = {"copy_bytes", "copy_construct", "move_construct", "copy_assign", "move_assign"};
static const char *const exits[] = {"halt", "jump", "branch", "return", "throw", "catch", "resume"};
static const char *const ownerships[] = {"returns_for", "returns", "takes", "holds"};
static const char *const instruction_flags[] = {
    "in_macro", "array",    "form_unknown",   "global_scope",    "aligned",  "nothrow", "in_place",  "unpaired",
    "virtual",  "indirect", "result_address", "initializes_new", "explicit", "in_try",  "hand_over", "by_owner"};
static const char *const type_flags[] = {
    "incomplete", "union",     "polymorphic", "abstract", "virtual_destructor", "nontrivial_destructor",
    "library",    "character", "flag",        "unsigned", "reference",          "rvalue_reference",
    "pattern",    "closure"};
static const char *const function_flags[] = {"method",   "constructor", "destructor", "virtual",   "const",
                                             "noreturn", "noexcept",    "inline",     "variadic",  "internal",
                                             "system",   "pattern",     "public",     "synthetic", "pure"};
static const char *const global_flags[] = {"defined", "const", "volatile", "system", "local"};

#define PRINT(printer, ...) g_string_append_printf((printer)->text, __VA_ARGS__)
#define PRINT_FLAGS(printer, flags, names) print_flags((printer), (flags), (names), G_N_ELEMENTS(names))

static void print_flags(const Printer *printer, uint32_t flags, const char *const *names, size_t count) {
    for (size_t bit = 0; bit < count; bit++)
        if (flags & (1U << bit))
            PRINT(printer, " +%s", names[bit]);
}

static void add_name(GHashTable *names, const IrKey *key, const char *name) {
    g_hash_table_insert(names, (void *)key, (void *)name);
}

static GHashTable *collect_names(const IrUnit *unit) {
    GHashTable *names = g_hash_table_new(g_int64_hash, g_int64_equal);
    if (!unit)
        return names;
    for (const IrType *type = unit->types; type < unit->types + unit->type_count; type++) {
        add_name(names, &type->key, type->name);
        for (uint32_t i = 0; i < type->field_count; i++)
            add_name(names, &type->fields[i].key, type->fields[i].name);
    }
    for (uint32_t i = 0; i < unit->function_count; i++)
        add_name(names, &unit->functions[i].key, unit->functions[i].name);
    for (uint32_t i = 0; i < unit->global_count; i++)
        add_name(names, &unit->globals[i].key, unit->globals[i].name);
    return names;
}

/* Prints nothing for key 0. */
static void print_key(const Printer *printer, const char *before, IrKey key, const char *after) {
    const char *name = g_hash_table_lookup(printer->names, &key);
    if (name)
        PRINT(printer, "%s%s%s", before, name, after);
    else if (key)
        PRINT(printer, "%s#%016" PRIx64 "%s", before, key, after);
}

static void end_line(const Printer *printer, IrRange range) {
    if (range.line)
        PRINT(printer, "  ; %u:%u", range.line, range.column);
    PRINT(printer, "\n");
}

static void end_heading(const Printer *printer, IrRange range) {
    if (range.line)
        PRINT(printer, "  ; %s:%u:%u", printer->unit->files[range.file].path, range.line, range.column);
    PRINT(printer, "\n");
}

static void print_operand(const Printer *printer, const char *before, IrOperand operand) {
    PRINT(printer, "%s", before);
    switch (operand.kind) {
    case IR_UNKNOWN:
        PRINT(printer, "?");
        break;
    case IR_REGISTER:
        PRINT(printer, "r%" PRId64, operand.value);
        break;
    case IR_CONSTANT:
        PRINT(printer, "%" PRId64, operand.value);
        break;
    case IR_SLOT: {
        const char *name = printer->body->slots[operand.value].name;
        PRINT(printer, "&%s.%" PRId64, name ? name : "", operand.value);
        break;
    }
    case IR_GLOBAL:
    case IR_FUNCTION:
        print_key(printer, "@", (IrKey)operand.value, "");
        break;
    case IR_STRING:
        PRINT(printer, "string(%u)", (unsigned)(uint16_t)operand.value);
        break;
    }
}

static const char *instruction_name(const IrInstruction *instruction) {
    if (instruction->opcode == IR_BINARY)
        return operators[instruction->variant];
    return instruction->opcode == IR_COPY ? copies[instruction->variant] : opcodes[instruction->opcode];
}

static void print_instruction(const Printer *printer, const IrInstruction *instruction) {
    PRINT(printer, "    ");
    if (instruction->result != IR_NONE)
        PRINT(printer, "r%u = ", instruction->result);
    PRINT(printer, "%s", instruction_name(instruction));
    print_key(printer, " ", instruction->symbol, "");
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        print_operand(printer, i ? ", " : " ", printer->body->operands[instruction->first_operand + i]);
    print_key(printer, " <", instruction->type, ">");
    if (instruction->amount)
        PRINT(printer, " amount %" PRId64, instruction->amount);
    PRINT_FLAGS(printer, instruction->flags, instruction_flags);
    if (instruction->unwind != IR_NONE)
        PRINT(printer, " unwind b%u", instruction->unwind);
    end_line(printer, instruction->range);
}

static void print_block(const Printer *printer, uint32_t number) {
    const IrBlock *block = &printer->body->blocks[number];
    PRINT(printer, "  b%u:", number);
    for (uint32_t i = 0; i < block->live_count; i++)
        PRINT(printer, "%s r%u", i ? "" : "  ; live", printer->body->live[block->first_live + i]);
    PRINT(printer, "\n");
    for (uint32_t i = 0; i < block->instruction_count; i++)
        print_instruction(printer, &printer->body->instructions[block->first_instruction + i]);
    PRINT(printer, "    %s", exits[block->exit]);
    if (block->exit == IR_BRANCH || block->operand.kind != IR_UNKNOWN)
        print_operand(printer, " ", block->operand);
    print_key(printer, " <", block->type, ">");
    for (uint32_t i = 0; i < ir_next_count(block); i++)
        PRINT(printer, " b%u", block->next[i]);
    end_line(printer, block->range);
}

static void print_body(Printer printer, const IrBody *body) {
    printer.body = body;
    for (uint32_t i = 0; i < body->slot_count; i++) {
        print_operand(&printer, "  slot ", (IrOperand){IR_SLOT, i});
        print_key(&printer, " <", body->slots[i].type, ">");
        PRINT(&printer, " align %" PRId64, body->slots[i].alignment);
        end_line(&printer, body->slots[i].range);
    }
    for (uint32_t b = 0; b < body->block_count; b++)
        print_block(&printer, b);
}

static void print_record(const Printer *printer, const IrType *type) {
    PRINT(printer, "type %s size %" PRId64 " align %" PRId64, type->name, type->size, type->alignment);
    PRINT_FLAGS(printer, type->flags, type_flags);
    end_heading(printer, type->range);
    if (type->template_name)
        PRINT(printer, "  template %s\n", type->template_name);
    for (uint32_t i = 0; i < type->argument_count; i++)
        print_key(printer, "  argument ", type->arguments[i], "\n");
    for (const IrBase *base = type->bases; base < type->bases + type->base_count; base++) {
        print_key(printer, "  base ", base->type, "");
        PRINT(printer, " at %" PRId64 "%s\n", base->offset, base->is_virtual ? " +virtual" : "");
    }
    for (const IrField *field = type->fields; field < type->fields + type->field_count; field++) {
        PRINT(printer, "  field %s", field->name);
        print_key(printer, " <", field->type, ">");
        PRINT(printer, " at %" PRId64 " align %" PRId64 "\n", field->offset, field->alignment);
    }
    print_key(printer, "  destructor ", type->destructor, "\n");
    print_key(printer, "  copy_constructor ", type->copy_constructor, "\n");
    print_key(printer, "  move_constructor ", type->move_constructor, "\n");
    print_key(printer, "  copy_assignment ", type->copy_assignment, "\n");
    print_key(printer, "  move_assignment ", type->move_assignment, "\n");
    print_key(printer, "  operator_delete ", type->operator_delete, "\n");
    print_key(printer, "  operator_delete_array ", type->operator_delete_array, "\n");
    for (uint32_t i = 0; i < type->method_count; i++)
        print_key(printer, "  method ", type->methods[i], "\n");
}

static void print_global(const Printer *printer, const IrGlobal *global) {
    PRINT(printer, "global %s", global->name);
    print_key(printer, " <", global->type, ">");
    PRINT(printer, " align %" PRId64, global->alignment);
    PRINT_FLAGS(printer, global->flags, global_flags);
    print_key(printer, " from ", global->initializer, "");
    end_heading(printer, global->range);
}

static void print_function(const Printer *printer, const IrFunction *function) {
    PRINT(printer, "function %s(", function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        PRINT(printer, "%s%s", i ? ", " : "", function->parameters[i].points_to_const ? "const " : "");
        print_key(printer, "", function->parameters[i].type, "");
    }
    PRINT(printer, ")");
    print_key(printer, " <", function->result, ">");
    PRINT_FLAGS(printer, function->flags, function_flags);
    end_heading(printer, function->range);
    for (uint32_t i = 0; i < function->override_count; i++)
        print_key(printer, "  overrides ", function->overrides[i], "\n");
    for (const IrOwnership *o = function->ownership; o < function->ownership + function->ownership_count; o++)
        PRINT(printer, "  %s %s %u\n", ownerships[o->kind], o->name, o->parameter);
    if (function->body)
        print_body(*printer, function->body);
}

static bool is_users(const IrUnit *unit, IrRange range) {
    return range.line && !unit->files[range.file].is_system;
}

void ir_dump_unit(GString *text, const IrUnit *unit) {
    g_autoptr(GHashTable) names = collect_names(unit);
    Printer printer = {text, unit, names, NULL};
    for (const IrType *type = unit->types; type < unit->types + unit->type_count; type++)
        if (type->kind == IR_TYPE_RECORD && is_users(unit, type->range))
            print_record(&printer, type);
    for (const IrGlobal *global = unit->globals; global < unit->globals + unit->global_count; global++)
        if (is_users(unit, global->range))
            print_global(&printer, global);
    for (const IrFunction *function = unit->functions; function < unit->functions + unit->function_count; function++)
        if (function->body || is_users(unit, function->range))
            print_function(&printer, function);
}

void ir_dump_body(GString *text, const IrUnit *unit, const IrBody *body) {
    g_autoptr(GHashTable) names = collect_names(unit);
    print_body((Printer){text, unit, names, NULL}, body);
}
