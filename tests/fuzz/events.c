/* The program under test can write anything into the runtime's log. Each line is an event or counted as damaged. */
#include "reproduce/observe/events.h"
#include "reproduce/names.h"
#include "reproduce/observe/match.h"
#include "support/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Arena) arena = arena_new();
    EventLog log = events_parse((const char *)data, size, arena);
    unsigned lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += data[i] == '\n' || i + 1 == size;
    g_assert(log.count + log.damaged_lines == lines);
    for (unsigned i = 0; i < log.count; i++) {
        const Event *event = &log.events[i];
        g_autofree char *name = plain_name(event->message);
        g_assert(strlen(name) <= strlen(event->message));
        for (unsigned j = 0; j < event->release.address_count; j++)
            g_assert(event->release.addresses[j].module);
    }
    /* Without frames, nothing can be confirmed. */
    for (size_t i = 0; i < rule_count; i++)
        g_assert(!match_fault(&(Finding){.rule = all_rules[i]}, &log));
    return 0;
}
