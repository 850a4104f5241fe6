#pragma once

struct Descriptor {
    void *(*instantiate)(int rate);
    void (*cleanup)(void *);
};

const Descriptor *descriptor();
