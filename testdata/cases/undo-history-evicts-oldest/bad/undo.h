#pragma once
#include <deque>

struct Step {
    int length;
    char *text;
};

class History {
public:
    void record(const char *s);
    ~History();

private:
    std::deque<Step> steps_;
};
