#include "api.h"

int main() {
    zip_handle *h = zip_writer_new();
    zip_writer_free(h);
}
