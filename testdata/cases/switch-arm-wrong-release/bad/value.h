#pragma once

struct Value {
    enum Kind { NONE, TEXT, NUMBERS } kind = NONE;
    union { char *text; double *numbers; };
    void set_text(const char *source);
    void set_numbers(int count);
    void clear();
};
