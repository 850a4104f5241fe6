#include "frontend/guard/mentions.h"

#include "project/outline.h"
#include "support/hash.h"

enum { BUCKET_COUNT = 1 << 15 };

struct MentionsBuilder {
    uint32_t buckets[BUCKET_COUNT];
    GArray *items;
    uint32_t file;
};

MentionsBuilder *mentions_builder_new(void) {
    MentionsBuilder *builder = g_new0(MentionsBuilder, 1);
    builder->items = g_array_new(FALSE, FALSE, sizeof(Mention));
    return builder;
}

void mentions_builder_free(MentionsBuilder *builder) {
    g_array_unref(builder->items);
    g_free(builder);
}

static void add_identifier(const char *name, size_t length, void *data) {
    MentionsBuilder *builder = data;
    Mention mention = {(uint32_t)hash_bytes(0, name, length), builder->file, 0};
    uint32_t *bucket = &builder->buckets[mention.hash % BUCKET_COUNT];
    /* This file's mentions are the first in each bucket. */
    const Mention *items = (const Mention *)builder->items->data;
    for (uint32_t at = *bucket; at && items[at - 1].file == mention.file; at = items[at - 1].next)
        if (items[at - 1].hash == mention.hash)
            return;
    mention.next = *bucket;
    g_array_append_val(builder->items, mention);
    *bucket = builder->items->len;
}

void mentions_add_file(MentionsBuilder *builder, uint32_t file, const char *text, size_t length) {
    builder->file = file;
    outline_visit_identifiers(text, length, add_identifier, builder);
}

Mentions mentions_built(const MentionsBuilder *builder) {
    return (Mentions){builder->buckets, (const Mention *)builder->items->data, BUCKET_COUNT, builder->items->len};
}

static const Mention *find_from(const Mentions *mentions, uint32_t at, uint32_t hash) {
    while (at && mentions->items[at - 1].hash != hash)
        at = mentions->items[at - 1].next;
    return at ? &mentions->items[at - 1] : NULL;
}

const Mention *mentions_first(const Mentions *mentions, const char *name) {
    uint32_t hash = (uint32_t)hash_bytes(0, name, strlen(name));
    return find_from(mentions, mentions->buckets[hash % BUCKET_COUNT], hash);
}

const Mention *mentions_next(const Mentions *mentions, const Mention *previous) {
    return find_from(mentions, previous->next, previous->hash);
}
