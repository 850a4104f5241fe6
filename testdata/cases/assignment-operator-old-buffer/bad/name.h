#pragma once

class Name {
public:
    explicit Name(const char *text) : text_(duplicate(text)) {}
    Name(const Name &other) : text_(duplicate(other.text_)) {}
    Name &operator=(const Name &other);
    ~Name() { delete[] text_; }
private:
    static char *duplicate(const char *text);
    char *text_;
};
