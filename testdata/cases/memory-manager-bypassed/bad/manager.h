#pragma once
#include <cstddef>

struct MemoryManager {
    virtual void *allocate(std::size_t size) = 0;
    virtual void deallocate(void *block) = 0;
protected:
    ~MemoryManager() = default;
};
MemoryManager &default_manager();
class Token {
public:
    Token(const char *text, MemoryManager &manager);
    ~Token();
private:
    MemoryManager &manager_;
    char *text_;
};
