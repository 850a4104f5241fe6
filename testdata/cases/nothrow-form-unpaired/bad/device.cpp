// A class's nothrow operator new has no matching operator delete for a constructor that throws.
#include "device.h"
#include <new>

Device::Device(int port) { if (port < 0) throw port; }
Device *open_device(int port) { return new (std::nothrow) Device(port); }
