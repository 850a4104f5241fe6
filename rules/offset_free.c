/* A pointer that is not the start of its block is released. */
#include "rules/rule.h"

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
};
