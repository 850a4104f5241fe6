// One setter copies with new[] and a later one with strdup, into the same member.
#include "options.h"
#include <cstring>

void Options::set_host(const char *host) {
    delete[] host_;
    host_ = std::strcpy(new char[std::strlen(host) + 1], host);
}
void Options::use_default_host() {
    delete[] host_;
    host_ = strdup("localhost"); // expect: family-mismatch
}
