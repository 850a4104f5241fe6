#include "event.h"
#include <new>

Touch *makeTouch(Event &e) {
    e.type = 4;
    return new (e.payload) Touch();
}
