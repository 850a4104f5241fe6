/* What the program and its workers say to each other. A worker is a separate executable, the only one that loads
 * libclang; it takes one job at a time from the socket on its standard input.
 *
 * A layer is a precompiled header. A unit is parsed on top of up to two: the standard headers that its project uses,
 * and the project's headers that it shares with other units. */
#pragma once

#include "ir/ir.h"
#include "project/flags.h"
#include "support/hash.h"
#include "support/image.h"

typedef enum { SYSTEM_LAYER, PROJECT_LAYER, LAYER_COUNT } LayerKind;

typedef struct {
    const char *path; /* absolute */
    const char *bytes;
    uint32_t size;
} UnsavedFile;

typedef struct {
    const char *root;
    const char *path; /* of the source; NULL to build a layer */
    /* For a layer: its #include and #import lines. */
    Words headers;
    LayerKind builds;
    bool skips_bodies; /* the system layer, be it built or used, lacks the bodies of functions */
    ParseFlags flags;
    bool is_guessed, is_header;   /* as in SourceFile */
    bool trusts_errors;           /* being edited, so errors are its own and not the layers' */
    uint64_t layers[LAYER_COUNT]; /* ids, or 0 */
    const UnsavedFile *unsaved;
    uint32_t unsaved_count;
} Job;

/* Paths from here on are as in Location.path. */

typedef struct {
    const char *path;
    uint64_t hash; /* content_hash */
    bool is_system;
    bool is_seen; /* false for a header that only the project layer includes, but whose types the unit recorded */
} Dependency;

/* A search for a header, which a new file could answer differently. */
typedef struct {
    const char *folder; /* the includer's; NULL for <name> */
    const char *name;
    uint64_t answer; /* filled in by the program, from files_lookup */
} Lookup;

typedef struct {
    const char *cause, *advice; /* NULL if there is no trouble */
    const char *path;           /* NULL for the source as a whole */
    uint32_t line, column;
} Trouble;

/* All that is known of a unit or a layer besides its IR. */
typedef struct {
    const Dependency *dependencies; /* without the system layer's */
    Lookup *lookups;
    const IrKey *borrowed; /* what the IR leaves to that of the project layer */
    uint32_t dependency_count, lookup_count, borrowed_count;
    uint64_t layers[LAYER_COUNT];
    uint64_t flags_hash, ir_hash; /* the second is 0 if there is no IR */
    Trouble trouble;
    const char *remark;
    bool has_library_bodies; /* of a system layer, or of the one below */
} Manifest;

typedef enum {
    VERDICT_DONE,
    /* The result could differ from that of a plain parse: */
    VERDICT_DROP_PROJECT_LAYER,
    VERDICT_DROP_LAYERS,
    VERDICT_NEEDS_LIBRARY_BODIES,
    VERDICT_BAD_HEADERS, /* a layer has errors */
} Verdict;

typedef struct {
    Verdict verdict;
    const char *reason;
    const uint32_t *culprits; /* indexes into Job.headers */
    uint32_t culprit_count;
    Manifest *manifest; /* if it is done */
    bool is_last;       /* the worker exits, and only then is the file of its layer complete */
} Reply;

#define WORDS_LINK(type, member)                                                                                       \
    ARRAY_LINK(type, member.items, member.count, text_layout) // NOLINT(*-macro-parentheses)

extern const Layout job_layout, reply_layout, manifest_layout;

/* Never 0, which stands for a file that cannot be read. */
static inline uint64_t content_hash(const void *bytes, size_t size) {
    return hash_bytes(0, bytes, size) | 1;
}

/* A job's parts. A layer's are left empty if the worker already has them. */
enum { PART_JOB, PART_SYSTEM_SUMMARY, PART_PROJECT_SUMMARY, PART_PROJECT_IR, PART_COUNT };
/* A reply's parts. */
enum { PART_REPLY, PART_IR, PART_SUMMARY };

/* A job comes with the file of each layer that it names, and then an empty file if it builds one. */
enum { MAX_DESCRIPTORS = LAYER_COUNT + 1 };

typedef struct {
    Blob parts[PART_COUNT];
    int descriptors[MAX_DESCRIPTORS];
    unsigned descriptor_count;
} Message;

/* Each is false if the other side is gone. */
bool message_send(int socket, const Message *message);
bool message_receive(int socket, Message *message);
/* The caller becomes the part's owner. */
Blob message_take(Message *message, int part);
/* For a received message: frees its parts and closes its descriptors. */
void message_clear(Message *message);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Message, message_clear)
