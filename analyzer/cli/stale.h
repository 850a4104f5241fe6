/* Suppression comments and baseline entries that no longer match a finding. */
#pragma once

#include "cli/cli.h"

/* Whether this run would have reported any finding in the file, so that the lack of one means something. */
bool stale_can_judge(const Cli *cli, const char *path);

/* Lists them in place of the report, and returns the exit status. */
int stale_list(Cli *cli);
