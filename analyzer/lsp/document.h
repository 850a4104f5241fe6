/* A file that is open in the editor. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>

/* What a column counts. */
typedef enum { ENCODING_UTF16, ENCODING_UTF8 } Encoding;

typedef struct {
    char *uri;     /* as the editor spells it */
    char *path;    /* absolute, with symbolic links resolved, as the analysis names it */
    char *project; /* the key of its project; NULL until that is looked up */
    GRefString *text;
    int version;
    bool is_modified;  /* edited since it was opened or saved */
    bool is_published; /* the editor has diagnostics for this version */
} Document;

/* NULL unless the URI names a local file. The file need not exist. */
Document *document_new(const char *uri, const char *text);
void document_free(Document *document);

/* Applies a TextDocumentContentChangeEvent. False if it is malformed. */
bool document_change(Document *document, const cJSON *change, Encoding encoding);
