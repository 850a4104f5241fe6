// A class aligns its objects in its own operator new and has no operator delete.
#include "body.h"

int main() { delete new Body(); }
