// Corrected form of: a lazily built static lookup table is released by a shutdown function with scalar delete.
#include "gamma.h"

unsigned char *Gamma::table_;
unsigned char Gamma::apply(unsigned char value) {
    if (!table_) {
        table_ = new unsigned char[256];
        for (int i = 0; i < 256; ++i) table_[i] = i * i / 255;
    }
    return table_[value];
}
void Gamma::shutdown() {
    delete[] table_;
    table_ = 0;
}
