// Corrected form of: a struct on the stack is passed to the function that also frees the struct itself.
#include "buffer.h"
#include <string.h>

int main(void) {
    struct buffer buffer = {strdup("text")};
    buffer_release(&buffer);
    return 0;
}
