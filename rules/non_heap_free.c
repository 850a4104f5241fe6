/* Stack, static or literal memory is released as if it were a heap block. */
#include "rules/wording.h"

static bool is_broken_by(const Encounter *encounter) {
    /* A class's own operator delete is judged by what it does, and unmapping part of the program is legal. */
    const Family *family = encounter->release->family;
    const Type *declared = encounter->pointee->storage->type, *named = encounter->release->type;
    bool has_own_operator = declared && named && type_has(named, IR_TYPE_VIRTUAL_DESTRUCTOR) &&
                            declared->ir->operator_delete && !encounter->release->deallocator;
    return encounter->pointee->storage->kind != STORAGE_HEAP && family && !family->allows_partial_release &&
           !has_own_operator;
}

static void describe(const Fault *fault, Wording *wording) {
    wording->message = SAY("%s is %s with %s", wording_storage(wording->arena, fault->pointee->storage),
                           release_has(fault->release, RELEASE_REALLOCATES) ? "reallocated" : "released",
                           wording_releaser(wording->arena, fault->release));
    wording->consequence = "The allocator gets an address that it never returned, and aborts or corrupts the heap.";
    wording->remedy = "Do not release it, or pass a copy on the heap.";
    wording_set_release_step(wording, fault->release);
}

const Rule rule_non_heap_free = {
    .id = "non-heap-free",
    .summary = "Stack, static or literal memory is released as if it were a heap block.",
    .description = "`free`, `realloc`, `delete` and their relatives take only what an allocator returned. A local "
                   "variable, a global, a string literal or memory from `alloca` has no block to give back. The usual "
                   "cause is a pointer that holds a default value on one path and an allocation on another.",
    .at_run_time = "The allocator reads its bookkeeping from whatever precedes the object. It aborts, or later hands "
                   "out memory that is still in use.",
    .wrong_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "static void forget(char *name) { std::free(name); }\n"
                     "\n"
                     "int main() {\n"
                     "    char name[] = \"default\";\n"
                     "    forget(name);\n"
                     "}\n",
    .right_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "static void forget(char *name) { std::free(name); }\n"
                     "\n"
                     "int main() {\n"
                     "    char *name = strdup(\"default\");\n"
                     "    forget(name);\n"
                     "}\n",
    .limits =
        "A release that is guarded by an ownership flag, or by a comparison with the fallback buffer, is accepted.",
    .cwe = (const char *const[]){"590", NULL},
    .cert = (const char *const[]){"MEM34-C", NULL},
    .usual_severity = SEVERITY_ERROR,
    .is_broken_by = is_broken_by,
    .describe = describe,
};
