#include "rules/wording.h"

const char *wording_noun(const Storage *storage) {
    return storage->family && storage->family->is_handle ? "the handle" : "memory";
}

const char *wording_allocator(const Pointee *pointee) {
    const Object *object = pointee->object;
    if (object && object->allocator && !(object->flags & OBJECT_PLACED))
        return object->allocator->ir->name;
    return pointee->storage->founder ? pointee->storage->founder->ir->name : pointee->storage->name;
}

const char *wording_releaser(Arena *arena, const Release *release) {
    if (release->unwrapper)
        return release->unwrapper->ir->name;
    if (release_has(release, RELEASE_IN_OPERATOR))
        return arena_printf(arena, "%s, which calls %s", release->deallocator->ir->name, release->name);
    if (release_has(release, RELEASE_BY_OWNER) && release_has(release, RELEASE_EXPRESSION))
        return arena_printf(arena, "%s, which uses %s", release->name,
                            release_has(release, RELEASE_ARRAY) ? "delete[]" : "delete");
    return release_has(release, RELEASE_GLOBAL_SCOPE) ? arena_printf(arena, "::%s", release->name) : release->name;
}

const char *wording_storage(Arena *arena, const Storage *storage) {
    switch (storage->kind) {
    case STORAGE_STACK:
        if (!storage->type)
            return "stack memory from alloca";
        return storage->name ? arena_printf(arena, "the local variable %s", storage->name) : "a temporary";
    case STORAGE_STATIC:
        return arena_printf(arena, "the static variable %s", storage->name);
    case STORAGE_MEMBER:
        return arena_printf(arena, "the member %s", storage->name);
    case STORAGE_HEAP:
        return arena_printf(arena, "%s from %s", wording_noun(storage),
                            storage->founder ? storage->founder->ir->name : storage->name);
    default:
        return storage->name;
    }
}

const char *wording_right_release(const Pointee *pointee) {
    const Storage *storage = pointee->storage;
    const Object *object =
        pointee->object && !(pointee->object->flags & OBJECT_PLACED) ? pointee->object : storage->object;
    if (object && object->allocator && !object->allocator->ir->owner)
        return NULL;
    if (object)
        return (object->flags & OBJECT_ARRAY) ? "delete[]" : "delete";
    if (storage->family == &family_new || storage->family == &family_new_array)
        return storage->family == &family_new ? "operator delete" : "operator delete[]";
    return storage->founder || !storage->family ? NULL : storage->family->release;
}

const char *wording_storage_step(Arena *arena, const Pointee *pointee) {
    const Storage *storage = pointee->storage;
    if (storage->kind == STORAGE_LITERAL)
        return "a string literal";
    if (storage->kind == STORAGE_HEAP || !storage->type)
        return arena_printf(arena, "allocated with %s", storage->name);
    return arena_printf(arena, "%s is declared here", wording_storage(arena, storage));
}

const char *wording_origin_step(Arena *arena, const Pointee *pointee) {
    const Object *object = pointee->object;
    if (!object)
        return wording_storage_step(arena, pointee);
    if (object->flags & OBJECT_PLACED)
        return arena_printf(arena, "%s is constructed in place", object->type->ir->name);
    return arena_printf(arena, "allocated with new %s%s", object->type->ir->name,
                        (object->flags & OBJECT_ARRAY) ? "[]" : "");
}

void wording_set_release_step(Wording *wording, const Release *release) {
    wording->end_step = SAY("%s %s", release_has(release, RELEASE_BY_OWNER) ? "handed to" : "released with",
                            wording_releaser(wording->arena, release));
}

const Object *encounter_object(const Encounter *encounter) {
    const Object *object = encounter->pointee->object, *own = encounter->pointee->storage->object;
    const Type *type = encounter->release->type;
    if (!object_has(object, OBJECT_PLACED))
        return object;
    return type && (type_related(type, object->type) || !own ||
                    !(type == own->type || type_has(type, IR_TYPE_CHARACTER)))
               ? object
               : own;
}

/* The dynamic type has an operator delete that a virtual destructor will call instead of the one that is seen. */
static bool has_hidden_operator(const Encounter *encounter) {
    const Object *object = encounter_object(encounter);
    const Release *release = encounter->release;
    if (!object || !release->type || release_has(release, RELEASE_GLOBAL_SCOPE))
        return false;
    IrKey seen = release->deallocator ? release->deallocator->ir->key : 0;
    return (type_has(release->type, IR_TYPE_VIRTUAL_DESTRUCTOR) && object->type->ir->operator_delete != seen) ||
           (type_is_vague(release->type) && object->allocator);
}

static bool is_new(const Family *family) {
    return family == &family_new || family == &family_new_array;
}

bool encounter_crosses_families(const Encounter *encounter) {
    const Storage *storage = encounter->pointee->storage;
    const Family *from = storage->family, *to = encounter->release->family;
    if (storage->kind != STORAGE_HEAP || !to || has_hidden_operator(encounter))
        return false;
    /* A tagged operator new may well be built on what the program's own operator delete releases. */
    const Object *object = encounter_object(encounter);
    if (object && object->allocator && is_new(to) && encounter->program->replaces_delete[to == &family_new_array])
        return false;
    if (from == &family_untraced)
        return object_has(storage->object, OBJECT_IN_ARENA) && release_has(encounter->release, RELEASE_EXPRESSION);
    bool is_wrapped = storage->founder && encounter_offset(encounter) == storage->header_size;
    bool is_unwrapped = encounter->release->unwrapper && encounter_offset(encounter) < 0;
    return is_wrapped || is_unwrapped || !(families_mix(from, to) || (is_new(from) && is_new(to)));
}

int64_t encounter_offset(const Encounter *encounter) {
    const Pointee *pointee = encounter->pointee;
    const Object *object = encounter_object(encounter);
    const Type *type = encounter->release->type;
    int64_t base = 0;
    if (!object || !release_has(encounter->release, RELEASE_EXPRESSION) || type_same(object->type, type))
        return pointee->offset;
    /* A base may stand anywhere in its object, and a virtual destructor finds the start. */
    if (type_has(type, IR_TYPE_VIRTUAL_DESTRUCTOR) || type_is_vague(type) || type_has(type, IR_TYPE_INCOMPLETE))
        return pointee->storage->header_size;
    return type_derives_from(object->type, type, &base) ? pointee->offset - base : pointee->offset;
}
