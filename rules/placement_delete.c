/* A delete expression releases an object that was placed in storage it does not own. */
#include "rules/rule.h"

const Rule rule_placement_delete = {
    .id = "placement-delete",
    .summary = "A delete expression releases an object that was placed in storage it does not own.",
    .description =
        "Placement new builds an object in storage that was obtained elsewhere. A delete expression destroys the "
        "object and then hands that storage to `operator delete`, which is right only if it came from the matching "
        "`operator new`. Call the destructor, and release the storage the way it was obtained.",
    .at_run_time = "The allocator receives a stack address, a part of a pool or another family's block. It aborts, or "
                   "corrupts the heap and fails later.",
    .wrong_example = "#include <new>\n"
                     "\n"
                     "struct Point {\n"
                     "    int x, y;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Point) unsigned char storage[sizeof(Point)];\n"
                     "    Point *point = new (storage) Point{1, 2};\n"
                     "    delete point;\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "\n"
                     "struct Point {\n"
                     "    int x, y;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Point) unsigned char storage[sizeof(Point)];\n"
                     "    Point *point = new (storage) Point{1, 2};\n"
                     "    point->~Point();\n"
                     "}\n",
    .limits = "`::operator new` followed by placement new and `delete` of the same size is accepted, and so is a class "
              "whose own `operator delete` fits the storage or does nothing.",
    .cwe = (const char *const[]){"590", "762", NULL},
    .cert = (const char *const[]){"MEM51-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
};
