/* Aims every kind of repair at arbitrary source text, and prints the result. The first three bytes
 * choose the tokens: where the repair starts, how many it covers, and where the origin is. */
#include "report/formats.h"
#include "report/patch.h"
#include "report/suppression.h"
#include "support/fuzz.h"

enum { CHOICES = 3 };

static Location locate(const Source *source, size_t first, size_t more) {
    size_t count = (size_t)(source->code.end - source->code.first) + 1;
    first %= count;
    size_t start = (size_t)(source->code.first[first].start - source->text);
    size_t end = (size_t)(source->code.first[MIN(first + more, count - 1)].end - source->text);
    return (Location){.path = source->path,
                      .line = source_line_at(source, start),
                      .column = source_column_at(source, start),
                      .end_line = source_line_at(source, end),
                      .end_column = source_column_at(source, end)};
}

static void exercise(const Fix *fix, GString *out) {
    if (!fix)
        return;
    g_autoptr(GArray) patch = patch_new(&fix, 1);
    g_string_free(patch_apply(&g_array_index(patch, FilePatch, 0)), true);
    patch_append_diff(out, &g_array_index(patch, FilePatch, 0), "a.cpp");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Repair repairs[] = {
        {.kind = REPAIR_RELEASE, .text = "delete"},
        {.kind = REPAIR_RELEASE, .text = "delete[]"},
        {.kind = REPAIR_RELEASE, .text = "free", .needs_cast = true},
        {.kind = REPAIR_OWNER_ARRAY, .text = "T"},
        {.kind = REPAIR_DESTRUCTOR_CALL, .text = "T"},
        {.kind = REPAIR_ALIGNAS, .text = "T"},
    };
    if (size < CHOICES)
        return 0;
    Overlay overlay = {"/project/a.cpp", (const char *)data + CHOICES, size - CHOICES};
    g_autoptr(Report) report = report_new("/project", &overlay, 1);
    g_autoptr(GString) out = g_string_new(NULL);
    const Source *source = sources_get(report->sources, "a.cpp");
    Finding finding = {.rule = &rule_leak, .message = "m", .location = locate(source, data[0], data[1] % 16)};
    finding.origin = (End){.location = locate(source, data[2], 0), .alignment = 8};
    finding.release = (End){.name = "free", .form = data[1] & 16 ? FORM_PLACEMENT : FORM_FUNCTION};
    for (size_t i = 0; i < G_N_ELEMENTS(repairs); i++) {
        finding.repair = repairs[i];
        finding.repair.at = finding.location;
        const ReportEntry *entry = report_add(report, &finding);
        exercise(entry ? entry->fix : NULL, out);
    }
    exercise(suppression_fix(report->sources, &finding, report->arena), out);

    Style style = {.directory = "/project"};
    g_string_truncate(out, 0);
    format_text(out, report, &style);
    format_github(out, report, &style);
    format_json(out, report, &style);
    g_assert(g_utf8_validate(out->str, (gssize)out->len, NULL));
    return 0;
}
