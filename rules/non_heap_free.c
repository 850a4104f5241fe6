/* Stack, static or literal memory is released as if it were a heap block. */
#include "rules/rule.h"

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
};
