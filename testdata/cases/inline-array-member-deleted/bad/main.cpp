// A member became an inline array, and the destructor still releases it through a pointer.
#include "key.h"

int main() { Key key; }
