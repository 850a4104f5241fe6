/* Suppression comments and baseline entries that no longer match a finding. */
#pragma once

#include "cli/cli.h"

/* Whether the entry matches nothing, in a run that would have reported its finding. */
bool stale_is_entry(const Cli *cli, const BaselineEntry *entry);

/* Lists them in place of the report, and returns the exit status. */
int stale_list(Cli *cli);
