// Each fault of a file is reported under its own rule, and the correct pair between them is not.
// flags: -std=c++98
#include <stdlib.h>

void scalar_delete_of_array() {
    int *numbers = new int[4];
    delete numbers; // expect: array-mismatch
}

void matched() {
    int *numbers = new int[4];
    delete[] numbers;
}

void free_of_new() {
    int *number = new int;
    free(number); // expect: family-mismatch
}
