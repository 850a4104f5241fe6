/* The runtime's log: one JSON object a line, as runtime/report.c writes it. */
#pragma once

#include "engine/finding.h"
#include "support/arena.h"

typedef struct {
    const char *module;
    uint64_t offset;
} CodeAddress;

typedef struct {
    Location location;      /* with no line, its path is the module's; anything outside the user's code is a system's */
    const char *symbol;     /* or NULL */
    uint32_t function_line; /* where the function is defined, or 0 */
} Frame;

/* Innermost first. The frames are there once the event has been symbolized. */
typedef struct {
    const char *name;
    const CodeAddress *addresses;
    unsigned address_count;
    const Frame *frames;
    unsigned frame_count;
} EventSite;

typedef enum { EVENT_START, EVENT_NOTICE, EVENT_REACHED, EVENT_FAULT } EventKind;

/* No text is NULL. */
typedef struct {
    EventKind kind;
    const char *program, *directory;
    const char *const *arguments; /* NULL-terminated; empty if they were not logged */
    const char *rule, *message;
    bool is_blind;                              /* of a notice: the runtime could not do what was asked of it */
    bool is_survivable;                         /* common allocators get away with it */
    bool is_wrong_size;                         /* the only evidence is the size that a sized delete was given */
    EventSite origin, release, earlier, handed; /* see Fault in runtime/runtime.h; EVENT_REACHED has a `release` */
} Event;

typedef struct {
    Event *events;
    unsigned count;
    unsigned damaged_lines; /* the program under test can write anywhere, and a full disk cuts lines short */
} EventLog;

EventLog events_parse(const char *text, size_t length, Arena *arena);
/* A missing file is an empty log. */
EventLog events_read(const char *path, Arena *arena);

/* The innermost frame in the user's code, else the innermost of all; NULL if there is none. */
const Frame *site_user_frame(const EventSite *site);
