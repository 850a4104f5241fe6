/* Builds a finding by hand from text in which `...` marks the primary location and the repair, and @...@ the origin. */
#pragma once

#include "report/report.h"

/* Gives a report on the text without its marks, as /project/PATH, and fills in the finding's locations. */
Report *report_on_marked(Arena *arena, const char *path, const char *marked, Finding *finding);
