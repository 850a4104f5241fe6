// Copies of arguments in a vector are released by for_each with a generic scalar deleter.
#include "command.h"
#include <algorithm>
#include <cstring>
#include <string>

void Command::add(const std::string &word) {
    char *copy = new char[word.size() + 1]; // expect: array-mismatch
    words_.push_back(std::strcpy(copy, word.c_str()));
}
Command::~Command() {
    std::for_each(words_.begin(), words_.end(), DeleteObject());
}
