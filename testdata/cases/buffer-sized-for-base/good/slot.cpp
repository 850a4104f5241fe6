// Corrected form of: a member buffer is sized for the base class, and a larger derived one is built in it.
#include "slot.h"
#include <new>

Slot::Slot() { filter_ = new (room_) Biquad; }
