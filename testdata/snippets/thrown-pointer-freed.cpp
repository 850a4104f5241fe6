#include <cstdlib>

struct Failure {
    int code;
};

static void fail() { throw new Failure{2}; }

int main() {
    try {
        fail();
    } catch (Failure *failure) {
        std::free(failure); // expect: family-mismatch
    }
}
