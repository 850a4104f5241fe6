/* A block is released twice. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const Storage *storage = fault->pointee->storage;
    wording->message = SAY("%s is released twice", storage ? wording_storage(wording->arena, storage) : "a block");
    wording->consequence = "The second release aborts, or corrupts the heap, or takes the block from its next owner.";
    wording->remedy = "Give the block one owner, and set the pointer to null when it is released.";
    wording->earlier_step =
        SAY("%s %s", release_has(fault->earlier_release, RELEASE_BY_OWNER) ? "released by" : "released with",
            fault->earlier_release->name);
    wording->end_step = SAY("released again %s %s", release_has(fault->release, RELEASE_BY_OWNER) ? "by" : "with",
                            fault->release->name);
}

const Rule rule_double_free = {
    .id = "double-free",
    .summary = "A block is released twice.",
    .description =
        "A block has one owner, which releases it once. The usual causes of a second release are a pointer that is not "
        "cleared, a class whose implicit copy shares the pointer, and two smart pointers made from one raw pointer.",
    .at_run_time = "The allocator aborts, or puts the block on its free list twice and later gives it to two users.",
    .wrong_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Buffer {\n"
                     "    void *bytes;\n"
                     "};\n"
                     "\n"
                     "static void clear(Buffer *buffer) {\n"
                     "    std::free(buffer->bytes);\n"
                     "}\n"
                     "\n"
                     "int main() {\n"
                     "    Buffer buffer = {std::malloc(64)};\n"
                     "    clear(&buffer);\n"
                     "    clear(&buffer);\n"
                     "}\n",
    .right_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Buffer {\n"
                     "    void *bytes;\n"
                     "};\n"
                     "\n"
                     "static void clear(Buffer *buffer) {\n"
                     "    std::free(buffer->bytes);\n"
                     "    buffer->bytes = nullptr;\n"
                     "}\n"
                     "\n"
                     "int main() {\n"
                     "    Buffer buffer = {std::malloc(64)};\n"
                     "    clear(&buffer);\n"
                     "    clear(&buffer);\n"
                     "}\n",
    .limits = "Both releases must lie on one path through one call tree. Reference counts are accepted, and other uses "
              "of a released block are not checked.",
    .cwe = (const char *const[]){"415", NULL},
    .cert = (const char *const[]){"MEM30-C", "MEM51-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
    .describe = describe,
};
