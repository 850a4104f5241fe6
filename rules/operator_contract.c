/* A replacement operator new or operator delete breaks the standard's contract. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const char *name = fault->function->ir->name;
    if (fault->cause == CAUSE_INLINE) {
        wording->severity = SEVERITY_WARNING;
        wording->message = SAY("the replacement %s is declared inline", name);
        wording->consequence =
            "Files that do not see it use the library's operator, so blocks cross between two allocators.";
        wording->remedy = "Define it once, in a source file, without inline.";
        wording->end_step = "declared inline";
        return;
    }
    wording->message =
        fault->cause == CAUSE_RETURNS_NULL
            ? SAY("%s can return null, but is not noexcept", name)
            : SAY("%s returns the result of %s unchecked, but is not noexcept", name, fault->pointee->storage->name);
    wording->severity = fault->cause == CAUSE_RETURNS_NULL ? SEVERITY_ERROR : SEVERITY_WARNING;
    wording->consequence =
        "New expressions do not test the result of a throwing operator, so the constructor runs on a null pointer.";
    wording->remedy = "Throw std::bad_alloc when there is no memory, or declare the operator noexcept.";
    wording->declaration_step = SAY("%s promises a block or an exception", name);
    wording->end_step = fault->cause == CAUSE_RETURNS_NULL ? "returns null" : "returns null if the allocation failed";
}

const Rule rule_operator_contract = {
    .id = "operator-contract",
    .summary = "A replacement `operator new` or `operator delete` breaks the standard's contract.",
    .description = "An `operator new` that is not `noexcept` must return a block or throw, never null. A replacement "
                   "for one of the global operators must not be declared `inline`.",
    .at_run_time =
        "The compiler leaves out the null test after a throwing `operator new`, so the constructor runs on a null "
        "pointer. An `inline` replacement serves only some files, and their blocks reach the other allocator.",
    .wrong_example = "#include <cstdlib>\n"
                     "#include <new>\n"
                     "\n"
                     "struct Packet {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        void *block = std::malloc(size);\n"
                     "        if (!block)\n"
                     "            return nullptr;\n"
                     "        return block;\n"
                     "    }\n"
                     "    static void operator delete(void *block) { std::free(block); }\n"
                     "    int length = 0;\n"
                     "};\n"
                     "\n"
                     "int main() { delete new Packet; }\n",
    .right_example = "#include <cstdlib>\n"
                     "#include <new>\n"
                     "\n"
                     "struct Packet {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        void *block = std::malloc(size);\n"
                     "        if (!block)\n"
                     "            throw std::bad_alloc();\n"
                     "        return block;\n"
                     "    }\n"
                     "    static void operator delete(void *block) { std::free(block); }\n"
                     "    int length = 0;\n"
                     "};\n"
                     "\n"
                     "int main() { delete new Packet; }\n",
    .limits = "The rest of the contract, such as alignment and the `new_handler` loop, is not checked.",
    .cwe = (const char *const[]){"758", NULL},
    .cert = (const char *const[]){"MEM55-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
    .describe = describe,
};
