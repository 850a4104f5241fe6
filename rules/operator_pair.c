/* An operator new lacks the operator delete that would release its blocks. */
#include "rules/rule.h"

const Rule rule_operator_pair = {
    .id = "operator-pair",
    .summary = "An `operator new` lacks the `operator delete` that would release its blocks.",
    .description = "A class's own `operator new` needs an `operator delete` to match, or delete expressions give its "
                   "blocks to the global one. A placement form needs one with the same extra parameters, which the new "
                   "expression calls if the constructor throws.",
    .at_run_time = "Blocks from one allocator reach another, or the block is leaked whenever the constructor throws.",
    .wrong_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Message {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        if (void *block = std::malloc(size))\n"
                     "            return block;\n"
                     "        std::abort();\n"
                     "    }\n"
                     "    int id;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Message *message = new Message;\n"
                     "    delete message;\n"
                     "}\n",
    .right_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Message {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        if (void *block = std::malloc(size))\n"
                     "            return block;\n"
                     "        std::abort();\n"
                     "    }\n"
                     "    static void operator delete(void *block) { std::free(block); }\n"
                     "    int id;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Message *message = new Message;\n"
                     "    delete message;\n"
                     "}\n",
    .limits = "Reported only where a new or delete expression would call the missing operator. A form that returns its "
              "argument needs no partner.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"DCL54-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
};
