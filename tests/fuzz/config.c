/* Any .allocmatch.json gives a usable configuration or an error, never both. */
#include "project/config.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse("fuzz", (const char *)data, size, &error);
    g_assert((config == NULL) != (error == NULL));
    if (!config)
        return 0;
    config_apply(config, &(Finding){.rule = &rule_leak, .location.path = "a/b/a/b/c.cpp"});
    const KnownFunction *function = families_find_function(config_families(config), "get");
    const Family *family = function ? function->family : NULL;
    g_assert(!family || (family->release && (!family->mixes_with || !family->mixes_with->mixes_with)));
    return 0;
}
