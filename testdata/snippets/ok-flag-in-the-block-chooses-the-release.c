/* A bit in each list says whether the C library or this code made it. */
#include <netdb.h>
#include <stdlib.h>

enum { MADE_HERE = 0x40000000 };

void addresses_free(struct addrinfo *list) {
    if (!(list->ai_flags & MADE_HERE)) {
        freeaddrinfo(list);
        return;
    }
    while (list) {
        struct addrinfo *next = list->ai_next;
        free(list);
        list = next;
    }
}

struct request {
    struct addrinfo *answer;
};

void resolve(struct request *request, const char *host) { getaddrinfo(host, NULL, NULL, &request->answer); }

void answer_locally(struct request *request, int flags) {
    request->answer = calloc(1, sizeof *request->answer);
    if (request->answer)
        request->answer->ai_flags = flags | MADE_HERE;
}

void finish(struct request *request) { addresses_free(request->answer); }
