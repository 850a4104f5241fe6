#include "out.h"

int main() {
    Target t = static_cast<Sink *>(new MemorySink);
    std::get<Sink *>(t)->write('x');
    closeTarget(t);
}
