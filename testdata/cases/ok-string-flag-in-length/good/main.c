#include "str.h"

int main(int argc, char **argv) {
    struct str v[2] = {str_ref("GET"), str_own(argv[argc - 1])};
    for (int i = 0; i < 2; i++)
        str_drop(v[i]);
}
