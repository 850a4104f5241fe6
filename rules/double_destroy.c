/* An object's destructor runs twice. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const char *type = fault->type->ir->name;
    const char *again = fault->cause == CAUSE_SCOPE_ENDS ? "at the end of its scope or owner"
                        : fault->cause == CAUSE_RELEASED ? "by delete"
                                                         : "by hand";
    wording->message = SAY("%s is destroyed, then destroyed again %s", type, again);
    wording->consequence = SAY("The destructor of %s runs twice, and releases what it owns twice.", type);
    wording->remedy = "Remove the explicit destructor call, or construct a new object there before the second one.";
    wording->earlier_step = "destroyed here";
    wording->end_step = SAY("destroyed again %s", again);
}

const Rule rule_double_destroy = {
    .id = "double-destroy",
    .summary = "An object's destructor runs twice.",
    .description = "An explicit destructor call ends an object's life, but does not cancel the call that `delete`, the "
                   "end of its scope or its owner's destructor will make. Unless a new object is built there first, "
                   "the second call destroys a dead object.",
    .at_run_time = "Everything that the destructor releases is released again, which usually ends in a double free.",
    .wrong_example = "#include <string>\n"
                     "\n"
                     "struct Session {\n"
                     "    std::string user;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Session *session = new Session;\n"
                     "    session->~Session();\n"
                     "    delete session;\n"
                     "}\n",
    .right_example = "#include <string>\n"
                     "\n"
                     "struct Session {\n"
                     "    std::string user;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Session *session = new Session;\n"
                     "    delete session;\n"
                     "}\n",
    .limits = "Both calls must lie on one path through one call tree. A destructor that does nothing is accepted.",
    .cwe = (const char *const[]){"675", NULL},
    .cert = (const char *const[]){"EXP54-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
    .describe = describe,
};
