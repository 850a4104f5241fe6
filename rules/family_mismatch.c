/* Memory from one allocator family is released through another. */
#include "rules/wording.h"

static bool is_broken_by(const Encounter *encounter) {
    const Object *object = encounter_object(encounter);
    const Release *release = encounter->release;
    /* A class operator on one side and a global one on the other is the clearer account. */
    bool bypasses_class =
        (release_has(release, RELEASE_GLOBAL_SCOPE) && object && object->allocator && object->allocator->ir->owner) ||
        (release_has(release, RELEASE_IN_OPERATOR) && object_has(object, OBJECT_GLOBAL_SCOPE) &&
         !object_has(object, OBJECT_PLACED));
    return !bypasses_class && encounter_crosses_families(encounter);
}

static void name_repair(const Fault *fault, Wording *wording, const char *right) {
    const Release *release = fault->release;
    const Storage *storage = fault->pointee->storage;
    const Object *object = fault->pointee->object;
    if (!right || release->unwrapper ||
        release_has(release, RELEASE_BY_OWNER | RELEASE_REALLOCATES | RELEASE_IN_OPERATOR) ||
        object_has(object, OBJECT_PLACED) || fault->pointee->offset != 0 || storage->family->release_takes_more ||
        (storage->flags & STORAGE_ALIGNED_FORM))
        return;
    /* A delete needs the allocated type, and a function must not drop a destructor call. */
    if (object ? release->argument_type != object->type
               : release->type && type_has(release->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR))
        return;
    wording->repair =
        (Repair){.kind = REPAIR_RELEASE, .text = right, .needs_cast = release_has(release, RELEASE_OF_CONST)};
    wording->repair_site = release->site;
}

static void describe(const Fault *fault, Wording *wording) {
    const Release *release = fault->release;
    const Storage *storage = fault->pointee->storage;
    const Object *object = fault->pointee->object;
    const char *allocator = wording_allocator(fault->pointee), *right = wording_right_release(fault->pointee);
    wording->message = SAY("%s from %s is %s with %s", wording_noun(storage), allocator,
                           release_has(release, RELEASE_REALLOCATES) ? "reallocated" : "released",
                           wording_releaser(wording->arena, release));
    bool is_standard = (storage->family == &family_new || storage->family == &family_new_array ||
                        strcmp(storage->family->name, "malloc") == 0) &&
                       (release->family == &family_new || release->family == &family_new_array ||
                        strcmp(release->family->name, "malloc") == 0);
    bool skips_destructor =
        object && !release->type && type_destructor_matters(object->type) && !object_has(object, OBJECT_PLACED);
    bool runs_destructor = !object && release->type && type_has(release->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR);
    if (storage->founder || release->unwrapper) {
        wording->consequence = "The two disagree about a header in front of the block, so a wrong address is released, "
                               "which corrupts the heap.";
    } else if (skips_destructor) {
        wording->consequence =
            SAY("The destructor of %s does not run, and the block goes to an allocator that did not make it.",
                object->type->ir->name);
    } else if (runs_destructor) {
        wording->consequence =
            SAY("The destructor of %s runs on memory where none was constructed.", release->type->ir->name);
    } else if (is_standard) {
        wording->severity = SEVERITY_WARNING;
        wording->consequence =
            "This is undefined behaviour. It survives only while new and malloc happen to share one heap.";
    } else {
        wording->consequence =
            "The block goes to an allocator that did not make it, which can corrupt the heap or leave a resource open.";
    }
    wording->remedy = right ? SAY("Release it with %s, or change the allocation to match.", right)
                            : SAY("Release it with the function that pairs with %s.", allocator);
    wording_set_release_step(wording, release);
    name_repair(fault, wording, right);
}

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
    .is_broken_by = is_broken_by,
    .describe = describe,
};
