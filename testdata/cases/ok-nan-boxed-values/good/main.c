#include "value.h"

int main(void) {
    value stack[2] = {box_text("hi"), 0x4000000000000000ull};
    int top = 2;
    while (top)
        value_drop(stack[--top]);
}
