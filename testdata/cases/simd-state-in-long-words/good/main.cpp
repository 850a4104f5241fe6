#include "filter.h"

int main() {
    Channel c;
    channelInit(&c);
    return c.id;
}
