#include "event.h"

int main() {
    Event e;
    return makeTouch(e)->id;
}
