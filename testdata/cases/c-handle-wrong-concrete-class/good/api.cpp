#include "api.h"
#include <string>
#include <vector>

struct Reader {
    std::vector<int> offsets;
};

struct Writer {
    std::string comment;
    long written = 0;
};

zip_handle *zip_writer_new() {
    return reinterpret_cast<zip_handle *>(new Writer);
}

void zip_writer_free(zip_handle *h) {
    delete reinterpret_cast<Writer *>(h);
}
