/* An object built by placement new loses its storage before its destructor has run. */
#include "rules/rule.h"

const Rule rule_placement_no_destructor = {
    .id = "placement-no-destructor",
    .summary = "An object built by placement new loses its storage before its destructor has run.",
    .description = "Nothing destroys an object that placement new or `std::construct_at` built. The program must call "
                   "its destructor before the storage is released, reused or goes out of scope, and before it builds "
                   "another object over it.",
    .at_run_time =
        "Whatever the object owns is never given back: its memory leaks, its files stay open and its locks stay held.",
    .wrong_example = "#include <new>\n"
                     "#include <string>\n"
                     "\n"
                     "struct Session {\n"
                     "    std::string user;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Session) unsigned char storage[sizeof(Session)];\n"
                     "    Session *session = new (storage) Session;\n"
                     "    session->user.assign(100, 'x');\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "#include <string>\n"
                     "\n"
                     "struct Session {\n"
                     "    std::string user;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Session) unsigned char storage[sizeof(Session)];\n"
                     "    Session *session = new (storage) Session;\n"
                     "    session->user.assign(100, 'x');\n"
                     "    session->~Session();\n"
                     "}\n",
    .limits =
        "Accepted are destructors that do nothing, arenas that drop all their objects at once, and immortal objects in "
        "static storage. A destructor call in a loop, or at an unknown index, counts for every element.",
    .cwe = (const char *const[]){"459", NULL},
    .cert = (const char *const[]){"MEM53-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
};
