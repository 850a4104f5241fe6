#include "bus.h"
#include <string>

struct Logger : Listener {
    std::string lines;
    void notify(int event) override { lines += std::to_string(event); }
};
void add_logger(Bus &bus) { bus.adopt(new Logger); }
