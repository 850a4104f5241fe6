/* Readable names for mangled ones. A type and its destructor's symbol give the same class name, which is how a placed
 * object is matched with the destructor call that ends it. */
#include "probes.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *mangled;
    bool (*trim)(char *name);
    const char *name;
} Translation;

static int compare_translations(const void *left, const void *right) {
    const Translation *a = left, *b = right;
    if (a->mangled != b->mangled)
        return (uintptr_t)a->mangled < (uintptr_t)b->mangled ? -1 : 1;
    return ((uintptr_t)a->trim > (uintptr_t)b->trim) - ((uintptr_t)a->trim < (uintptr_t)b->trim);
}

static const char *translate(const char *mangled, bool (*trim)(char *name)) {
    static void *translations;
    Translation key = {mangled, trim, NULL}, **known = tfind(&key, &translations, compare_translations);
    if (known)
        return (*known)->name;
    char *name = cxx_demangle ? cxx_demangle(mangled, NULL, NULL, NULL) : NULL;
    if (name && trim(name))
        key.name = name;
    else
        free(name);
    Translation *translation = malloc(sizeof key);
    if (!translation)
        abort();
    *translation = key;
    (void)tsearch(translation, &translations, compare_translations);
    return key.name;
}

/* Removes a balanced group such as "(int)" from the end. */
static bool trim_group(char *name, char open, char close) {
    size_t length = strlen(name);
    if (length == 0 || name[length - 1] != close)
        return false;
    int depth = 0;
    do {
        length--;
        depth += (name[length] == close) - (name[length] == open);
    } while (length > 0 && depth > 0);
    name[length] = '\0';
    return true;
}

static bool trim_pointer(char *name) {
    char *last = name + strlen(name) - 1;
    if (*last == '*')
        *last = '\0';
    return true;
}

static bool trim_parameters(char *name) {
    return trim_group(name, '(', ')');
}

/* From "ns::Box<int>::Box[abi:tag]<long>(long)" to "ns::Box<int>". */
static bool trim_special_member(char *name) {
    if (!trim_parameters(name))
        return false;
    trim_group(name, '<', '>');
    trim_group(name, '[', ']');
    char *colon = strrchr(name, ':');
    if (!colon || colon == name)
        return false;
    colon[-1] = '\0';
    return colon[1] == '~' || strstr(name, colon + 1);
}

const char *am_type_name(const char *mangled_pointer_type) {
    const char *name = translate(mangled_pointer_type, trim_pointer);
    return name ? name : mangled_pointer_type;
}

const char *am_function_name(const char *symbol) {
    const char *name = translate(symbol, trim_parameters);
    return name ? name : symbol;
}

const char *am_class_name(const char *symbol) {
    return translate(symbol, trim_special_member);
}
