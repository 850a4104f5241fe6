// Corrected form of: one of two derived classes fills the base's buffer with a single object, and the base releases an array.
#include "attribute.h"

Attribute::~Attribute() { delete[] values_; }
Colour::Colour() { values_ = new float[3](); }
Opacity::Opacity() { values_ = new float[1]{1}; }
