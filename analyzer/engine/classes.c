#include "engine/classes.h"

/* An object of any other class may be one that code outside the project made, in another way. */
static bool has_only_known_objects(const Deletion *deletion, const Type *made) {
    const Type *named = deletion->type;
    return deletion->is_of_this || type_has(named, IR_TYPE_ABSTRACT | IR_TYPE_INCOMPLETE) ||
           (type_has(named, IR_TYPE_POLYMORPHIC) && named != made);
}

static void judge_deletion(Faults *faults, const Deletion *deletion) {
    Fault fault = {.release = deletion->release, .end = deletion->release->site};
    for (guint i = 0; i < faults->instances->len; i++) {
        const Pointee *pointee = faults->instances->pdata[i];
        if (!type_derives_from(pointee->object->type, deletion->type, NULL))
            continue;
        const Rule *rule = faults_judge(faults->program, pointee, deletion->release);
        if (rule != &rule_array_mismatch && rule != &rule_type_mismatch &&
            (rule != &rule_family_mismatch || deletion->release->type))
            return;
        if (!fault.rule && has_only_known_objects(deletion, pointee->object->type)) {
            fault.rule = rule;
            fault.pointee = pointee;
        }
    }
    if (fault.rule)
        faults_add(faults, fault);
}

void classes_judge(Faults *faults) {
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < faults->suspects->len; i++) {
        const Fault *fault = &g_array_index(faults->suspects, Fault, i);
        if (fault->release && fault->release->site && faults_proviso_holds(faults, fault))
            g_hash_table_add(reported, (gpointer)fault->release->site->spot);
    }
    for (guint i = 0; i < faults->deletions->len; i++) {
        const Deletion *deletion = &g_array_index(faults->deletions, Deletion, i);
        const Release *release = deletion->release;
        bool is_plausible =
            release->type && type_has(release->type, IR_TYPE_VIRTUAL_DESTRUCTOR) && !(release->flags & RELEASE_ARRAY);
        if (!is_plausible && has_only_known_objects(deletion, NULL) && !faults_site_fits(faults, release->site) &&
            !g_hash_table_contains(reported, release->site->spot))
            judge_deletion(faults, deletion);
    }
}
