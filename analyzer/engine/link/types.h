/* Questions about types: their relations, their parts, and what their destructors do. */
#pragma once

#include "engine/link/program.h"

static inline bool type_has(const Type *type, uint32_t flags) {
    return (type->ir->flags & flags) != 0;
}

static inline bool type_is(const Type *type, IrTypeKind kind) {
    return type->ir->kind == kind;
}

static inline bool type_is_aggregate(const Type *type) {
    return type_is(type, IR_TYPE_RECORD) || type_is(type, IR_TYPE_ARRAY);
}

static inline Type *type_element(const Type *type) {
    return program_type(type->program, type->ir->element);
}

Type *type_argument(const Type *type, uint32_t index);
/* The element of a possibly nested array, or the type itself. */
Type *type_innermost(const Type *type);
/* The referent of a reference, or the type itself. */
Type *type_unreferenced(const Type *type);
bool type_is_template(const Type *type, const char *name);
bool type_is_tuple(const Type *type); /* or pair */
bool type_is_view(const Type *type);  /* a string_view or span */
/* Dependent, or a template's own record. */
bool type_is_vague(const Type *type);

/* The name without C's `struct` or `union`. */
const char *type_plain_name(const Type *type);
/* Also true of a record and its forward declaration, and of its C and C++ views. */
bool type_same(const Type *a, const Type *b);
/* Whether `base` is `type` or one of its bases. `offset` may be NULL. */
bool type_derives_from(const Type *type, const Type *base, int64_t *offset);
/* The same, a base of the other, or too vague to tell. */
bool type_related(const Type *a, const Type *b);
/* The outermost object within `type` that is, or has as a base, a `part` at `offset`, and its own offset; NULL if there
 * is none. Members of unions do not count, since nothing constructs or destroys them implicitly. */
Type *type_find_part(const Type *type, int64_t offset, const Type *part, int64_t *start);
const IrField *type_field(const Type *type, IrKey key);

/* What a standard container's iterator points to, vague if that cannot be told; NULL for any other type. */
Type *type_iterated(const Type *type);

/* Whether skipping or repeating the destructor can be observed. */
bool type_destructor_matters(Type *type);
/* Whether a value can hold a pointer that the user's code put there. */
bool type_holds_pointers(Type *type);
/* Whether an object may have an owner that the program does not show. */
bool type_is_self_owned(const Type *type);
const KnownOwner *type_known_owner(const Type *type);
