/* From run-time events to findings. */
#include "reproduce/observe/observations.h"

#include "project/config.h"

#include <string.h>

/* Only the runtime's guard bytes find this, so it is not among the analyzer's rules. */
static const Rule rule_heap_overflow = {
    .id = "heap-overflow",
    .summary = "The bytes after a block were overwritten.",
    .description = "The program wrote past the end of a block. This is noticed when the block is released.",
    .at_run_time = "The neighbouring block or the allocator's own records are corrupted.",
    .wrong_example = "int main() {\n    char *text = new char[4];\n    text[4] = 0;\n    delete[] text;\n}\n",
    .right_example = "int main() {\n    char *text = new char[5];\n    text[4] = 0;\n    delete[] text;\n}\n",
    .limits = "Reported by `allocmatch run --guards` alone, and only for the 32 bytes that follow the block.",
    .cwe = (const char *const[]){"122", NULL},
    .cert = (const char *const[]){NULL},
    .usual_severity = SEVERITY_ERROR,
};

const char *observations_obstacle(const Workshop *workshop, const char *program, const char **blind_spot) {
    static const char *const sanitizers[] = {"__asan_init", "__hwasan_init", "__lsan_init",
                                             "__msan_init", "__tsan_init",   NULL};
    ElfFile *file = workshop->elf->open(program);
    if (!file)
        return NULL;
    const char *obstacle = NULL;
    if (!workshop->elf->takes_preload(file))
        obstacle = "is statically linked or not a 64-bit program";
    const GArray *symbols = workshop->elf->symbols(file);
    for (unsigned i = 0; !obstacle && i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        if (g_strv_contains(sanitizers, symbol->name))
            obstacle = "is built with a sanitizer, which has an allocator of its own";
        else if (symbol->is_defined && strcmp(symbol->name, "__cxa_allocate_exception") == 0)
            *blind_spot =
                "has a statically linked C++ library, so the runtime cannot see which form of new and delete it "
                "uses; link it with the shared one";
    }
    workshop->elf->close(file);
    return obstacle;
}

/* ---- Steps ---- */

static void add_step(GArray *steps, const Location *location, const char *message) {
    Step step = {*location, message};
    g_array_append_val(steps, step);
}

/* The user's callers, outermost first, and then the site itself. */
static void add_site(GArray *steps, const EventSite *site, const char *message, bool with_callers, Arena *arena) {
    enum { MOST_CALLERS = 6 };
    const Frame *frame = site_user_frame(site);
    if (!frame)
        return;
    const Frame *caller = frame + MIN(MOST_CALLERS, site->frames + site->frame_count - frame - 1);
    for (; with_callers && caller > frame; caller--)
        if (!caller->location.is_system && caller[-1].location.function)
            add_step(steps, &caller->location, arena_printf(arena, "calls '%s'", caller[-1].location.function));
    add_step(steps, &frame->location, message);
}

static const char *describe_origin(const EventSite *site, Arena *arena) {
    if (strcmp(site->name, "placement new") == 0)
        return "placed here";
    return strcmp(site->name, "operator") == 0 ? "entered here" : arena_printf(arena, "obtained from '%s'", site->name);
}

static void add_sites(const Event *event, bool with_callers, Arena *arena, GArray *steps) {
    bool is_repeated = g_str_has_prefix(event->rule, "double-");
    bool has_release = event->release.frame_count > 0;
    if (!is_repeated)
        add_site(steps, &event->earlier, describe_origin(&event->earlier, arena), with_callers, arena);
    add_site(steps, &event->origin, has_release ? describe_origin(&event->origin, arena) : event->message, with_callers,
             arena);
    add_site(steps, &event->handed, "handed over here", with_callers, arena);
    if (is_repeated)
        add_site(steps, &event->earlier,
                 strcmp(event->rule, "double-free") == 0 ? "first released here" : "first destroyed here", with_callers,
                 arena);
    add_site(steps, &event->release, event->message, with_callers, arena);
}

void observations_steps(const Event *event, Arena *arena, GArray *steps) {
    add_sites(event, false, arena, steps);
}

/* ---- Findings ---- */

static bool line_holds(Report *report, const EventSite *site, const char *text) {
    const Location *location = site->frame_count ? &site->frames[0].location : NULL;
    const Source *source = location && location->line ? sources_get(report->sources, location->path) : NULL;
    size_t length = 0;
    const char *line = source ? source_line(source, location->line, &length) : "";
    return g_strstr_len(line, (gssize)length, text);
}

/* A sized operator delete gets the wrong size from a delete expression through a base, or from a direct call. Only the
 * source can tell which it was. */
static const Rule *rule_of(const Event *event, Report *report) {
    if (event->is_wrong_size && line_holds(report, &event->origin, "new") &&
        !line_holds(report, &event->origin, "operator") && !line_holds(report, &event->origin, "OPERATOR") &&
        !line_holds(report, &event->release, "operator"))
        return &rule_type_mismatch;
    return strcmp(event->rule, rule_heap_overflow.id) == 0 ? &rule_heap_overflow : rule_find(event->rule);
}

static End end_of(const EventSite *site) {
    const Frame *frame = site_user_frame(site);
    return frame ? (End){.location = frame->location, .form = FORM_FUNCTION, .name = site->name} : (End){0};
}

static Finding finding_of(const Event *event, const Rule *rule, Arena *arena) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    add_sites(event, true, arena, steps);
    Finding finding = {
        .rule = rule,
        .severity = event->is_survivable && rule != &rule_type_mismatch ? SEVERITY_WARNING : SEVERITY_ERROR,
        .message = event->message,
        .origin = end_of(&event->origin),
        .release = end_of(&event->release),
        .earlier = end_of(&event->earlier),
        .steps = arena_copy(arena, steps->data, steps->len * sizeof(Step)),
        .step_count = steps->len,
    };
    finding.location = event->release.frame_count ? finding.release.location : finding.origin.location;
    if (event->is_wrong_size && rule == &rule_type_mismatch)
        finding.consequence = "the object is deleted through another type, such as a base without a virtual "
                              "destructor, so its own destructor does not run";
    if (!finding.location.line)
        finding.remedy = "build with -g to see source lines";
    return finding;
}

static bool passes_through(const EventSite *site, const char *const *patterns) {
    for (const char *const *pattern = patterns; *pattern; pattern++)
        for (unsigned i = 0; i < site->frame_count; i++)
            if (site->frames[i].location.function &&
                g_pattern_match_simple(*pattern, site->frames[i].location.function))
                return true;
    return false;
}

/* A fault in a library is still one that the program has, so only the rule's setting and the excluded paths apply. */
static bool apply_config(const Config *config, Finding *finding) {
    Finding own = *finding;
    own.location.is_system = own.origin.location.is_system = own.release.location.is_system = false;
    if (finding->rule == &rule_heap_overflow || !finding->location.path)
        return true;
    bool is_kept = config_apply(config, &own);
    finding->severity = own.severity;
    return is_kept;
}

static void append_place(GString *key, const Location *location) {
    g_string_append_printf(key, "\n%s:%u:%s", location->path ? location->path : "", location->line,
                           location->line || !location->function ? "" : location->function);
}

static void add_fault(const Event *event, const Config *config, GHashTable *seen, Report *report) {
    const Rule *rule = rule_of(event, report);
    if (!rule)
        return;
    Finding finding = finding_of(event, rule, report->arena);
    GString *key = g_string_new(rule->id);
    append_place(key, &finding.origin.location);
    append_place(key, &finding.release.location);
    if (g_hash_table_add(seen, g_string_free(key, false)) && apply_config(config, &finding))
        report_add(report, &finding);
}

static void add_notice(const Event *event, GHashTable *seen, Report *report) {
    Problem problem = {.cause = arena_printf(report->arena, "%s %s", event->program, event->message),
                       .is_fatal = event->is_blind,
                       .is_remark = !event->is_blind};
    if (g_hash_table_add(seen, g_strdup(problem.cause)))
        g_array_append_val(report->problems, problem);
}

void observations_report(const EventLog *log, const Config *config, const char *const *hidden_functions,
                         Report *report) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Event *event = log->events; event < log->events + log->count; event++) {
        if (event->kind == EVENT_NOTICE)
            add_notice(event, seen, report);
        else if (event->kind == EVENT_FAULT && !passes_through(&event->origin, hidden_functions) &&
                 !passes_through(&event->release, hidden_functions))
            add_fault(event, config, seen, report);
    }
    if (log->damaged_lines) {
        Problem problem = {.cause = "part of the runtime's log is unreadable, so faults may be missing",
                           .advice = "check that the temporary directory has room",
                           .is_fatal = true};
        g_array_append_val(report->problems, problem);
    }
}
