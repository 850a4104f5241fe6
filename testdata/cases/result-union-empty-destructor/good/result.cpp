// Corrected form of: a result type places its error text in a union and has an empty destructor.
#include "result.h"
#include <new>
#include <string>

Result::Result(const char *error) : ok_(false) { new (&error_) std::string(error); }
Result::~Result() { if (!ok_) error_.~basic_string(); }
