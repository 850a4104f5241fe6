// A resolver keeps getaddrinfo's list and releases it with free.
#include "resolver.h"
#include <stddef.h>
#include <stdlib.h>

int resolver_start(struct resolver *resolver, const char *port) {
    struct addrinfo hints = {.ai_flags = AI_NUMERICSERV | AI_PASSIVE};
    if (getaddrinfo(NULL, port, &hints, &resolver->addresses) != 0) return -1;
    resolver->current = resolver->addresses;
    return 0;
}
void resolver_stop(struct resolver *resolver) {
    free(resolver->addresses); // expect: family-mismatch
}
