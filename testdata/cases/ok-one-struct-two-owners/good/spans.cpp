// Two classes embed the same plain struct and fill it from different families.
#include "spans.h"
#include <cstdlib>

Input::Input() { span_.data = static_cast<char *>(std::malloc(span_.size = 16)); }
Input::~Input() { std::free(span_.data); }
Output::Output() { span_.data = new char[span_.size = 16]; }
Output::~Output() { delete[] span_.data; }
