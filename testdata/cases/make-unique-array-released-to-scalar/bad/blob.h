#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>

struct Blob { std::shared_ptr<std::uint8_t> bytes; std::size_t size; };
Blob read_blob(std::size_t size);
