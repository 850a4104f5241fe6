/* A rule's texts as a page, for `explain`, SARIF's help and docs/rules.md. */
#pragma once

#include "rules/rule.h"

typedef enum { PAGE_TEXT, PAGE_MARKDOWN } PageKind;

char *rule_page(const Rule *rule, PageKind kind);
