// A clone is made with ::new, so the class's own operator delete gets a block that it never gave out.
#include "event.h"
#include <memory>

int main() {
    Event original;
    std::unique_ptr<Event> copy(original.clone()); // expect: operator-mismatch
    return copy->code;
}
