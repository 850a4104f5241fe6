// Corrected form of: the block that the demangler returns is released with delete.
#include <cstdlib>
#include <string>
#include <cxxabi.h>
#include <typeinfo>

static std::string readable(const char *symbol) {
    int status = 0;
    char *name = abi::__cxa_demangle(symbol, nullptr, nullptr, &status);
    if (status != 0) return symbol;
    std::string result(name);
    std::free(name);
    return result;
}

int main() { return readable(typeid(int).name()) != "int"; }
