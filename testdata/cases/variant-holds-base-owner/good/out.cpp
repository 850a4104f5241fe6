#include "out.h"

void closeTarget(Target &t) {
    if (Sink **s = std::get_if<Sink *>(&t)) {
        delete *s;
    }
    t = -1;
}
