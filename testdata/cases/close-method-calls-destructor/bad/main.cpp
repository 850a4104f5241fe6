// A close method calls the destructor of an object that a unique_ptr owns.
#include "port.h"
#include <memory>

int main() {
    auto port = std::make_unique<Port>();
    port->close();
}
