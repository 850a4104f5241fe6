/* A project's settings: .allocmatch.json at its root. */
#pragma once

#include "engine/finding.h"
#include "project/families.h"

#include <glib.h>
#include <stdint.h>

#define CONFIG_FILE_NAME ".allocmatch.json"

typedef struct Config Config;

/* The defaults if `root` has no such file. NULL, with the position and cause, if it has a mistake. */
Config *config_load(const char *root, GError **error);
/* `name` is for messages. */
Config *config_parse(const char *name, const char *text, size_t length, GError **error);
void config_free(Config *config);

/* The built-in table with the user's additions. */
const FamilyTable *config_families(const Config *config);
/* To append to every unit's flags; NULL-terminated. Relative paths in them start at the root. */
const char *const *config_flags(const Config *config);
/* Changes whenever a setting does. The built-in table is part of the program, and so not of this hash. */
uint64_t config_hash(const Config *config);

/* Whether a file is context only. `path` is as in Location.path. */
bool config_excludes(const Config *config, const char *path);
/* Gives the finding its configured severity. False if it is to be dropped: its rule is off, or none of its ends is in
 * the user's own code. */
bool config_apply(const Config *config, Finding *finding);

/* The rule that a misspelt id most likely means. */
const Rule *config_nearest_rule(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)
