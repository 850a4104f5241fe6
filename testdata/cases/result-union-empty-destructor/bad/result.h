#pragma once
#include <string>

class Result {
public:
    explicit Result(int value) : ok_(true), value_(value) {}
    explicit Result(const char *error);
    Result(const Result &) = delete;
    ~Result();
private:
    bool ok_;
    union { int value_; std::string error_; };
};
