#include "hits.h"
#include <cstring>

int find_hits(const char *text, hit **hits) {
    const int count = static_cast<int>(std::strlen(text));
    *hits = new hit[count]();
    return count;
}
void destroy_hits(hit *hits) { delete hits; } // expect: array-mismatch
