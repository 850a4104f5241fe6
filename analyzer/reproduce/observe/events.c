/* Reads the runtime's log. */
#include "reproduce/observe/events.h"

#include "support/json_reader.h"

#include <string.h>

static const char *text_of(const cJSON *node, Arena *arena) {
    return cJSON_IsString(node) ? arena_strdup(arena, node->valuestring) : "";
}

/* A stack is a list of [offset, module]. */
static EventSite parse_site(const cJSON *object, Arena *arena) {
    const cJSON *stack = json_member(object, "stack");
    CodeAddress *addresses = ARENA_NEW(arena, CodeAddress, cJSON_GetArraySize(stack));
    unsigned count = 0;
    JSON_FOR_EACH(frame, stack) {
        double offset = cJSON_GetNumberValue(cJSON_GetArrayItem(frame, 0));
        if (offset >= 0 && offset < 0x1p53)
            addresses[count++] = (CodeAddress){text_of(cJSON_GetArrayItem(frame, 1), arena), (uint64_t)offset};
    }
    return (EventSite){text_of(json_member(object, "name"), arena), addresses, count, NULL, 0};
}

static const char *const *parse_arguments(const cJSON *list, Arena *arena) {
    const char **arguments = ARENA_NEW(arena, const char *, cJSON_GetArraySize(list) + 1), **next = arguments;
    JSON_FOR_EACH(argument, list) {
        *next++ = text_of(argument, arena);
    }
    return arguments;
}

static bool parse_event(const cJSON *object, Arena *arena, Event *event) {
    static const char *const kinds[] = {
        [EVENT_START] = "start", [EVENT_NOTICE] = "notice", [EVENT_REACHED] = "reached", [EVENT_FAULT] = "fault"};
    size_t kind = 0;
    while (kind < G_N_ELEMENTS(kinds) &&
           g_strcmp0(cJSON_GetStringValue(json_member(object, "event")), kinds[kind]) != 0)
        kind++;
    if (kind == G_N_ELEMENTS(kinds))
        return false;
    *event = (Event){
        .kind = (EventKind)kind,
        .program = text_of(json_member(object, "program"), arena),
        .directory = text_of(json_member(object, "directory"), arena),
        .arguments = parse_arguments(json_member(object, "arguments"), arena),
        .rule = text_of(json_member(object, "rule"), arena),
        .message = text_of(json_member(object, "message"), arena),
        .is_blind = cJSON_IsTrue(json_member(object, "blind")),
        .is_survivable = cJSON_IsTrue(json_member(object, "survivable")),
        .is_wrong_size = cJSON_IsTrue(json_member(object, "wrong_size")),
        .origin = parse_site(json_member(object, "origin"), arena),
        .release = parse_site(json_member(object, "release"), arena),
        .earlier = parse_site(json_member(object, "earlier"), arena),
        .handed = parse_site(json_member(object, "handed"), arena),
    };
    return true;
}

EventLog events_parse(const char *text, size_t length, Arena *arena) {
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(Event));
    unsigned damaged_lines = 0;
    for (size_t start = 0; start < length;) {
        const char *newline = memchr(text + start, '\n', length - start);
        size_t end = newline ? (size_t)(newline - text) : length;
        cJSON *object = cJSON_ParseWithLength(text + start, end - start);
        Event event;
        if (parse_event(object, arena, &event))
            g_array_append_val(events, event);
        else
            damaged_lines++;
        cJSON_Delete(object);
        start = end + 1;
    }
    return (EventLog){arena_copy(arena, events->data, events->len * sizeof(Event)), events->len, damaged_lines};
}

EventLog events_read(const char *path, Arena *arena) {
    g_autofree char *text = NULL;
    size_t length = 0;
    g_file_get_contents(path, &text, &length, NULL);
    return events_parse(text, length, arena);
}

const Frame *site_user_frame(const EventSite *site) {
    for (unsigned i = 0; i < site->frame_count; i++)
        if (!site->frames[i].location.is_system)
            return &site->frames[i];
    return site->frame_count ? site->frames : NULL;
}
