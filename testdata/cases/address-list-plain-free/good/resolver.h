#pragma once
#include <netdb.h>
struct resolver { struct addrinfo *addresses, *current; };
int resolver_start(struct resolver *resolver, const char *port);
void resolver_stop(struct resolver *resolver);
