/* A block goes to a different form of operator delete than its operator new requires. */
#include "rules/rule.h"

const Rule rule_operator_mismatch = {
    .id = "operator-mismatch",
    .summary = "A block goes to a different form of `operator delete` than its `operator new` requires.",
    .description =
        "The forms of `operator new` and `operator delete` come in pairs: a class's own with its own, global with "
        "global, aligned with aligned. A sized `operator delete` must also be told the size that was allocated.",
    .at_run_time = "The block returns to the wrong pool or size class, or a pool never learns that it is free. "
                   "Allocators that trust the size or alignment corrupt their heap.",
    .wrong_example = "#include <new>\n"
                     "\n"
                     "int main() {\n"
                     "    void *block = ::operator new(256, std::align_val_t(64));\n"
                     "    ::operator delete(block);\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "\n"
                     "int main() {\n"
                     "    void *block = ::operator new(256, std::align_val_t(64));\n"
                     "    ::operator delete(block, std::align_val_t(64));\n"
                     "}\n",
    .limits = "Sizes are compared only when both are known. An unsized `operator delete` fits a block of any size.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"MEM51-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
};
