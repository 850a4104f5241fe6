#pragma once
#include <string>
#include <vector>

struct DeleteObject { template <class T> void operator()(T *p) const { delete p; } };
struct DeleteArray { template <class T> void operator()(T *p) const { delete[] p; } };
class Command {
public:
    void add(const std::string &word);
    ~Command();
private:
    std::vector<char *> words_;
};
