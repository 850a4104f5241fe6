#include "undo.h"
#include <cstring>

void History::record(const char *s) {
    int n = strlen(s);
    steps_.push_back({n, strcpy(new char[n + 1], s)});
    if (steps_.size() > 2) {
        delete[] steps_.front().text;
        steps_.pop_front();
    }
}

History::~History() {
    for (Step &s : steps_)
        delete[] s.text;
}
