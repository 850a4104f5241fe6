#include "engine/faults.h"

Faults *faults_new(const Program *program) {
    Faults *faults = g_new(Faults, 1);
    *faults = (Faults){.program = program,
                       .suspects = g_array_new(FALSE, FALSE, sizeof(Fault)),
                       .fitting = g_hash_table_new(NULL, NULL),
                       .destroyed_types = g_ptr_array_new(),
                       .handed_over = g_hash_table_new(NULL, NULL),
                       .destroyed = g_hash_table_new(NULL, NULL),
                       .deletions = g_array_new(FALSE, FALSE, sizeof(Deletion)),
                       .instances = g_ptr_array_new(),
                       .noted = g_hash_table_new(NULL, NULL)};
    return faults;
}

void faults_free(Faults *faults) {
    g_array_unref(faults->suspects);
    g_hash_table_unref(faults->fitting);
    g_ptr_array_unref(faults->destroyed_types);
    g_hash_table_unref(faults->handed_over);
    g_hash_table_unref(faults->destroyed);
    g_array_unref(faults->deletions);
    g_ptr_array_unref(faults->instances);
    g_hash_table_unref(faults->noted);
    g_free(faults);
}

const Rule *faults_judge(const Program *program, const Pointee *pointee, const Release *release) {
    if (!pointee->storage || pointee->storage->kind == STORAGE_CONTAINER)
        return NULL;
    const Encounter encounter = {program, pointee, release};
    for (size_t i = 0; i < rule_count; i++)
        if (all_rules[i]->is_broken_by && all_rules[i]->is_broken_by(&encounter))
            return all_rules[i];
    return NULL;
}

void faults_add(Faults *faults, Fault fault) {
    fault.program = faults->program;
    g_array_append_val(faults->suspects, fault);
}

static void note_fitting_site(Faults *faults, const Site *site) {
    if (site)
        g_hash_table_add(faults->fitting, (gpointer)site->spot);
}

void faults_note_fit(Faults *faults, const Pointee *pointee, const Release *release) {

    /* What a class's operator does with the storage says nothing about the expression's form. */
    if ((release->flags & RELEASE_IN_OPERATOR) || (release->deallocator && !pointee->object))
        return;
    note_fitting_site(faults, release->site);
    note_fitting_site(faults, pointee_site(pointee));
    note_fitting_site(faults, pointee->storage->site);
}

bool faults_site_fits(const Faults *faults, const Site *site) {
    return site && g_hash_table_contains(faults->fitting, site->spot);
}

void faults_note_destroyed(Faults *faults, Type *type) {
    if (!type_is_vague(type) && g_hash_table_add(faults->destroyed, type))
        g_ptr_array_add(faults->destroyed_types, type);
}

void faults_note_deletion(Faults *faults, Deletion deletion) {
    const Release *release = deletion.release;
    const Type *type = deletion.type;
    if (release->site && type && type_is(type, IR_TYPE_RECORD) && !type_is_vague(type) &&
        !type_has(type, IR_TYPE_LIBRARY) && g_hash_table_add(faults->noted, (gpointer)release))
        g_array_append_val(faults->deletions, deletion);
}

void faults_note_instance(Faults *faults, const Pointee *pointee) {
    const Object *object = pointee->object;
    if (object && (object->site || !pointee->storage) && type_is(object->type, IR_TYPE_RECORD) &&
        g_hash_table_add(faults->noted, GSIZE_TO_POINTER(hash_mix(object->type->ir->key, object->flags))))
        g_ptr_array_add(faults->instances, (gpointer)pointee);
}

bool faults_ever_destroyed(const Faults *faults, const Type *type) {
    for (guint i = 0; i < faults->destroyed_types->len; i++)
        if (type_related(type, faults->destroyed_types->pdata[i]))
            return true;
    return false;
}

bool faults_proviso_holds(const Faults *faults, const Fault *fault) {
    switch (fault->proviso) {
    case PROVISO_SITE_NEVER_FITS:
        return !faults_site_fits(faults, fault->end);
    case PROVISO_NEVER_DESTROYED:
        return !faults_ever_destroyed(faults, fault->pointee->object->type);
    case PROVISO_ENDS_NEVER_FIT:
        return !faults_site_fits(faults, fault->end) && !faults_site_fits(faults, pointee_site(fault->pointee));
    case PROVISO_NEVER_CALLED:
        return !fault->entry->is_called;
    case PROVISO_NONE:
        break;
    }
    return true;
}
