/* An operator new lacks the operator delete that would release its blocks. */
#include "rules/wording.h"

static bool is_broken_by(const Encounter *encounter) {
    const Object *object = encounter_object(encounter);
    const Release *release = encounter->release;
    return object && object->allocator && object->allocator->ir->owner && !object_has(object, OBJECT_PLACED) &&
           release_has(release, RELEASE_EXPRESSION) && !release_has(release, RELEASE_GLOBAL_SCOPE) &&
           !(object_has(object, OBJECT_ARRAY) ? object->type->ir->operator_delete_array
                                              : object->type->ir->operator_delete) &&
           object_has(object, OBJECT_ARRAY) == release_has(release, RELEASE_ARRAY) &&
           encounter_crosses_families(encounter);
}

static void describe(const Fault *fault, Wording *wording) {
    const Object *object = fault->pointee ? fault->pointee->object : NULL;
    const char *name = object ? object->allocator->ir->name : fault->function->ir->name;
    wording->message = SAY("%s has no matching operator delete", name);
    wording->declaration_step = SAY("%s is defined here", name);
    if (fault->cause == CAUSE_CONSTRUCTOR_THROWS && object) {
        wording->severity = SEVERITY_WARNING;
        wording->consequence =
            SAY("When the constructor of %s throws, nothing releases the block.", object->type->ir->name);
        wording->remedy = "Add an operator delete with the same extra parameters.";
        wording->end_step = "the constructor can throw";
        return;
    }
    wording->severity = SEVERITY_ERROR;
    wording->consequence =
        "Delete expressions call the library's operator delete, which gets a block that it did not make.";
    wording->remedy = "Define the matching operator delete beside it.";
    if (fault->release)
        wording_set_release_step(wording, fault->release);
}

const Rule rule_operator_pair = {
    .id = "operator-pair",
    .summary = "An `operator new` lacks the `operator delete` that would release its blocks.",
    .description = "A class's own `operator new` needs an `operator delete` to match, or delete expressions give its "
                   "blocks to the global one. A placement form needs one with the same extra parameters, which the new "
                   "expression calls if the constructor throws.",
    .at_run_time = "Blocks from one allocator reach another, or the block is leaked whenever the constructor throws.",
    .wrong_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Message {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        if (void *block = std::malloc(size))\n"
                     "            return block;\n"
                     "        std::abort();\n"
                     "    }\n"
                     "    int id;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Message *message = new Message;\n"
                     "    delete message;\n"
                     "}\n",
    .right_example = "#include <cstdlib>\n"
                     "\n"
                     "struct Message {\n"
                     "    static void *operator new(std::size_t size) {\n"
                     "        if (void *block = std::malloc(size))\n"
                     "            return block;\n"
                     "        std::abort();\n"
                     "    }\n"
                     "    static void operator delete(void *block) { std::free(block); }\n"
                     "    int id;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Message *message = new Message;\n"
                     "    delete message;\n"
                     "}\n",
    .limits = "Reported only where a new or delete expression would call the missing operator. A form that returns its "
              "argument needs no partner.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"DCL54-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
    .is_broken_by = is_broken_by,
    .describe = describe,
};
