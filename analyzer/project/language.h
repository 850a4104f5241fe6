/* What a file's name says about its contents. */
#pragma once

#include <stdbool.h>

typedef enum {
    FILE_OTHER, /* assembler, Fortran, resources: nothing to check */
    FILE_C,
    FILE_CXX,
    FILE_HEADER, /* of either language */
    FILE_CXX_HEADER,
    FILE_FRAGMENT, /* .inc and the like, which parse only where they are included */
    FILE_DIALECT,  /* CUDA, Objective-C: holds C or C++, but is not analysed */
} FileKind;

FileKind file_kind(const char *path);
/* For the argument of -x. */
FileKind file_kind_of_language(const char *language);

static inline bool file_is_source(FileKind kind) {
    return kind == FILE_C || kind == FILE_CXX;
}

static inline bool file_is_header(FileKind kind) {
    return kind == FILE_HEADER || kind == FILE_CXX_HEADER;
}

/* Whether an #include names a header of the C or C++ standard library or of POSIX. */
bool is_standard_header(const char *name);
/* Those of them that take long to parse. */
bool is_large_standard_header(const char *name);
