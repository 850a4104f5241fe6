// Corrected form of: listeners are kept by their interface, which has virtual methods but no virtual destructor.
#include "bus.h"

Bus::~Bus() {
    for (Listener *listener : listeners_) delete listener;
}
