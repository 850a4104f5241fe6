// Corrected form of: strings are copied into raw storage by uninitialized_copy, and only the storage is released.
#include <memory>
#include <new>
#include <string>

int main() {
    const std::string source[2] = {std::string(64, 'a'), std::string(64, 'b')};
    auto *copies = static_cast<std::string *>(::operator new(sizeof source));
    std::uninitialized_copy(source, source + 2, copies);
    const bool ok = copies[1] == source[1];
    std::destroy(copies, copies + 2);
    ::operator delete(copies);
    return !ok;
}
