// Corrected form of: an optional's emplace builds a new value over the one that it already holds.
#include "maybe.h"
#include <string>

int main() {
    Maybe<std::string> title;
    title.emplace(64, 'a');
    title.emplace(64, 'b');
}
