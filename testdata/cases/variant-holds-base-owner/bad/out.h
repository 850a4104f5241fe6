#pragma once
#include <string>
#include <variant>

struct Sink {
    virtual void write(char c) = 0;
};

struct MemorySink : Sink {
    std::string data;

    void write(char c) override {
        data += c;
    }
};

using Target = std::variant<int, Sink *>;
void closeTarget(Target &t);
