// Replacement operators follow the standard: the throwing form loops on the handler, and only nothrow returns null.
#include <new>

int main() {
    delete[] new int[2];
    delete new (std::nothrow) int;
}
