/* An object is deleted through a pointer of the wrong type. */
#include "rules/rule.h"

const Rule rule_type_mismatch = {
    .id = "type-mismatch",
    .summary = "An object is deleted through a pointer of the wrong type.",
    .description = "A delete expression must be given the object's own type, or a base with a virtual destructor. That "
                   "excludes other bases, `void *`, unrelated types, and a type that is incomplete there if it has a "
                   "destructor. `delete[]` allows no base at all.",
    .at_run_time = "The object's own destructor is skipped, so what it owns is leaked, and the allocator is told a "
                   "wrong size. A base that does not stand first passes an address inside the block.",
    .wrong_example = "#include <string>\n"
                     "\n"
                     "struct Shape {\n"
                     "    ~Shape() {}\n"
                     "};\n"
                     "\n"
                     "struct Label : Shape {\n"
                     "    std::string text;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Shape *shape = new Label;\n"
                     "    delete shape;\n"
                     "}\n",
    .right_example = "#include <string>\n"
                     "\n"
                     "struct Shape {\n"
                     "    virtual ~Shape() {}\n"
                     "};\n"
                     "\n"
                     "struct Label : Shape {\n"
                     "    std::string text;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Shape *shape = new Label;\n"
                     "    delete shape;\n"
                     "}\n",
    .limits = "The allocation must be known to reach the delete: a missing virtual destructor alone is not reported.",
    .cwe = (const char *const[]){"758", "1079", NULL},
    .cert = (const char *const[]){"OOP52-CPP", "EXP51-CPP", "EXP57-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
};
