#pragma once

struct Codec {
    int id;
};

bool registerCodec(Codec *c);
void shutdownCodecs();
