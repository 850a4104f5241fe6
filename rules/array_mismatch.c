/* Memory from new[] is released with delete, or memory from new with delete[]. */
#include "rules/wording.h"

static bool is_array(const Encounter *encounter) {
    const Object *object = encounter_object(encounter);
    bool is_expression = release_has(encounter->release, RELEASE_EXPRESSION);
    return is_expression && object && !object_has(object, OBJECT_PLACED)
               ? object_has(object, OBJECT_ARRAY)
               : encounter->pointee->storage->family == &family_new_array;
}

static bool is_broken_by(const Encounter *encounter) {
    const Release *release = encounter->release;
    const Object *object = encounter_object(encounter);
    const Family *family = encounter->pointee->storage->family;
    if (encounter->pointee->storage->kind != STORAGE_HEAP || release_has(release, RELEASE_FORM_UNKNOWN) ||
        object_has(object, OBJECT_FORM_UNKNOWN))
        return false;
    /* No form of release suits one element of an array. */
    if (family == &family_new_array && encounter_offset(encounter) > encounter->pointee->storage->header_size &&
        !(object && object->allocator))
        return false;
    if (release_has(release, RELEASE_EXPRESSION) && object && !object_has(object, OBJECT_PLACED))
        return is_array(encounter) != release_has(release, RELEASE_ARRAY);
    return (family == &family_new && release->family == &family_new_array) ||
           (family == &family_new_array && release->family == &family_new);
}

static void describe(const Fault *fault, Wording *wording) {
    const Encounter encounter = encounter_of(fault);
    const Object *object = encounter_object(&encounter);
    const Release *release = fault->release;
    bool was_array = is_array(&encounter), is_expression = release_has(release, RELEASE_EXPRESSION);
    const char *right = wording_right_release(fault->pointee);
    const char *type = object ? object->type->ir->name : "T";
    wording->message = SAY("memory from %s is released with %s",
                           object ? (was_array ? "new[]" : "new") : wording_allocator(fault->pointee),
                           wording_releaser(wording->arena, release));
    bool has_count = object && (was_array ? object->cookie > 0 || type_has(object->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR)
                                          : is_expression && type_has(release->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR));
    if (has_count && was_array)
        wording->consequence = SAY("Only the first %s is destroyed, and the address that is released lies past the "
                                   "element count at the start of the block, which corrupts the heap.",
                                   type);
    else if (has_count)
        wording->consequence = SAY("An element count is read from before the block, that many %s destructors run, and "
                                   "a wrong address is released.",
                                   type);
    else
        wording->consequence =
            "This is undefined behaviour. Common allocators survive it; sized, replaced and checking ones do not.";
    wording->severity = has_count ? SEVERITY_ERROR : SEVERITY_WARNING;
    wording_set_release_step(wording, release);
    wording->repair_site = release->site;
    if (release_has(release, RELEASE_BY_OWNER)) {
        wording->remedy = was_array ? SAY("Give the owner the array type, %s[].", type)
                                    : SAY("Give the owner the type %s, not an array of it.", type);
        wording->repair = (Repair){.kind = was_array ? REPAIR_OWNER_ARRAY : REPAIR_NONE, .text = type};
    } else {
        wording->remedy = SAY("Release it with %s.", right ? right : was_array ? "delete[]" : "delete");
        bool names_its_type = is_expression && object &&
                              (type_same(object->type, release->type) ||
                               (!was_array && type_has(release->type, IR_TYPE_VIRTUAL_DESTRUCTOR)));
        wording->repair =
            (Repair){.kind = names_its_type ? REPAIR_RELEASE : REPAIR_NONE, .text = was_array ? "delete[]" : "delete"};
    }
}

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
    .is_broken_by = is_broken_by,
    .describe = describe,
};
