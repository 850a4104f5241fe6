#include <ostream>
#include <sstream>

struct Output {
    std::ostream *stream;
    void open() { stream = new std::ostream(new std::stringbuf); }
    void close() {
        delete stream->rdbuf();
        delete stream;
    }
};
