/* Placement new is given storage that is too small or not aligned for the object. */
#include "rules/wording.h"

static void describe(const Fault *fault, Wording *wording) {
    const Pointee *pointee = fault->pointee;
    const Object *object = pointee->object;
    const IrType *type = object->type->ir;
    const char *storage = wording_storage(wording->arena, pointee->storage);
    wording->end_step = SAY("%s is constructed in it", type->name);
    if (fault->cause == CAUSE_TOO_SMALL) {
        int64_t room = MAX(pointee->size - pointee->offset, 0);
        wording->severity = SEVERITY_ERROR;
        wording->message =
            SAY("%s%s needs %" G_GINT64_FORMAT " bytes%s, but %s has %" G_GINT64_FORMAT "%s",
                object_has(object, OBJECT_ARRAY) ? "an array of " : "", type->name,
                type->size * object->count + object->cookie, object->cookie ? " with its element count" : "", storage,
                room, pointee->offset ? " left" : "");
        wording->consequence = "Construction writes past the end of the storage.";
        wording->remedy = object->cookie ? "Construct the elements one by one, which needs no element count."
                                         : SAY("Size the storage with sizeof(%s).", type->name);
        return;
    }
    wording->severity = SEVERITY_WARNING;
    wording->message = SAY("%s needs %" G_GINT64_FORMAT "-byte alignment, which its place in %s does not guarantee",
                           type->name, type->alignment, storage);
    wording->consequence = "This is undefined behaviour. Misaligned access is slow, or faults on vector instructions "
                           "and on some processors.";
    wording->remedy = pointee->storage->type
                          ? SAY("Declare the storage alignas(%s), and keep offsets a multiple of that.", type->name)
                          : "Allocate the storage with that alignment, and keep offsets a multiple of it.";
    if (pointee->storage->type && pointee->offset % type->alignment == 0) {
        wording->repair = (Repair){.kind = REPAIR_ALIGNAS, .text = type->name};
        wording->repair_site = pointee->storage->site;
    }
}

const Rule rule_placement_storage = {
    .id = "placement-storage",
    .summary = "Placement new is given storage that is too small or not aligned for the object.",
    .description = "Placement new checks nothing. The storage must hold the whole object, with the element count that "
                   "an array form may put in front, and must be aligned for its type. An array of `char` is aligned to "
                   "one byte unless it is declared with `alignas`.",
    .at_run_time = "An object that does not fit overwrites its neighbours. A misaligned one traps on some processors, "
                   "and under vector instructions on x86.",
    .wrong_example = "#include <new>\n"
                     "\n"
                     "struct Sample {\n"
                     "    double time, value;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Sample) unsigned char storage[sizeof(Sample *)];\n"
                     "    new (storage) Sample{0.0, 1.0};\n"
                     "}\n",
    .right_example = "#include <new>\n"
                     "\n"
                     "struct Sample {\n"
                     "    double time, value;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    alignas(Sample) unsigned char storage[sizeof(Sample)];\n"
                     "    new (storage) Sample{0.0, 1.0};\n"
                     "}\n",
    .limits = "The size, offset and alignment must be known; those computed at run time are accepted.",
    .cwe = (const char *const[]){"787", NULL},
    .cert = (const char *const[]){"MEM54-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
    .describe = describe,
};
