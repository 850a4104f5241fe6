#include "support/image.h"
#include "ir/format.h"
#include "support/unit.h"

static Blob sample_image(void) {
    static const IrInstruction instructions[] = {{.opcode = IR_DELETE, .type = 7}, {.opcode = IR_NEW, .amount = 8}};
    static const uint32_t live[] = {1, 2, 3};
    static const IrSlot slots[] = {{.name = "buffer"}, {.name = NULL}};
    static const IrBody body = {.instructions = instructions,
                                .instruction_count = 2,
                                .live = live,
                                .live_count = 3,
                                .slots = slots,
                                .slot_count = 2};
    static const IrFunction functions[] = {{.key = 1, .name = "free"}, {.key = 2, .name = "buffer", .body = &body}};
    g_autoptr(Arena) arena = arena_new();
    return image_write(&ir_unit_layout,
                       &(IrUnit){.arena = arena, .functions = functions, .function_count = 2, .pointer_size = 8});
}

static void a_unit_survives_the_round_trip(void) {
    g_auto(Blob) blob = sample_image();
    const IrUnit *unit = image_open(&ir_unit_layout, blob);
    REQUIRE(unit && unit->function_count == 2 && unit->functions[1].body);
    CU_ASSERT(!unit->arena && !unit->types && !unit->functions[0].body && unit->pointer_size == 8);
    ASSERT_TEXT(unit->functions[0].name, "free");
    const IrBody *body = unit->functions[1].body;
    CU_ASSERT(body->instructions[0].type == 7 && body->instructions[1].amount == 8 && body->live[2] == 3);
    CU_ASSERT(body->slots[0].name == unit->functions[1].name && !body->slots[1].name);
}

static void a_count_or_a_string_beyond_the_end_is_refused(void) {
    g_auto(Blob) long_array = sample_image();
    ((IrUnit *)long_array.data)->function_count = 1000;
    CU_ASSERT_PTR_NULL(image_open(&ir_unit_layout, long_array));

    g_auto(Blob) far_string = sample_image();
    ((IrFunction *)(far_string.data + sizeof(IrUnit)))->name = GSIZE_TO_POINTER(far_string.size);
    CU_ASSERT_PTR_NULL(image_open(&ir_unit_layout, far_string));
}

static void every_truncation_is_refused(void) {
    g_auto(Blob) whole = sample_image();
    for (size_t size = 0; size < whole.size; size++) {
        g_auto(Blob) part = {g_memdup2(whole.data, size), size};
        CU_ASSERT_PTR_NULL(image_open(&ir_unit_layout, part));
    }
}

UNIT_TESTS(TEST(a_unit_survives_the_round_trip), TEST(a_count_or_a_string_beyond_the_end_is_refused),
           TEST(every_truncation_is_refused));
