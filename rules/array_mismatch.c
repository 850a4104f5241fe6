/* Memory from new[] is released with delete, or memory from new with delete[]. */
#include "rules/rule.h"

const Rule rule_array_mismatch = {
    .id = "array-mismatch",
    .summary = "Memory from `new[]` is released with `delete`, or memory from `new` with `delete[]`.",
    .description = "`new[]` pairs with `delete[]`, and `new` with `delete`. The pointer's type does not say which one "
                   "made it, so the compiler cannot check this. A `std::unique_ptr<T>` or `std::shared_ptr<T>` uses "
                   "`delete`; for an array it must be given `T[]`.",
    .at_run_time = "If the elements have a destructor, `new[]` stores their count in front of them. `delete` then "
                   "destroys one element and releases an address inside the block, and `delete[]` on a single object "
                   "reads a count that is not there. Common allocators survive the mismatch for simpler types.",
    .wrong_example = "#include <string>\n"
                     "\n"
                     "struct Table {\n"
                     "    Table() : rows(new std::string[8]) {}\n"
                     "    ~Table() { delete rows; }\n"
                     "    std::string *rows;\n"
                     "};\n"
                     "\n"
                     "int main() { Table table; }\n",
    .right_example = "#include <string>\n"
                     "\n"
                     "struct Table {\n"
                     "    Table() : rows(new std::string[8]) {}\n"
                     "    ~Table() { delete[] rows; }\n"
                     "    std::string *rows;\n"
                     "};\n"
                     "\n"
                     "int main() { Table table; }\n",
    .limits = "A member that holds both forms is accepted when a flag or tag guards its releases.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"MEM51-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
};
