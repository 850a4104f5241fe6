/* Which of a layer's files spell an identifier, and so could be changed by a macro of that name. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t hash, file;
    uint32_t next; /* in its bucket: an index + 1, or 0 */
} Mention;

typedef struct {
    const uint32_t *buckets;
    const Mention *items;
    uint32_t bucket_count, count;
} Mentions;

typedef struct MentionsBuilder MentionsBuilder;

MentionsBuilder *mentions_builder_new(void);
void mentions_builder_free(MentionsBuilder *builder);
void mentions_add_file(MentionsBuilder *builder, uint32_t file, const char *text, size_t length);
/* Points into the builder. */
Mentions mentions_built(const MentionsBuilder *builder);

/* Each gives NULL at the end. */
const Mention *mentions_first(const Mentions *mentions, const char *name);
const Mention *mentions_next(const Mentions *mentions, const Mention *previous);
