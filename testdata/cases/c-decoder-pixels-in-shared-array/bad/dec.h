#pragma once

#ifdef __cplusplus
extern "C"
#endif
    int decode(int side, unsigned char **out);
