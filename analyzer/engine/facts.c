#include "engine/facts.h"

enum { LONGEST_TRAIL = 6 };

const Family family_new = {.name = "new", .release = "delete"};
const Family family_new_array = {.name = "new[]", .release = "delete[]"};
const Family family_untraced = {.name = "operator new", .release = "delete", .may_be_adopted = true};

Facts facts_new(Arena *arena) {
    return (Facts){
        .objects = interner_new(arena, sizeof(Object), sizeof(Object)),
        .storages = interner_new(arena, sizeof(Storage), sizeof(Storage)),
        .pointees = interner_new(arena, sizeof(Pointee), sizeof(Pointee)),
        .releases = interner_new(arena, sizeof(Release), sizeof(Release)),
        .trails = interner_new(arena, sizeof(Trail), sizeof(Trail)),
    };
}

const Object *facts_object(const Facts *facts, Object object) {
    return interner_intern(facts->objects, &object, NULL);
}

const Storage *facts_storage(const Facts *facts, Storage storage) {
    return interner_intern(facts->storages, &storage, NULL);
}

const Pointee *facts_pointee(const Facts *facts, Pointee pointee) {
    return interner_intern(facts->pointees, &pointee, NULL);
}

const Release *facts_release(const Facts *facts, Release release) {
    return interner_intern(facts->releases, &release, NULL);
}

const Trail *trail_add(const Facts *facts, const Trail *trail, StepKind kind, const Site *site, const char *name) {
    if (!site || (trail && trail->site == site))
        return trail;
    /* The two ends of a long trail say more than its middle. */
    if (trail && trail->length == LONGEST_TRAIL)
        trail = trail->rest;
    const Trail step = {trail, site, name, kind, trail ? trail->length + 1 : 1};
    return interner_intern(facts->trails, &step, NULL);
}

const Trail *trail_join(const Facts *facts, const Trail *front, const Trail *rest) {
    if (!front || !rest)
        return front ? front : rest;
    return trail_add(facts, trail_join(facts, front->rest, rest), front->kind, front->site, front->name);
}

const Site *pointee_site(const Pointee *pointee) {
    return pointee->object && pointee->object->site ? pointee->object->site : pointee->storage->site;
}
