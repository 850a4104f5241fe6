// Corrected form of: a singleton built in static storage is deleted at shutdown.
#include "log.h"
#include <new>

alignas(Log) static unsigned char room[sizeof(Log)];
static Log *instance;
Log &log_start() { return *(instance = new (room) Log); }
void log_stop() {
    instance->~Log();
    instance = nullptr;
}
