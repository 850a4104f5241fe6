#pragma once

#ifdef __cplusplus
extern "C" {
#endif
typedef struct { int offset, length; } hit;
int find_hits(const char *text, hit **hits);
void destroy_hits(hit *hits);
#ifdef __cplusplus
}
#endif
