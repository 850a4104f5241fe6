/* Reads ELF files and their debug information. This is a module of its own, loaded on demand, so that libdw and the
 * libraries that it needs add nothing to the start of `allocmatch check`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct ElfFile ElfFile;

/* Any text may be NULL. It lives as long as the file is open. */
typedef struct {
    const char *directory, *path; /* the path may be relative to the directory */
    uint32_t line, column;
    const char *symbol;     /* of the function: mangled, where the file has that */
    uint32_t function_line; /* where the function is defined */
} ElfFrame;

typedef struct {
    const char *name;
    uint64_t address, size;
    bool is_defined, is_global, is_function;
} ElfSymbol;

typedef struct {
    ElfFile *(*open)(const char *path); /* NULL if it is no ELF file */
    void (*close)(ElfFile *file);
    const GArray *(*symbols)(ElfFile *file); /* of ElfSymbol */
    /* Appends the ElfFrames at an address, inlined functions first; always at least one. */
    void (*locate)(ElfFile *file, uint64_t address, GArray *frames);
    /* Appends an ElfFrame for the source file of each compilation unit. */
    void (*sources)(ElfFile *file, GArray *frames);
    /* Whether the dynamic loader would preload a library of our own word size into it. */
    bool (*takes_preload)(ElfFile *file);
    char *(*demangle)(const char *symbol); /* NULL unless it is mangled; for g_free */
} ElfReader;

#define ELF_READER_SYMBOL "allocmatch_elf_reader"
extern const ElfReader allocmatch_elf_reader;
