// An array from make_unique is released from its owner and adopted by a scalar shared_ptr.
#include "blob.h"
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

Blob read_blob(std::size_t size) {
    auto scratch = std::make_unique<std::uint8_t[]>(size);
    std::memset(scratch.get(), 1, size);
    return Blob{std::shared_ptr<std::uint8_t>(scratch.release()), size}; // expect: array-mismatch
}
