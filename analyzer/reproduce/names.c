/* Names of functions. */
#include "reproduce/names.h"

#include <string.h>

char *without_unnamed_namespaces(const char *text) {
    GString *result = g_string_new(text);
    g_string_replace(result, "(anonymous namespace)::", "", 0);
    return g_string_free(result, false);
}

static const char *skip_group(const char *text) {
    int depth = 0;
    do
        depth += (strchr("(<[", *text) != NULL) - (strchr(")>]", *text) != NULL);
    while (*++text && depth > 0);
    return text;
}

/* The brackets in an operator's name open no group. */
static const char *append_operator(GString *name, const char *text) {
    size_t length = g_str_has_prefix(text, "operator()") ? strlen("operator()") : strcspn(text, "(");
    if (g_str_has_prefix(text, "operator "))
        length = strcspn(text, "(<");
    g_string_append_len(name, text, (gssize)length);
    return text + length;
}

char *plain_name(const char *demangled) {
    g_autofree char *whole = without_unnamed_namespaces(demangled);
    GString *name = g_string_new(NULL);
    for (const char *text = whole; *text;) {
        bool starts_part = name->len == 0 || name->str[name->len - 1] == ':';
        if (starts_part && g_str_has_prefix(text, "operator") && !g_ascii_isalnum(text[8]) && text[8] != '_') {
            text = append_operator(name, text);
        } else if (*text == '(') {
            /* What follows the parameters matters only if it names something local to the function. */
            text = strstr(skip_group(text), "::");
            text = text ? text : "";
        } else if (*text == '<' || *text == '[') {
            text = skip_group(text);
        } else if (*text++ == ' ') {
            g_string_truncate(name, 0); /* that was the result type, or "vtable for" */
        } else {
            g_string_append_c(name, text[-1]);
        }
    }
    return g_string_free(name, false);
}

char *plain_symbol_name(const ElfReader *elf, const char *symbol) {
    g_autofree char *demangled = elf->demangle(symbol);
    return demangled ? plain_name(demangled) : g_strdup(symbol);
}

bool is_operator_new(const char *name) {
    return g_str_has_suffix(name, "operator new") || g_str_has_suffix(name, "operator new[]");
}

bool is_operator_delete(const char *name) {
    return g_str_has_suffix(name, "operator delete") || g_str_has_suffix(name, "operator delete[]");
}
