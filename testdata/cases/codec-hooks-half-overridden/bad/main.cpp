#include "codec.h"
#include <cstddef>
#include <new>

int main() {
    Stream s;
    streamDefaults(&s);
    s.acquire = [](std::size_t n) {
        return ::operator new(n);
    };
    streamOpen(&s);
    streamClose(&s);
}
