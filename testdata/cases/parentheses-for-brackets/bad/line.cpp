// A buffer is made with parentheses where brackets were meant, so one char meets delete[].
#include "line.h"

void LineReader::open(unsigned width) {
    close();
    line_ = new char(width + 1);
    line_[0] = '\0';
}
void LineReader::close() {
    delete[] line_; // expect: array-mismatch
    line_ = nullptr;
}
