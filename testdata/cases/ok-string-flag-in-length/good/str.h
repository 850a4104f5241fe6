#pragma once

struct str {
    const char *p;
    unsigned bits;
};
struct str str_ref(const char *s);
struct str str_own(const char *s);
void str_drop(struct str s);
