#pragma once

class Gamma {
public:
    static unsigned char apply(unsigned char value);
    static void shutdown();
private:
    static unsigned char *table_;
};
