/* A baseline that can be read can be written, and reads back whole. */
#include "report/baseline.h"
#include "support/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline = baseline_parse("fuzz", (const char *)data, size, &error);
    g_assert((baseline == NULL) != (error == NULL));
    if (!baseline)
        return 0;
    g_autofree char *text = baseline_print(baseline);
    g_autoptr(Baseline) again = baseline_parse("fuzz", text, strlen(text), NULL);
    g_assert(again && again->entries->len == baseline->entries->len);
    return 0;
}
