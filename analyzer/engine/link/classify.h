/* Decides what stands behind a function: its body, the engine itself, the family table, or its attributes. */
#pragma once

#include "engine/link/program.h"

/* Turns ownership attributes into entries like the table's. Call it once, before classifying. */
void classify_read_attributes(Program *program);
/* Sets `builtin` and `known`. */
void classify_function(Program *program, Function *function);
/* A function that stands for the table's entry of this name, or NULL. */
Function *classify_named_function(Program *program, const char *name);

/* Declared in namespace std or its like. */
bool function_is_library(const Function *function);
/* The index of the std::align_val_t, of the std::nothrow_t, of the size of a sized delete; 0 if there is none. */
typedef struct {
    uint32_t alignment, nothrow, size;
    bool is_standard; /* it has no other parameters */
} OperatorForm;
OperatorForm classify_operator_form(const Program *program, const Function *function);
