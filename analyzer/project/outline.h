/* What a file's text shows without preprocessing it: its includes, and what could make their order matter. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* What surrounds an #include, and so applies to the included text. */
enum {
    NESTED_IN_EXTERN_C = 1 << 0,
    NESTED_OTHERWISE = 1 << 1, /* a namespace, a class, an initializer, #pragma pack */
};

typedef struct {
    const char *name;
    uint32_t line;
    uint8_t nesting;
    bool is_angled, is_import;
    bool is_probe;          /* __has_include */
    bool is_conditional;    /* under an #if other than the include guard */
    const char *if_defined; /* the macro, if the only condition is that it be defined */
} OutlineInclude;

typedef struct {
    const char *name;
    uint32_t line;
    bool is_conditional;
} OutlineUndefine;

typedef struct {
    const OutlineInclude *includes;
    const OutlineUndefine *undefines;
    uint32_t include_count, undefine_count;
    bool has_guard; /* or #pragma once */
    bool has_code;  /* anything but directives */
    bool has_extern_c;
    bool leaves_packing; /* a #pragma pack is in force at its end */
} Outline;

const Outline *outline_scan(Arena *arena, const char *text, size_t length);

/* Visits each identifier outside comments and literals. */
void outline_visit_identifiers(const char *text, size_t length,
                               void (*visit)(const char *name, size_t length, void *data), void *data);
