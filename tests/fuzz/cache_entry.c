/* No bytes in a cache file can make its reader leave them. Checksums would stop nearly every input, so the images are
 * also opened without one. */
#include "frontend/guard/trace.h"
#include "indexer/cache.h"
#include "ir/format.h"
#include "support/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

static void read_as_entry(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("entry", 0);
    g_assert(descriptor >= 0);
    if (write(descriptor, data, size) == (ssize_t)size)
        for (CacheSection section = 0; section < CACHE_SECTION_COUNT; section++)
            g_free(cache_read_entry(descriptor, 0, section).data);
    close(descriptor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as_entry(data, size);
    const Layout *layouts[] = {&ir_unit_layout, &manifest_layout, &summary_layout, &reply_layout, &job_layout};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_auto(Blob) blob = {g_memdup2(data, size), size};
        const void *root = image_open(layouts[i], blob);
        /* Writing follows every pointer. */
        g_auto(Blob) again = root ? image_write(layouts[i], root) : (Blob){0};
        g_assert(!root || image_open(layouts[i], again));
    }
    return 0;
}
