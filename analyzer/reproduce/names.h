/* Brings the linker's and the compiler's names for things to the form that findings use. */
#pragma once

#include "reproduce/elf/reader.h"

/* Qualified, without result type, template arguments, parameters, ABI tags or unnamed namespaces. For g_free. */
char *plain_name(const char *demangled);
char *plain_symbol_name(const ElfReader *elf, const char *symbol);
/* Whether a plain name is that of a class's or a global operator new or delete, scalar or array. */
bool is_operator_new(const char *name);
bool is_operator_delete(const char *name);

/* The text without "(anonymous namespace)::", as code in the same file can write it. For g_free. */
char *without_unnamed_namespaces(const char *text);
