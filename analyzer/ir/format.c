/* Every pointer in ir.h must be listed here. */
#include "ir/format.h"

static const Layout file_layout = LAYOUT(IrFile, TEXT_LINK(IrFile, path));
static const Layout base_layout = FLAT_LAYOUT(IrBase);
static const Layout field_layout = LAYOUT(IrField, TEXT_LINK(IrField, name));
static const Layout block_layout = FLAT_LAYOUT(IrBlock);
static const Layout instruction_layout = FLAT_LAYOUT(IrInstruction);
static const Layout operand_layout = FLAT_LAYOUT(IrOperand);
static const Layout slot_layout = LAYOUT(IrSlot, TEXT_LINK(IrSlot, name));
static const Layout parameter_layout = FLAT_LAYOUT(IrParameter);
static const Layout ownership_layout = LAYOUT(IrOwnership, TEXT_LINK(IrOwnership, name));
static const Layout global_layout = LAYOUT(IrGlobal, TEXT_LINK(IrGlobal, name));

// clang-format off
static const Layout type_layout = LAYOUT(IrType,
    TEXT_LINK(IrType, name),
    TEXT_LINK(IrType, template_name),
    ARRAY_LINK(IrType, arguments, argument_count, u64_layout),
    ARRAY_LINK(IrType, bases, base_count, base_layout),
    ARRAY_LINK(IrType, fields, field_count, field_layout),
    ARRAY_LINK(IrType, methods, method_count, u64_layout));

static const Layout body_layout = LAYOUT(IrBody,
    ARRAY_LINK(IrBody, blocks, block_count, block_layout),
    ARRAY_LINK(IrBody, instructions, instruction_count, instruction_layout),
    ARRAY_LINK(IrBody, operands, operand_count, operand_layout),
    ARRAY_LINK(IrBody, live, live_count, u32_layout),
    ARRAY_LINK(IrBody, slots, slot_count, slot_layout));

static const Layout function_layout = LAYOUT(IrFunction,
    TEXT_LINK(IrFunction, name),
    TEXT_LINK(IrFunction, linkage_name),
    ARRAY_LINK(IrFunction, parameters, parameter_count, parameter_layout),
    ARRAY_LINK(IrFunction, overrides, override_count, u64_layout),
    ARRAY_LINK(IrFunction, ownership, ownership_count, ownership_layout),
    OPTIONAL_LINK(IrFunction, body, body_layout));

const Layout ir_unit_layout = LAYOUT(IrUnit,
    DROPPED_LINK(IrUnit, arena),
    ARRAY_LINK(IrUnit, files, file_count, file_layout),
    ARRAY_LINK(IrUnit, types, type_count, type_layout),
    ARRAY_LINK(IrUnit, functions, function_count, function_layout),
    ARRAY_LINK(IrUnit, globals, global_count, global_layout));
// clang-format on
