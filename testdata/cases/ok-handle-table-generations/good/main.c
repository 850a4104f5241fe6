#include "h.h"

int main(void) {
    unsigned a = blob_open(16);
    blob_close(a);
    unsigned b = blob_open(32);
    blob_close(a);
    blob_close(b);
}
