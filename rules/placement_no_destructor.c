/* An object built by placement new loses its storage before its destructor has run. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const Object *object = fault->pointee->object;
    const char *type = object->type->ir->name;
    wording->consequence = SAY("The destructor of %s never runs, so what it would release or finish is lost.", type);
    wording->remedy = "Call the destructor, or std::destroy_at, first.";
    if (fault->cause == CAUSE_OVER_LIVE_OBJECT) {
        wording->message = SAY("%s is constructed over a live one that was not destroyed", type);
        wording->end_step = "the earlier object is overwritten";
        return;
    }
    if (fault->cause == CAUSE_OWNER_ENDS) {
        wording->message = SAY("%s is constructed in place, and its owner's destructor does not destroy it", type);
        wording->remedy = "Call its destructor in the owner's.";
        wording->end_step = "the owner ends with no destructor call";
        return;
    }
    const char *ending = fault->cause == CAUSE_RELEASED ? "is released"
                         : fault->cause == CAUSE_REUSED ? "is reused"
                                                        : "goes out of scope";
    wording->message = SAY("%s is constructed in place, and its storage %s with no destructor call", type, ending);
    wording->end_step = fault->release
                            ? SAY("the storage is released with %s", wording_releaser(wording->arena, fault->release))
                            : SAY("the storage %s", ending);
    /* The pointer's name is known only in the function that placed the object. */
    bool is_local = fault->end && fault->entry && fault->end->function == object->site->function && !fault->calls &&
                    !fault->earlier_calls;
    if (is_local && !object_has(object, OBJECT_ARRAY) && fault->cause != CAUSE_REUSED &&
        fault->pointee->offset_kind == OFFSET_EXACT) {
        wording->repair = (Repair){.kind = REPAIR_DESTRUCTOR_CALL, .text = type};
        wording->repair_site = fault->end;
    }
}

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
    .describe = describe,
};
