/* A block goes to a different form of operator delete than its operator new requires. */
#include "rules/wording.h"

typedef enum { FITS, GLOBAL_DELETE, GLOBAL_NEW, ALIGNMENT, SIZE } Mismatch;

static bool differ_in_alignment(const Encounter *encounter) {
    const Storage *storage = encounter->pointee->storage;
    const Release *release = encounter->release;
    const Object *object = encounter_object(encounter);
    bool was_aligned = storage->flags & STORAGE_ALIGNED_FORM, is_aligned = release_has(release, RELEASE_ALIGNED_FORM);
    /* The form then follows a type that the expression does not name, or a language version that is not recorded. */
    if (release->type && object && !type_same(release->type, object->type))
        return false;
    if (release->type && (type_is_vague(release->type) || (release_has(release, RELEASE_BY_OWNER) && !was_aligned)))
        return false;
    return was_aligned != is_aligned ||
           (was_aligned && storage->alignment && release->alignment && storage->alignment != release->alignment);
}

static Mismatch find_mismatch(const Encounter *encounter) {
    const Pointee *pointee = encounter->pointee;
    const Release *release = encounter->release;
    const Object *object = encounter_object(encounter);
    if (pointee->storage->kind != STORAGE_HEAP)
        return FITS;
    if (object && !object_has(object, OBJECT_PLACED)) {
        bool is_by_class = object->allocator && object->allocator->ir->owner;
        bool has_class_delete = object_has(object, OBJECT_ARRAY) ? object->type->ir->operator_delete_array
                                                                 : object->type->ir->operator_delete;
        if (is_by_class && release_has(release, RELEASE_GLOBAL_SCOPE) &&
            (has_class_delete || encounter_crosses_families(encounter)))
            return GLOBAL_DELETE;
        if (object_has(object, OBJECT_GLOBAL_SCOPE) && !object->allocator && release->deallocator)
            return GLOBAL_NEW;
    }
    if (!release->family || release->family != pointee->storage->family ||
        (release->family != &family_new && release->family != &family_new_array))
        return FITS;
    if (differ_in_alignment(encounter))
        return ALIGNMENT;
    return release->size && pointee->size && (pointee->size != release->size || pointee->has_extra_bytes) &&
                   pointee->offset == 0
               ? SIZE
               : FITS;
}

static bool is_broken_by(const Encounter *encounter) {
    return find_mismatch(encounter) != FITS;
}

static void describe(const Fault *fault, Wording *wording) {
    const Encounter encounter = encounter_of(fault);
    const Pointee *pointee = fault->pointee;
    const char *releaser = wording_releaser(wording->arena, fault->release);
    wording_set_release_step(wording, fault->release);
    switch (find_mismatch(&encounter)) {
    case GLOBAL_DELETE:
        wording->message =
            SAY("memory from %s is released with the global operator delete", wording_allocator(pointee));
        wording->consequence =
            "The class's own operator delete is bypassed, and the global one gets a block that it may not have made.";
        wording->remedy = "Drop the :: from the delete expression.";
        break;
    case GLOBAL_NEW:
        wording->message =
            SAY("memory from the global operator new is released with %s", fault->release->deallocator->ir->name);
        wording->consequence = "The class's operator delete gets a block that its operator new did not make.";
        wording->remedy = "Write :: on both the new and the delete expression, or on neither.";
        break;
    case ALIGNMENT:
        wording->severity = SEVERITY_WARNING;
        wording->message =
            SAY("memory from %s operator new is released with %s, %s",
                (pointee->storage->flags & STORAGE_ALIGNED_FORM) ? "an aligned" : "an unaligned", releaser,
                release_has(fault->release, RELEASE_ALIGNED_FORM) ? "which names another alignment"
                                                                  : "which names no alignment");
        wording->consequence = "This is undefined behaviour. It corrupts the heap wherever the aligned forms have an "
                               "allocator of their own, as on Windows.";
        wording->remedy = "Pass the same std::align_val_t to both operators.";
        break;
    default:
        wording->severity = SEVERITY_WARNING;
        wording->message =
            SAY("a block of %s%" G_GINT64_FORMAT " bytes is released with %s as one of %" G_GINT64_FORMAT,
                pointee->has_extra_bytes ? "more than " : "", pointee->size, releaser, fault->release->size);
        wording->consequence =
            "This is undefined behaviour. Allocators that trust the size put the block in a wrong size class.";
        wording->remedy = "Pass the size that was allocated, or use the unsized operator delete.";
        break;
    }
}

const Rule rule_operator_mismatch = {
    .id = "operator-mismatch",
    .summary = "A block goes to a different form of `operator delete` than its `operator new` requires.",
    .description =
        "The forms of `operator new` and `operator delete` come in pairs: a class's own with its own, global with "
        "global, aligned with aligned. A sized `operator delete` must also be told the size that was allocated.",
    .at_run_time = "The block returns to the wrong pool or size class, or a pool never learns that it is free. "
                   "Allocators that trust the size or alignment corrupt their heap.",
    .wrong_example = "#include <new>\n"
                     "\n"
                     "int main() {\n"
                     "    void *block = ::operator new(256, std::align_val_t(64));\n"
                     "    ::operator delete(block);\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "\n"
                     "int main() {\n"
                     "    void *block = ::operator new(256, std::align_val_t(64));\n"
                     "    ::operator delete(block, std::align_val_t(64));\n"
                     "}\n",
    .limits = "Sizes are compared only when both are known. An unsized `operator delete` fits a block of any size.",
    .cwe = (const char *const[]){"762", NULL},
    .cert = (const char *const[]){"MEM51-CPP", NULL},
    .usual_severity = SEVERITY_WARNING,
    .is_broken_by = is_broken_by,
    .describe = describe,
};
