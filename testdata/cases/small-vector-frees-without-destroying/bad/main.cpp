// A hand-written vector's destructor releases its storage and forgets the elements.
#include "vec.h"
#include <string>

int main() {
    Vec<int> numbers(2);
    numbers.push(1);
    Vec<std::string> names(2);
    names.push(std::string(64, 'n'));
}
