#include "port.h"

void Port::close() { name_.clear(); }
