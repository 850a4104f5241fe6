// A destroy function frees the struct but not the string in it.
#include "entry.h"

int main(void) {
    entry_free(entry_new("colour"));
    return 0;
}
