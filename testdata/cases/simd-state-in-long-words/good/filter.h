#pragma once

struct alignas(32) Biquad {
    float z[8];
};

struct Channel {
    int id;
    alignas(32) long opaque[4];
};

void channelInit(Channel *c);
