#include "event.h"

int main() {
    Event a = Audio{new short[512]()};
    Event k = Key{new int(13)};
    retire(a);
    retire(k);
}
