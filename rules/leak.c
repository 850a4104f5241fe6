/* The last pointer to a block is lost before the block is released. */
#include "rules/rule.h"

const Rule rule_leak = {
    .id = "leak",
    .summary = "The last pointer to a block is lost before the block is released.",
    .description =
        "A block can be released only while something points to it. It is lost when the last pointer is overwritten, "
        "goes out of scope or dies with its owner, most often on an early return or when `realloc` fails.",
    .at_run_time = "The program grows each time it takes that path. A lost handle also keeps its file or process.",
    .wrong_example = "static int sum(int count) {\n"
                     "    int *values = new int[count]();\n"
                     "    if (count < 2)\n"
                     "        return 0;\n"
                     "    int total = values[0] + values[1];\n"
                     "    delete[] values;\n"
                     "    return total;\n"
                     "}\n"
                     "\n"
                     "int main(int argc, char **) { return sum(argc); }\n",
    .right_example = "static int sum(int count) {\n"
                     "    if (count < 2)\n"
                     "        return 0;\n"
                     "    int *values = new int[count]();\n"
                     "    int total = values[0] + values[1];\n"
                     "    delete[] values;\n"
                     "    return total;\n"
                     "}\n"
                     "\n"
                     "int main(int argc, char **) { return sum(argc); }\n",
    .limits = "Reported only when the loss is certain. A pointer that reaches unknown code or a global may be kept "
              "there, and so is never reported.",
    .cwe = (const char *const[]){"401", NULL},
    .cert = (const char *const[]){"MEM31-C", NULL},
    .usual_severity = SEVERITY_WARNING,
};
