/* Symbolizes a log, opening each module and looking each address up once. */
#include "reproduce/observe/symbolizer.h"

#include "reproduce/names.h"
#include "support/path.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Workshop *workshop;
    const char *root;
    GHashTable *modules; /* path -> ElfFile, or NULL */
    GHashTable *frames;  /* "offset module" -> GArray of Frame */
} Symbolizer;

static Location source_location(const Symbolizer *symbolizer, const ElfFrame *found) {
    g_autofree char *path = path_resolve(found->directory ? found->directory : symbolizer->root, found->path);
    /* Standard libraries live under /usr, or in a folder named c++ wherever their compiler is. */
    bool is_library = g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/lib") ||
                      g_str_has_prefix(path, "/usr/local/include/") || strstr(path, "/include/c++/");
    return (Location){.path = arena_strdup(symbolizer->workshop->arena, path_from_root(symbolizer->root, path)),
                      .line = found->line,
                      .column = found->column,
                      .is_system = is_library};
}

static Frame make_frame(const Symbolizer *symbolizer, const ElfFrame *found, const char *module) {
    Arena *arena = symbolizer->workshop->arena;
    Frame frame = {.location = {.path = *module ? module : NULL, .is_system = true},
                   .function_line = found->function_line};
    if (found->path && found->line)
        frame.location = source_location(symbolizer, found);
    if (found->symbol) {
        g_autofree char *name = plain_symbol_name(symbolizer->workshop->elf, found->symbol);
        frame.symbol = arena_strdup(arena, found->symbol);
        frame.location.function = arena_strdup(arena, name);
    }
    return frame;
}

static ElfFile *module_at(Symbolizer *symbolizer, const char *path) {
    if (!g_hash_table_contains(symbolizer->modules, path))
        g_hash_table_insert(symbolizer->modules, (char *)path, symbolizer->workshop->elf->open(path));
    return g_hash_table_lookup(symbolizer->modules, path);
}

static const GArray *frames_at(Symbolizer *symbolizer, const CodeAddress *address) {
    g_autofree char *key = g_strdup_printf("%" PRIx64 " %s", address->offset, address->module);
    GArray *frames = g_hash_table_lookup(symbolizer->frames, key);
    if (frames)
        return frames;
    g_autoptr(GArray) found = g_array_new(false, true, sizeof(ElfFrame));
    ElfFile *module = module_at(symbolizer, address->module);
    if (module)
        symbolizer->workshop->elf->locate(module, address->offset, found);
    else
        g_array_set_size(found, 1);
    frames = g_array_new(false, false, sizeof(Frame));
    for (unsigned i = 0; i < found->len; i++) {
        Frame frame = make_frame(symbolizer, &g_array_index(found, ElfFrame, i), address->module);
        if (!frame.location.line && !frame.location.function)
            frame.location.function = arena_printf(symbolizer->workshop->arena, "0x%" PRIx64, address->offset);
        g_array_append_val(frames, frame);
    }
    g_hash_table_insert(symbolizer->frames, g_steal_pointer(&key), frames);
    return frames;
}

static void symbolize_site(Symbolizer *symbolizer, EventSite *site) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    for (unsigned i = 0; i < site->address_count; i++) {
        const GArray *more = frames_at(symbolizer, &site->addresses[i]);
        g_array_append_vals(frames, more->data, more->len);
    }
    site->frames = arena_copy(symbolizer->workshop->arena, frames->data, frames->len * sizeof(Frame));
    site->frame_count = frames->len;
}

EventLog symbolized_events(const Workshop *workshop, const char *log, const char *root) {
    g_autoptr(GHashTable) modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)workshop->elf->close);
    g_autoptr(GHashTable) frames =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Symbolizer symbolizer = {workshop, root, modules, frames};
    EventLog events = events_read(log, workshop->arena);
    for (Event *event = events.events; event < events.events + events.count; event++) {
        symbolize_site(&symbolizer, &event->origin);
        symbolize_site(&symbolizer, &event->release);
        symbolize_site(&symbolizer, &event->earlier);
        symbolize_site(&symbolizer, &event->handed);
    }
    return events;
}
