/* The last pointer to a block is lost before the block is released. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const char *right = wording_right_release(fault->pointee);
    const char *block = SAY("%s from %s", wording_noun(fault->pointee->storage), wording_allocator(fault->pointee));
    wording->consequence = "The last pointer to the block is lost, so nothing can release it any more.";
    wording->remedy = right ? SAY("Release it with %s on every path, or give it to an owner.", right)
                            : "Release it on every path, or give it to an owner.";
    wording->end_step =
        fault->cause == CAUSE_EXCEPTION ? "an exception leaves with no pointer to it" : "returns with no pointer to it";
    wording->message =
        SAY("%s is %s", block,
            fault->cause == CAUSE_EXCEPTION ? "lost when an exception is thrown" : "lost without being released");
    if (fault->cause == CAUSE_FAILED_REALLOCATION) {
        wording->message = SAY("%s is lost when its reallocation fails", block);
        wording->remedy = "Keep the old pointer until the reallocation has succeeded.";
        wording->earlier_step = "the reallocation fails, and keeps the old block";
    }
}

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
    .describe = describe,
};
