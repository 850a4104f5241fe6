/* Notices files that change on disk. It polls, because few editors watch files on a server's behalf. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Watch Watch;

Watch *watch_new(void);
void watch_free(Watch *watch);

/* The file need not exist. If it was written after `read_time` (as g_get_real_time), the next poll reports it. */
void watch_add(Watch *watch, const char *path, int64_t read_time);
bool watch_has(const Watch *watch, const char *path);

/* Whether any file was written, made or removed since the last poll. */
bool watch_poll(Watch *watch);
