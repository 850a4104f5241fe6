#include "db.h"
#include <string>

struct Backend {
    std::string journal;
};

Backend *openBackend() {
    return new Backend{"begin"};
}

void closeBackend(Backend *b) {
    delete b;
}
