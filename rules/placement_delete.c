/* A delete expression releases an object that was placed in storage it does not own. */
#include "rules/wording.h"

/* `::operator new`, then placement new, then `delete`, is what a new expression does, if the sizes agree. */
static bool is_as_from_new(const Encounter *encounter, const Object *object) {
    const Pointee *pointee = encounter->pointee;
    const Release *release = encounter->release;
    if (pointee->storage->family != release->family || encounter_offset(encounter) != 0)
        return false;
    if (release_has(release, RELEASE_ARRAY))
        return !type_has(object->type, IR_TYPE_NONTRIVIAL_DESTRUCTOR) &&
               (object_has(object, OBJECT_ARRAY) || !type_is(object->type, IR_TYPE_RECORD) ||
                type_is_vague(object->type));
    return pointee->size == 0 || object->type->ir->size == 0 ||
           (pointee->size == object->type->ir->size && !pointee->has_extra_bytes);
}

static bool is_broken_by(const Encounter *encounter) {
    const Object *object = encounter_object(encounter);
    const Release *release = encounter->release;
    const Storage *storage = encounter->pointee->storage;
    if (!object || !release->type || !release->family)
        return false;
    if (!object_has(object, OBJECT_PLACED))
        return object_has(object, OBJECT_IN_ARENA) && !object->allocator->ir->owner &&
               encounter_crosses_families(encounter);
    if (type_is_vague(release->type) || (type_has(release->type, IR_TYPE_VIRTUAL_DESTRUCTOR) &&
                                         object->type->ir->operator_delete && !release->deallocator))
        return false;
    if (storage->kind != STORAGE_HEAP)
        return true;
    if (storage->family == &family_untraced || encounter->pointee->offset_kind == OFFSET_UNKNOWN)
        return false;
    return release_has(release, RELEASE_IN_OPERATOR) ? encounter_crosses_families(encounter)
                                                     : !is_as_from_new(encounter, object);
}

static void describe(const Fault *fault, Wording *wording) {
    const Pointee *pointee = fault->pointee;
    const Storage *storage = pointee->storage;
    const char *type = pointee->object->type->ir->name;
    const char *right =
        storage->kind == STORAGE_HEAP && storage->family != &family_untraced ? wording_right_release(pointee) : NULL;
    wording->message = SAY("%s was placed in %s, and is released with %s", type,
                           wording_storage(wording->arena, storage), wording_releaser(wording->arena, fault->release));
    if (storage->kind != STORAGE_HEAP || storage->family == &family_untraced || pointee->offset != 0) {
        wording->consequence = "An address that no allocator returned is released, which crashes or corrupts the heap.";
    } else {
        wording->severity = SEVERITY_WARNING;
        wording->consequence = SAY("This is undefined behaviour. The storage is released as one %s from new, which is "
                                   "not how it was obtained.",
                                   type);
    }
    wording->remedy = right ? SAY("Call the destructor, then release the storage with %s.", right)
                            : "Call the destructor instead, and leave the storage to its owner.";
    wording_set_release_step(wording, fault->release);
}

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
    .is_broken_by = is_broken_by,
    .describe = describe,
};
