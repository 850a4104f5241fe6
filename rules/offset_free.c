/* A pointer that is not the start of its block is released. */
#include "rules/wording.h"

/* An array expression hands out the address after the element count, which only delete[] steps back over. */
static bool skips_count(const Encounter *encounter) {
    const Object *object = encounter->pointee->storage->object;
    return object && object->cookie > 0 && !encounter->release->type && encounter->pointee->offset == 0 &&
           encounter->pointee->offset_kind == OFFSET_EXACT;
}

static bool is_broken_by(const Encounter *encounter) {
    const Storage *storage = encounter->pointee->storage;
    const Family *family = encounter->release->family;
    if (storage->kind != STORAGE_HEAP || !family || family->allows_partial_release ||
        storage->family == &family_untraced)
        return false;
    /* The header of a class or tagged operator new is for an operator delete to step over. */
    const Object *object = encounter_object(encounter);
    int64_t offset = encounter_offset(encounter);
    return (offset != 0 && !(object && object->allocator && offset == storage->header_size)) || skips_count(encounter);
}

static void describe(const Fault *fault, Wording *wording) {
    const Encounter encounter = encounter_of(fault);
    int64_t offset = skips_count(&encounter) ? fault->pointee->storage->object->cookie : encounter_offset(&encounter);
    wording->message = SAY("a pointer %s%" G_GINT64_FORMAT " byte%s %s memory from %s is released with %s",
                           fault->pointee->offset_kind == OFFSET_EXACT ? "" : "at least ", ABS(offset),
                           ABS(offset) == 1 ? "" : "s", offset < 0 ? "before" : "into",
                           wording_allocator(fault->pointee), wording_releaser(wording->arena, fault->release));
    wording->consequence = "The allocator gets an address that it never returned, and aborts or corrupts the heap.";
    wording->remedy = "Keep the pointer that the allocation returned, and release that one.";
    wording_set_release_step(wording, fault->release);
}

const Rule rule_offset_free = {
    .id = "offset-free",
    .summary = "A pointer that is not the start of its block is released.",
    .description =
        "A release takes exactly the address that the allocation returned. A pointer that has been advanced, or that "
        "points to a later element or member, is not that address. Keep the original pointer and release it instead.",
    .at_run_time = "The allocator takes the block's own contents for its bookkeeping. It aborts or corrupts the heap.",
    .wrong_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "int main() {\n"
                     "    char *option = strdup(\"--help\");\n"
                     "    char *name = option + 2;\n"
                     "    std::free(name);\n"
                     "}\n",
    .right_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "int main() {\n"
                     "    char *option = strdup(\"--help\");\n"
                     "    char *name = option + 2;\n"
                     "    std::free(option);\n"
                     "}\n",
    .limits = "An offset that may be zero on every path is accepted. A function that returns a fixed offset into its "
              "own block counts as an allocator of its own.",
    .cwe = (const char *const[]){"761", NULL},
    .cert = (const char *const[]){"MEM34-C", NULL},
    .usual_severity = SEVERITY_ERROR,
    .is_broken_by = is_broken_by,
    .describe = describe,
};
