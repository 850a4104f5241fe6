// Corrected form of: a plug-in's virtual method returns an array that the host releases with scalar delete.
#include "plugin.h"
#include <cstring>

namespace {
struct Echo : Plugin {
    const char *describe() const override { return std::strcpy(new char[8], "echo"); }
};
}
Plugin *make_echo() { return new Echo; }
