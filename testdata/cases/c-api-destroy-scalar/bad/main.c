// A C interface hands out an array of results and its destroy function, called from C, uses scalar delete.
#include "hits.h"

int main(void) {
    hit *hits;
    int count = find_hits("abc", &hits);
    destroy_hits(hits);
    return count != 3;
}
