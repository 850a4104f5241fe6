#pragma once
#include <stdlib.h>

struct codec;
void codec_close(struct codec *codec);
#ifdef __clang__
struct codec *codec_open(int rate) __attribute__((ownership_returns(codec)));
void codec_close(struct codec *codec) __attribute__((ownership_takes(codec, 1)));
#else
struct codec *codec_open(int rate) __attribute__((malloc(codec_close)));
#endif
int probe_rate(int rate);
