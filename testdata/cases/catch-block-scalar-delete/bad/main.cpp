// Only the handler that cleans up before rethrowing uses the wrong form.
#include <stdexcept>

static void validate(const short *samples, int count) {
    if (count % 2 != 0 || samples[0] != 0) throw std::runtime_error("odd frame");
}

static void decode(int count) {
    short *samples = new short[count]();
    try {
        validate(samples, count);
    } catch (...) {
        delete samples; // expect: array-mismatch
        throw;
    }
    delete[] samples;
}

int main(int argc, char **) {
    try { decode(argc + 2); } catch (const std::exception &) {}
}
