#pragma once
#include <type_traits>

class Client {
public:
    Client();
    ~Client();
private:
    struct Details;
    std::aligned_storage<64, 16>::type room_;
};
