#include "bus.h"
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <queue>

static std::queue<Message> pending;

void post(int id, std::uintptr_t param) {
    pending.push({id, param});
}

void pump() {
    while (!pending.empty()) {
        Message m = pending.front();
        pending.pop();
        if (m.id != 7)
            continue;
        char *title = reinterpret_cast<char *>(m.param);
        puts(title);
        free(title);
    }
}
