#include "tag.h"
#include <new>

int tagged[2];

struct Shader : Tracked {
    explicit Shader(int stage) {
        if (stage > 1)
            throw stage;
    }
};

int main(int argc, char **) {
    try {
        delete new (Render) Shader(argc);
    } catch (int) {
        return 1;
    }
}
