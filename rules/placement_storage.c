/* Placement new is given storage that is too small or not aligned for the object. */
#include "rules/rule.h"

const Rule rule_placement_storage = {
    .id = "placement-storage",
    .summary = "Placement new is given storage that is too small or not aligned for the object.",
    .description = "Placement new checks nothing. The storage must hold the whole object, with the element count that "
                   "an array form may put in front, and must be aligned for its type. An array of `char` is aligned to "
                   "one byte unless it is declared with `alignas`.",
    .at_run_time = "An object that does not fit overwrites its neighbours. A misaligned one traps on some processors, "
                   "and under vector instructions on x86.",
    .wrong_example = "#include <new>\n"
                     "\n"
                     "struct Sample {\n"
                     "    double time, value;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Sample) unsigned char storage[sizeof(Sample *)];\n"
                     "    new (storage) Sample{0.0, 1.0};\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "\n"
                     "struct Sample {\n"
                     "    double time, value;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Sample) unsigned char storage[sizeof(Sample)];\n"
                     "    new (storage) Sample{0.0, 1.0};\n"
                     "}\n",
    .limits = "The size, offset and alignment must be known; those computed at run time are accepted.",
    .cwe = (const char *const[]){"787", NULL},
    .cert = (const char *const[]){"MEM54-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
};
