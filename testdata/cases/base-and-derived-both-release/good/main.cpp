// Corrected form of: a derived destructor releases a member that the base's destructor releases too.
#include "stream.h"

int main() { FileStream stream; }
