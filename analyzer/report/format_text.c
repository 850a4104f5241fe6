/* The text format: compiler style, so that editors can jump through it. */
#include "report/formats.h"
#include "support/text.h"

#include <string.h>

enum {
    TAB_WIDTH = 8,
    EXCERPT_BEFORE = 80, /* bytes of a long line shown before the caret */
    EXCERPT_AFTER = 120,
    STEPS_AT_EACH_END = 2, /* of those between the ends */
};

#define BOLD "1"
#define GREEN "1;32"

typedef struct {
    GString *out;
    const Report *report;
    const Style *style;
} Printer;

static void print_in(const Printer *printer, const char *color, const char *text) {
    if (printer->style->has_color)
        g_string_append_printf(printer->out, "\033[%sm", color);
    text_append_visible(printer->out, text, -1);
    if (printer->style->has_color)
        g_string_append(printer->out, "\033[0m");
}

static void print_place(const Printer *printer, const Location *location) {
    g_autofree char *path =
        location->path ? format_path(printer->report, printer->style, location->path) : g_strdup("allocmatch");
    /* A line that starts with :: is a command to GitHub's runner. */
    g_autoptr(GString) place = g_string_new(g_ascii_isalnum(*path) || strchr("/._", *path) ? "" : "./");
    g_string_append(place, path);
    if (location->line)
        g_string_append_printf(place, ":%u", location->line);
    if (location->line && location->column)
        g_string_append_printf(place, ":%u", location->column);
    print_in(printer, BOLD, g_string_append(place, ": ")->str);
}

static void print_heading(const Printer *printer, const Location *location, Label label, const char *message) {
    static const struct {
        const char *color, *text;
    } labels[] = {
        [LABEL_ERROR] = {"1;31", "error: "},
        [LABEL_WARNING] = {"1;35", "warning: "},
        [LABEL_NOTE] = {"1;36", "note: "},
    };
    print_place(printer, location);
    print_in(printer, labels[label].color, labels[label].text);
    print_in(printer, label == LABEL_NOTE ? "0" : BOLD, message);
    /* Without a line, the function is all there is to go by. */
    if (!location->line && location->function)
        text_append_visible_printf(printer->out, " (in %s)", location->function);
    g_string_append_c(printer->out, '\n');
}

/* ---- Source lines ---- */

static unsigned display_width(const char *text) {
    unsigned width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += character < 0x80 ? 1 : !g_unichar_iszerowidth(character) + g_unichar_iswide(character);
    }
    return width;
}

/* Gives the width of all that `line` then holds. */
static unsigned append_code(GString *line, const char *start, const char *end) {
    for (const char *tab = NULL; (tab = memchr(start, '\t', (size_t)(end - start))); start = tab + 1) {
        text_append_visible(line, start, tab - start);
        g_string_append_printf(line, "%*s", (int)(TAB_WIDTH - display_width(line->str) % TAB_WIDTH), "");
    }
    text_append_visible(line, start, end - start);
    return display_width(line->str);
}

/* Moves a cut off the middle of a character. */
static const char *character_start(const char *at) {
    for (int i = 0; i < 3 && (*at & 0xc0) == 0x80; i++)
        at--;
    return at;
}

static void print_excerpt(const Printer *printer, const Location *location) {
    const Source *source = sources_at(printer->report->sources, location);
    if (!source)
        return;
    size_t length = 0;
    const char *line_start = source_line(source, location->line, &length);
    const char *line_end = line_start + length;
    line_start += text_mark_length(line_start, length);
    size_t start = 0;
    size_t end = 0;
    source_span(source, location, &start, &end);
    const char *marked = CLAMP(source->text + start, line_start, line_end);
    bool cuts_start = marked - line_start > EXCERPT_BEFORE && length > EXCERPT_BEFORE + EXCERPT_AFTER;
    bool cuts_end = line_end - marked > EXCERPT_AFTER + EXCERPT_BEFORE;
    const char *shown_end = cuts_end ? character_start(marked + EXCERPT_AFTER) : line_end;
    const char *marked_end = CLAMP(source->text + end, marked, shown_end);

    g_autoptr(GString) line = g_string_new(cuts_start ? "..." : "");
    unsigned indent = append_code(line, cuts_start ? character_start(marked - EXCERPT_BEFORE / 2) : line_start, marked);
    unsigned width = append_code(line, marked, marked_end) - indent;
    append_code(line, marked_end, shown_end);
    g_autofree char *number = g_strdup_printf("%5u", location->line);
    g_string_append_printf(printer->out, "%s | %s%s\n%*s | %*s", number, line->str, cuts_end ? "..." : "",
                           (int)strlen(number), "", (int)indent, "");
    g_autofree char *caret = g_strnfill(MAX(width, 1), '~');
    caret[0] = '^';
    print_in(printer, GREEN, caret);
    g_string_append_c(printer->out, '\n');
}

/* ---- Findings ---- */

/* Further lines of the text stand behind a bar, so none of them can pass for a finding or a command. */
static void print_field(const Printer *printer, const char *name, const char *text) {
    if (!text || !*text)
        return;
    g_string_append(printer->out, "  ");
    print_in(printer, BOLD, name);
    while (*text) {
        size_t length = strcspn(text, "\n");
        text_append_visible(g_string_append_c(printer->out, ' '), text, (gssize)length);
        text += length + (text[length] == '\n');
        g_string_append(printer->out, *text ? "\n      |" : "\n");
    }
}

static bool stands_at_any(const Step *step, const Step *others, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (locations_start_together(&step->location, &others[i].location))
            return true;
    return false;
}

static void print_end(const Printer *printer, const Step *end) {
    print_heading(printer, &end->location, LABEL_NOTE, end->message);
    print_excerpt(printer, &end->location);
}

/* The other ends with their source lines, and between them the first and last few steps with none. */
static void print_trace(const Printer *printer, const Finding *finding) {
    Step ends[MAX_OTHER_ENDS + 1] = {{.location = finding->location}};
    unsigned end_count = 1 + finding_other_ends(finding, ends + 1);
    for (unsigned i = 1; i < end_count; i++)
        if (!stands_at_any(&ends[i], finding->steps, finding->step_count))
            print_end(printer, &ends[i]);

    unsigned between = 0;
    for (uint32_t i = 0; i < finding->step_count; i++)
        between += !stands_at_any(&finding->steps[i], ends, end_count);
    unsigned hidden = between > 2 * STEPS_AT_EACH_END + 1 ? between - 2 * STEPS_AT_EACH_END : 0;
    unsigned passed = 0;
    for (uint32_t i = 0; i < finding->step_count; i++) {
        const Step *step = &finding->steps[i];
        if (stands_at_any(step, ends, end_count)) {
            if (!stands_at_any(step, ends, 1) && !stands_at_any(step, finding->steps, i))
                print_end(printer, step);
            continue;
        }
        passed++;
        if (passed <= STEPS_AT_EACH_END || passed > STEPS_AT_EACH_END + hidden) {
            print_heading(printer, &step->location, LABEL_NOTE, step->message);
        } else if (passed == STEPS_AT_EACH_END + 1) {
            g_string_append_printf(printer->out, "  (%u more steps; --format json has them all)\n", hidden);
        }
    }
}

static void print_reproduction(const Printer *printer, const Reproduction *reproduction) {
    print_field(printer, "reproduction:", reproduction_name(reproduction->status));
    print_field(printer, "detail:", reproduction->detail);
    for (uint32_t i = 0; i < reproduction->event_count; i++) {
        const Step *event = &reproduction->events[i];
        g_autofree char *path =
            event->location.line ? format_path(printer->report, printer->style, event->location.path) : NULL;
        g_autofree char *text =
            path ? g_strdup_printf("%s (%s:%u)", event->message, path, event->location.line) : g_strdup(event->message);
        print_field(printer, "observed:", text);
    }
    print_field(printer, "driver:", reproduction->driver);
    print_field(printer, "repeat:", reproduction->command);
    print_field(printer, "debug:", reproduction->debug_command);
}

static void print_entry(const Printer *printer, const ReportEntry *entry) {
    const Finding *finding = &entry->finding;
    g_autofree char *message = g_strdup_printf("%s [%s]", finding->message, finding->rule->id);
    print_heading(printer, &finding->location, finding->severity == SEVERITY_ERROR ? LABEL_ERROR : LABEL_WARNING,
                  message);
    print_excerpt(printer, &finding->location);
    print_trace(printer, finding);
    print_field(printer, "consequence:", finding->consequence);
    print_field(printer, "remedy:", finding->remedy);
    print_reproduction(printer, &entry->reproduction);
}

void format_text(GString *out, const Report *report, const Style *style) {
    for (unsigned i = 0; i < report->entries->len; i++) {
        print_entry(&(Printer){out, report, style}, report_entry(report, i));
        g_string_append_c(out, '\n');
    }
}

void format_text_line(GString *out, const Report *report, const Style *style, const Location *location, Label label,
                      const char *message) {
    print_heading(&(Printer){out, report, style}, location, label, message);
}

void format_text_problem(GString *out, const Report *report, const Style *style, const Problem *problem) {
    Printer printer = {out, report, style};
    g_autofree char *first_line = g_strndup(problem->cause, strcspn(problem->cause, "\n"));
    print_heading(&printer, &problem->location, problem->is_fatal ? LABEL_ERROR : LABEL_NOTE, first_line);
    const char *rest = strchr(problem->cause, '\n');
    print_field(&printer, "detail:", rest ? rest + 1 : NULL);
    print_field(&printer, "remedy:", problem->advice);
}
