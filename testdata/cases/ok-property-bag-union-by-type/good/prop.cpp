#include "prop.h"
#include <cstdlib>

void clear(Prop &p) {
    switch (p.type) {
    case Prop::Name:
        free(p.data);
        break;
    case Prop::Curve:
        delete[] static_cast<float *>(p.data);
        break;
    case Prop::Scale:
        delete static_cast<float *>(p.data);
        break;
    }
}
