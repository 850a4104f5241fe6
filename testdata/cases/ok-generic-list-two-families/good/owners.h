#pragma once

struct Stack { void *items[8]; int size; };
void stack_push(Stack *stack, void *item);
void *stack_pop(Stack *stack);
struct Names { Stack stack{}; void add(const char *name); ~Names(); };
struct Points { Stack stack{}; void add(int x); ~Points(); };
