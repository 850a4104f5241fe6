/* --fix and --diff. Both keep only the fixes that stand a second analysis, and are false after an error. */
#pragma once

#include "cli/cli.h"

bool fixing_show_diff(Cli *cli);
/* Leaves the findings that remain in cli->report. */
bool fixing_apply(Cli *cli);
