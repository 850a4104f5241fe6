#pragma once

struct text { int references; char bytes[8]; };
struct text *text_new(const char *bytes);
void text_unref(struct text *text);
