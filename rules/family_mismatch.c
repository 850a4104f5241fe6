/* Memory from one allocator family is released through another. */
#include "rules/rule.h"

const Rule rule_family_mismatch = {
    .id = "family-mismatch",
    .summary = "Memory from one allocator family is released through another.",
    .description = "Each allocator has its own release: `free` for `malloc` and `strdup`, `delete` for `new`, `pclose` "
                   "for `popen`, `sqlite3_free` for `sqlite3_mprintf`. A block may go only to a release of the family "
                   "that made it, also when a wrapper or a smart pointer does the releasing.",
    .at_run_time = "`free` runs no destructor, and `delete` runs one for an object that was never built. Where both "
                   "families draw on one heap the rest goes unnoticed, until a replaced allocator or another platform "
                   "makes it corrupt the heap.",
    .wrong_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "struct User {\n"
                     "    explicit User(const char *text) : name(strdup(text)) {}\n"
                     "    ~User() { delete[] name; }\n"
                     "    char *name;\n"
                     "};\n"
                     "\n"
                     "int main() { User user(\"ada\"); }\n",
    .right_example = "#include <cstdlib>\n"
                     "#include <cstring>\n"
                     "\n"
                     "struct User {\n"
                     "    explicit User(const char *text) : name(strdup(text)) {}\n"
                     "    ~User() { std::free(name); }\n"
                     "    char *name;\n"
                     "};\n"
                     "\n"
                     "int main() { User user(\"ada\"); }\n",
    .limits =
        "An allocator that has no visible body, no attribute and no entry in the family table is unknown, and so never "
        "reported. Families that are documented as interchangeable, such as GLib's and `malloc`, are accepted.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"MEM51-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
};
