#pragma once

struct alignas(32) Biquad {
    float z[8];
};

struct Channel {
    int id;
    long opaque[4];
};

void channelInit(Channel *c);
