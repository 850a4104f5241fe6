/* An object is deleted through a pointer of the wrong type. */
#include "rules/wording.h"

typedef enum { FITS, THROUGH_VOID, INCOMPLETE, THROUGH_BASE, ARRAY_THROUGH_BASE, UNRELATED } Mismatch;

static Mismatch find_mismatch(const Encounter *encounter) {
    const Release *release = encounter->release;
    const Object *object = encounter_object(encounter);
    if (!object || !release_has(release, RELEASE_EXPRESSION) || release_has(release, RELEASE_DESTROYING) ||
        type_is_vague(object->type) || type_is_vague(release->type))
        return FITS;
    Type *made = type_innermost(object->type), *named = type_innermost(release->type);
    if (type_is(named, IR_TYPE_VOID))
        return THROUGH_VOID;
    if (type_has(named, IR_TYPE_INCOMPLETE))
        return type_has(made, IR_TYPE_NONTRIVIAL_DESTRUCTOR) || made->ir->operator_delete ? INCOMPLETE : FITS;
    if (type_same(made, named))
        return FITS;
    bool is_derived = type_derives_from(made, named, NULL);
    if (is_derived && release_has(release, RELEASE_ARRAY))
        return ARRAY_THROUGH_BASE;
    /* The library's classes list no bases, and a virtual destructor looks after the rest. */
    if (type_has(named, IR_TYPE_VIRTUAL_DESTRUCTOR) && (is_derived || type_has(made, IR_TYPE_POLYMORPHIC)))
        return FITS;
    if (is_derived)
        return THROUGH_BASE;
    if (encounter->pointee->offset != encounter->pointee->storage->header_size ||
        encounter->pointee->offset_kind != OFFSET_EXACT)
        return FITS;
    /* Scalars of one size, such as char and unsigned char, differ in nothing that a release depends on. */
    return !type_is(made, IR_TYPE_RECORD) && !type_is(named, IR_TYPE_RECORD) && made->ir->size == named->ir->size
               ? FITS
               : UNRELATED;
}

static bool is_broken_by(const Encounter *encounter) {
    return find_mismatch(encounter) != FITS;
}

static void describe(const Fault *fault, Wording *wording) {
    const Encounter encounter = encounter_of(fault);
    Type *made = encounter_object(&encounter)->type, *named = fault->release->type;
    const char *own = made->ir->name, *other = named->ir->name;
    Mismatch mismatch = find_mismatch(&encounter);
    bool is_harmful = type_destructor_matters(made) || type_destructor_matters(named) || fault->pointee->offset != 0;
    wording->message = SAY("%s is deleted as the unrelated type %s", own, other);
    wording->remedy = SAY("Cast the pointer to %s * before deleting it.", own);
    if (mismatch == THROUGH_VOID) {
        wording->message = SAY("%s is deleted through void *", own);
    } else if (mismatch == INCOMPLETE) {
        wording->message = SAY("%s is deleted where it is only declared", own);
        wording->remedy = SAY("Include the definition of %s, or move the delete to a file that has it.", own);
    } else if (mismatch == ARRAY_THROUGH_BASE) {
        is_harmful |= made->ir->size != named->ir->size;
        wording->message = SAY("an array of %s is deleted through its base %s", own, other);
    } else if (mismatch == THROUGH_BASE) {
        wording->message = SAY("%s is deleted through its base %s, which has no virtual destructor", own, other);
        wording->remedy = SAY("Make the destructor of %s virtual.", other);
        wording->declared_type = named;
        wording->declaration_step = SAY("%s has no virtual destructor", other);
    }
    if (mismatch == ARRAY_THROUGH_BASE && is_harmful)
        wording->consequence = SAY("The elements are destroyed as %s, %" G_GINT64_FORMAT
                                   " bytes apart; they are %" G_GINT64_FORMAT " bytes apart.",
                                   other, named->ir->size, made->ir->size);
    else if (fault->pointee->offset != 0 && mismatch == THROUGH_BASE)
        wording->consequence = SAY("The base stands %" G_GINT64_FORMAT
                                   " bytes into the object, so a wrong address is released, which corrupts the heap.",
                                   fault->pointee->offset);
    else if (type_destructor_matters(made))
        wording->consequence =
            SAY("The destructor of %s does not run, so what it would release or finish is lost.", own);
    else if (named->ir->size > 0 && named->ir->size != made->ir->size && !release_has(fault->release, RELEASE_ARRAY))
        wording->consequence = SAY("This is undefined behaviour. A block of %" G_GINT64_FORMAT
                                   " bytes is released as one of %" G_GINT64_FORMAT ".",
                                   made->ir->size, named->ir->size);
    else
        wording->consequence = "This is undefined behaviour, though common allocators survive it.";
    wording->severity = is_harmful ? SEVERITY_ERROR : SEVERITY_WARNING;
    wording_set_release_step(wording, fault->release);
}

const Rule rule_type_mismatch = {
    .id = "type-mismatch",
    .summary = "An object is deleted through a pointer of the wrong type.",
    .description = "A delete expression must be given the object's own type, or a base with a virtual destructor. That "
                   "excludes other bases, `void *`, unrelated types, and a type that is incomplete there if it has a "
                   "destructor. `delete[]` allows no base at all.",
    .at_run_time = "The object's own destructor is skipped, so what it owns is leaked, and the allocator is told a "
                   "wrong size. A base that does not stand first passes an address inside the block.",
    .wrong_example = "#include <string>\n"
                     "\n"
                     "struct Shape {\n"
                     "    ~Shape() {}\n"
                     "};\n"
                     "\n"
                     "struct Label : Shape {\n"
                     "    std::string text;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Shape *shape = new Label;\n"
                     "    delete shape;\n"
                     "}\n",
    .right_example = "#include <string>\n"
                     "\n"
                     "struct Shape {\n"
                     "    virtual ~Shape() {}\n"
                     "};\n"
                     "\n"
                     "struct Label : Shape {\n"
                     "    std::string text;\n"
                     "};\n"
                     "\n"
                     "int main() {\n"
                     "    Shape *shape = new Label;\n"
                     "    delete shape;\n"
                     "}\n",
    .limits = "The allocation must be known to reach the delete: a missing virtual destructor alone is not reported.",
    .cwe = (const char *const[]){"758", "1079", NULL},
    .cert = (const char *const[]){"OOP52-CPP", "EXP51-CPP", "EXP57-CPP", NULL},
    .usual_severity = SEVERITY_ERROR,
    .is_broken_by = is_broken_by,
    .describe = describe,
};
