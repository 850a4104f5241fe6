#include "log.h"
#include <cstdlib>

Fatal::~Fatal() { std::abort(); }
