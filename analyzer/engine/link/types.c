#include "engine/link/types.h"

#include <string.h>

/* Deeper than any real hierarchy; it also ends the cycles that clashing definitions can make. */
enum { DEEPEST_NESTING = 32 };

Type *type_argument(const Type *type, uint32_t index) {
    return program_type(type->program, index < type->ir->argument_count ? type->ir->arguments[index] : 0);
}

Type *type_innermost(const Type *type) {
    for (int depth = 0; type_is(type, IR_TYPE_ARRAY) && depth < DEEPEST_NESTING; depth++)
        type = type_element(type);
    return (Type *)type;
}

Type *type_unreferenced(const Type *type) {
    return type_has(type, IR_TYPE_REFERENCE) ? type_element(type) : (Type *)type;
}

bool type_is_template(const Type *type, const char *name) {
    return g_strcmp0(type->ir->template_name, name) == 0;
}

bool type_is_tuple(const Type *type) {
    return type->ir->field_count > 0 && (type_is_template(type, "std::pair") || type_is_template(type, "std::tuple"));
}

bool type_is_view(const Type *type) {
    return type_is_template(type, "std::basic_string_view") || type_is_template(type, "std::span");
}

bool type_is_vague(const Type *type) {
    return type_is(type, IR_TYPE_DEPENDENT) || type_has(type, IR_TYPE_PATTERN);
}

const char *type_plain_name(const Type *type) {
    const char *name = type->ir->name;
    return g_str_has_prefix(name, "struct ") || g_str_has_prefix(name, "union ") ? strchr(name, ' ') + 1 : name;
}

bool type_same(const Type *a, const Type *b) {
    return a == b || (type_is(a, IR_TYPE_RECORD) && type_is(b, IR_TYPE_RECORD) && !type_has(a, IR_TYPE_CLOSURE) &&
                      strcmp(type_plain_name(a), type_plain_name(b)) == 0);
}

static bool derives_from(const Type *type, const Type *base, int64_t *offset, int depth) {
    if (type_same(type, base))
        return true;
    for (uint32_t i = 0; i < type->ir->base_count && depth < DEEPEST_NESTING; i++) {
        const IrBase *direct = &type->ir->bases[i];
        if (derives_from(program_type(type->program, direct->type), base, offset, depth + 1)) {
            *offset += direct->offset;
            return true;
        }
    }
    return false;
}

bool type_derives_from(const Type *type, const Type *base, int64_t *offset) {
    int64_t found = 0;
    bool derives = derives_from(type, base, &found, 0);
    if (derives && offset)
        *offset = found;
    return derives;
}

bool type_related(const Type *a, const Type *b) {
    return type_is_vague(a) || type_is_vague(b) || type_derives_from(a, b, NULL) || type_derives_from(b, a, NULL);
}

static Type *find_part(const Type *type, int64_t offset, const Type *part, int64_t *start, int depth);

static Type *find_in_member(const Type *type, int64_t at, int64_t offset, const Type *part, int64_t *start, int depth) {
    Type *found = find_part(type, offset - at, part, start, depth + 1);
    if (found)
        *start += at;
    return found;
}

static Type *find_part(const Type *type, int64_t offset, const Type *part, int64_t *start, int depth) {
    if (offset < 0 || offset >= MAX(type->ir->size, 1) || depth > DEEPEST_NESTING)
        return NULL;
    int64_t base_offset = 0;
    if (type_derives_from(type, part, &base_offset) && base_offset == offset)
        return (Type *)type;
    if (type_is(type, IR_TYPE_ARRAY)) {
        int64_t stride = MAX(type_element(type)->ir->size, 1);
        return find_in_member(type_element(type), offset - offset % stride, offset, part, start, depth);
    }
    Type *found = NULL;
    for (uint32_t i = 0; !found && i < type->ir->field_count && !type_has(type, IR_TYPE_UNION); i++) {
        const IrField *field = &type->ir->fields[i];
        found = find_in_member(program_type(type->program, field->type), field->offset, offset, part, start, depth);
    }
    for (uint32_t i = 0; !found && i < type->ir->base_count; i++) {
        const IrBase *base = &type->ir->bases[i];
        found = find_in_member(program_type(type->program, base->type), base->offset, offset, part, start, depth);
    }
    return found;
}

Type *type_find_part(const Type *type, int64_t offset, const Type *part, int64_t *start) {
    *start = 0;
    return find_part(type, offset, part, start, 0);
}

const IrField *type_field(const Type *type, IrKey key) {
    for (uint32_t i = 0; i < type->ir->field_count; i++)
        if (type->ir->fields[i].key == key)
            return &type->ir->fields[i];
    return NULL;
}

Type *type_iterated(const Type *type) {
    static const char *const of_pointers[] = {"::__normal_iterator", "::__wrap_iter"};
    static const char *const of_elements[] = {"::_List_",  "::_Fwd_list_", "::_Rb_tree_", "::_Node_",
                                              "::_Deque_", "::__list_",    "::__tree_",   "::__deque_"};
    const char *name = type->ir->template_name;
    if (!type_has(type, IR_TYPE_LIBRARY) || !name || !strstr(name, "_iter"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(of_pointers); i++)
        if (strstr(name, of_pointers[i]))
            return type_element(type_argument(type, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(of_elements); i++)
        if (strstr(name, of_elements[i]))
            return type_argument(type, 0);
    if (strstr(name, "::reverse_iterator"))
        return type_is(type_argument(type, 0), IR_TYPE_POINTER) ? type_element(type_argument(type, 0))
                                                                : type_iterated(type_argument(type, 0));
    return strstr(name, "_map_") ? type->program->unknown_type : NULL;
}

static bool any_part(const Type *type, bool (*test)(Type *)) {
    for (uint32_t i = 0; i < type->ir->field_count; i++)
        if (test(program_type(type->program, type->ir->fields[i].type)))
            return true;
    for (uint32_t i = 0; i < type->ir->base_count; i++)
        if (test(program_type(type->program, type->ir->bases[i].type)))
            return true;
    return false;
}

static bool can_return(const Function *function) {
    bool returns = !function->body;
    for (uint32_t i = 0; !returns && i < function->body->block_count; i++)
        returns = function->body->blocks[i].exit == IR_RETURN;
    return returns && !(function->ir->flags & IR_FUNCTION_NORETURN);
}

/* Whether a body that returns can act on anything: an assertion alone cannot. */
static bool does_something(const IrBody *body) {
    for (uint32_t b = 0; b < body->block_count; b++) {
        const IrBlock *block = &body->blocks[b];
        for (uint32_t i = 0; i < block->instruction_count && block->exit != IR_HALT; i++)
            if (body->instructions[block->first_instruction + i].opcode > IR_LOAD)
                return true;
    }
    return false;
}

static bool compute_destructor_matters(Type *type) {
    if (!type_has(type, IR_TYPE_NONTRIVIAL_DESTRUCTOR))
        return false;
    if (type_is(type, IR_TYPE_ARRAY))
        return type_destructor_matters(type_element(type));
    if (type_has(type, IR_TYPE_LIBRARY))
        return true;
    const Function *written = program_function(type->program, type->ir->destructor, type->unit);
    if (written && !written->body && written->ir->pattern)
        written = program_function(type->program, written->ir->pattern, type->unit);
    if (written && !can_return(written))
        return false;
    if (type->ir->destructor && (!written || !written->body || does_something(written->body)))
        return true;
    return !type_has(type, IR_TYPE_UNION) && any_part(type, type_destructor_matters);
}

static bool remember(Answer *answer, Type *type, bool (*compute)(Type *)) {
    if (*answer == ANSWER_UNKNOWN) {
        *answer = ANSWER_NO; /* for a type that reaches itself */
        *answer = compute(type) ? ANSWER_YES : ANSWER_NO;
    }
    return *answer == ANSWER_YES;
}

bool type_destructor_matters(Type *type) {
    return remember(&type->destructor_matters, type, compute_destructor_matters);
}

static bool library_type_holds_pointers(Type *type) {
    if (type_is_view(type) || type_is_template(type, "std::function") || strcmp(type->ir->name, "std::any") == 0 ||
        type_known_owner(type))
        return true;
    if (type_iterated(type))
        return type_holds_pointers(type_iterated(type));
    for (uint32_t i = 0; i < type->ir->argument_count; i++) {
        Type *argument = type_argument(type, i);
        bool is_users = type_is(argument, IR_TYPE_RECORD) && !type_has(argument, IR_TYPE_LIBRARY);
        if (type->ir->arguments[i] && (is_users || type_holds_pointers(argument)))
            return true;
    }
    return false;
}

static bool compute_holds_pointers(Type *type) {
    if (type_is(type, IR_TYPE_ARRAY))
        return type_holds_pointers(type_element(type));
    if (type_has(type, IR_TYPE_LIBRARY))
        return library_type_holds_pointers(type);
    return type_is(type, IR_TYPE_POINTER) || type_is_vague(type) || any_part(type, type_holds_pointers);
}

bool type_holds_pointers(Type *type) {
    return remember(&type->holds_pointers, type, compute_holds_pointers);
}

static bool is_self_owned(const Type *type, int depth) {
    bool owned = families_is_self_owned(type->program->families, type->ir->name);
    for (uint32_t i = 0; !owned && i < type->ir->base_count && depth < DEEPEST_NESTING; i++)
        owned = is_self_owned(program_type(type->program, type->ir->bases[i].type), depth + 1);
    return owned;
}

bool type_is_self_owned(const Type *type) {
    return is_self_owned(type, 0);
}

const KnownOwner *type_known_owner(const Type *type) {
    if (!type_is(type, IR_TYPE_RECORD))
        return NULL;
    const char *name = type->ir->template_name ? type->ir->template_name : type->ir->name;
    /* libstdc++ declares most of shared_ptr's members in its bases. */
    return families_find_owner(type->program->families,
                               g_str_has_prefix(name, "std::__shared_ptr") ? "std::shared_ptr" : name);
}
