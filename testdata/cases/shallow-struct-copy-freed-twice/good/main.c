// Corrected form of: a struct is copied by assignment, and both copies are cleared.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct user { int id; char *name; };
static void user_clear(struct user *user) { free(user->name); user->name = NULL; }

int main(void) {
    struct user current = {1, strdup("guest")};
    struct user previous = current;
    previous.name = strdup("guest");
    user_clear(&previous);
    user_clear(&current);
    return 0;
}
