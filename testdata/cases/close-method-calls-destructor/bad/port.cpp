#include "port.h"

void Port::close() { this->~Port(); } // expect: double-destroy
