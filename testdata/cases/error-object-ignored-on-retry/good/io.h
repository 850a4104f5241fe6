#pragma once

struct error {
    int code;
};

int try_open(const char *name, struct error **err);
