// Corrected form of: an IPv6 address is deleted as the smaller generic sockaddr.
#include <netinet/in.h>

static sockaddr *any_address() {
    sockaddr_in6 *address = new sockaddr_in6();
    address->sin6_family = AF_INET6;
    return reinterpret_cast<sockaddr *>(address);
}

int main() {
    sockaddr *address = any_address();
    const bool ok = address->sa_family == AF_INET6;
    delete reinterpret_cast<sockaddr_in6 *>(address);
    return !ok;
}
