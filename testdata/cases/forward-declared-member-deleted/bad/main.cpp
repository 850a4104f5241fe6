// An inline destructor deletes a member whose class is only declared there.
#include "parser.h"

int main() { Parser parser; }
