/* The errors in a parsed unit's code. Complaints about flags do not count. */
#pragma once

#include "frontend/protocol.h"

#include <clang-c/Index.h>

typedef void (*ErrorVisitor)(CXDiagnostic error, CXFile file, unsigned line, void *data);

void errors_visit(CXTranslationUnit unit, ErrorVisitor visit, void *data);
/* Whether one of them is a warning that Clang treats as an error by default. */
bool errors_include_warning(CXTranslationUnit unit);
/* The one to tell the user, in `arena`; it has no cause if there are none. */
Trouble errors_describe(CXTranslationUnit unit, const Job *job, Arena *arena, bool *lacks_header);
