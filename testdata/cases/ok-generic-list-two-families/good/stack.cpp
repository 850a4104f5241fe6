// Two lists of one C type hold different families, and each owner releases its own.
#include "owners.h"

void stack_push(Stack *stack, void *item) { stack->items[stack->size++] = item; }
void *stack_pop(Stack *stack) { return stack->size ? stack->items[--stack->size] : nullptr; }
