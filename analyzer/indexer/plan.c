#include "indexer/plan.h"

#include "project/language.h"
#include "project/outline.h"
#include "support/path.h"

enum { MAX_INCLUDE_DEPTH = 200 }; /* Clang's own limit */

struct Planner {
    Files *files;
    const char *root;
    Arena *arena;
    GHashTable *outlines; /* by content hash */
};

/* A file as one set of flags finds its includes. A standard header has no outline, and is named as it is spelled. */
typedef struct Node {
    const char *name;
    const Outline *outline;
    struct Node **targets; /* for each include; NULL for a missing header */
    bool is_library;       /* found in the usual system folders */
    bool is_repeated;      /* some source includes it twice */
    bool is_explored;
    unsigned times_first;  /* as a source's first include */
    const char *directive; /* once it is listed */
    struct {
        unsigned count, latest;
    } users[2]; /* those that may include it, and those that are certain to */
} Node;

typedef struct {
    Planner *planner;
    const PlanRequest *request;
    const ParseFlags *flags;
    GHashTable *nodes;    /* by content hash */
    GPtrArray *standards; /* the nodes of standard headers, as they were met */
    bool has_large_header;
} Plan;

Planner *planner_new(Files *files, const char *root) {
    Planner *planner = g_new(Planner, 1);
    *planner = (Planner){files, root, arena_new(), g_hash_table_new(NULL, NULL)};
    return planner;
}

void planner_free(Planner *planner) {
    g_hash_table_unref(planner->outlines);
    arena_free(planner->arena);
    g_free(planner);
}

static const Outline *outline_of(Planner *planner, const char *name, uint64_t hash) {
    const Outline *outline = g_hash_table_lookup(planner->outlines, hash_key(hash));
    if (!outline) {
        size_t size = 0;
        const char *text = files_read(planner->files, name, &size);
        outline = outline_scan(planner->arena, text ? text : "", size);
        g_hash_table_insert(planner->outlines, hash_key(hash), (void *)outline);
    }
    return outline;
}

/* `hash` is 0 for a standard header. */
static Node *node_of(Plan *plan, const char *name, uint64_t hash, bool is_library) {
    Arena *arena = plan->planner->arena;
    void *key = hash_key(hash ? hash : hash_text(0, name));
    Node *node = g_hash_table_lookup(plan->nodes, key);
    if (node)
        return node;
    node = ARENA_NEW(arena, Node, 1);
    node->name = arena_strdup(arena, name);
    node->is_library = is_library;
    g_hash_table_insert(plan->nodes, key, node);
    if (hash) {
        node->outline = outline_of(plan->planner, name, hash);
        node->targets = ARENA_NEW(arena, Node *, node->outline->include_count);
    } else if (is_library) {
        g_ptr_array_add(plan->standards, node);
        plan->has_large_header |= is_large_standard_header(name);
    }
    return node;
}

typedef struct {
    Plan *plan;
    bool is_standard;
    Node *node;
} Resolution;

static bool take_first(const char *name, uint64_t hash, bool is_usual, void *data) {
    Resolution *resolution = data;
    if (!resolution->is_standard || !g_str_has_prefix(name, "/usr/include/"))
        resolution->node = node_of(resolution->plan, name, hash, is_usual);
    return false;
}

static Node *resolve(Plan *plan, const char *folder, const char *header) {
    Resolution resolution = {plan, is_standard_header(header), NULL};
    files_visit_candidates(plan->planner->files, plan->flags, &(Lookup){folder, header, 0}, take_first, &resolution);
    if (resolution.node || !resolution.is_standard || (!plan->flags->is_cxx && !g_str_has_suffix(header, ".h")))
        return resolution.node;
    return node_of(plan, header, 0, true);
}

static bool is_set_by_flag(const ParseFlags *flags, const char *macro) {
    size_t length = strlen(macro);
    for (uint32_t i = 0; i + 1 < flags->project_arguments.count; i += 2) {
        const char *const *pair = &flags->project_arguments.items[i];
        if (strcmp(pair[0], "-D") == 0 && strncmp(pair[1], macro, length) == 0 &&
            (!pair[1][length] || strcmp(pair[1] + length, "=1") == 0))
            return true;
    }
    return false;
}

static bool is_certain(const Plan *plan, const OutlineInclude *include) {
    return !include->is_probe &&
           (!include->is_conditional || (include->if_defined && is_set_by_flag(plan->flags, include->if_defined)));
}

/* A portable library's conditions lead to far more than any one build reads, so those are not followed. */
static void explore(Plan *plan, Node *node, unsigned depth) {
    if (!node || !node->outline || node->is_explored || depth > MAX_INCLUDE_DEPTH)
        return;
    node->is_explored = true;
    g_autofree char *folder = g_path_get_dirname(node->name);
    for (uint32_t i = 0; i < node->outline->include_count; i++) {
        const OutlineInclude *include = &node->outline->includes[i];
        if (include->is_probe || (node->is_library && include->is_conditional))
            continue;
        node->targets[i] = resolve(plan, include->is_angled ? NULL : folder, include->name);
        explore(plan, node->targets[i], depth + 1);
    }
}

static void count_user(const Plan *plan, Node *node, unsigned user, bool certainly, unsigned depth) {
    if (!node || depth > MAX_INCLUDE_DEPTH)
        return;
    if (node->users[certainly].latest == user) {
        node->is_repeated |= certainly;
        return;
    }
    node->users[certainly].latest = user;
    node->users[certainly].count++;
    for (uint32_t i = 0; node->outline && i < node->outline->include_count; i++)
        if (!certainly || is_certain(plan, &node->outline->includes[i]))
            count_user(plan, node->targets[i], user, certainly, depth + 1);
}

/* A header that the include path finds keeps its spelling, which decides whether it is a system header. #import stands
 * in for a missing include guard. */
static const char *directive_for(Plan *plan, const Node *node, const OutlineInclude *include) {
    Planner *planner = plan->planner;
    bool needs_guard = node->outline && node->outline->has_code && !node->outline->has_guard && !node->is_repeated;
    const char *verb = needs_guard ? "#import" : "#include";
    if (include->is_angled || !node->outline)
        return arena_printf(planner->arena, "%s <%s>", verb, include->name);
    if (resolve(plan, "/dev/null", include->name) == node)
        return arena_printf(planner->arena, "%s \"%s\"", verb, include->name);
    g_autofree char *path = path_absolute(planner->root, node->name);
    return strpbrk(path, "\"\r\n") ? NULL : arena_printf(planner->arena, "%s \"%s\"", verb, path);
}

/* The C library's headers are quick to parse, and are the ones whose names and macros clash with a project's. */
static bool is_rare_c_header(const Plan *plan, const Node *node) {
    return !node->outline && g_str_has_suffix(node->name, ".h") && node->users[false].count * 3 < plan->request->count;
}

static bool is_shared(const Plan *plan, const Node *node, const OutlineInclude *include) {
    const PlanRequest *request = plan->request;
    if (!node || node->users[true].count < MIN(request->count, 2U) || include->nesting || !is_certain(plan, include))
        return false;
    if (!node->outline)
        return !request->standard && !is_rare_c_header(plan, node);
    return !node->is_library || node->outline->has_guard;
}

/* Merges one source's includes into the list. A new header goes at the end, unless the source has it before a listed
 * one, as with a config.h that the first sources happened to lack. */
static void list_shared(Plan *plan, Node *const *targets, const OutlineInclude *includes, uint32_t count) {
    GPtrArray *list = plan->request->shared;
    uint32_t last_listed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (targets[i] && targets[i]->directive)
            last_listed = i;
    unsigned end = MIN(list->len, 1U); /* of the source's headers so far; the usual first header stays first */
    for (uint32_t i = 0; i < count; i++) {
        Node *node = targets[i];
        if (!is_shared(plan, node, &includes[i]))
            continue;
        if (!node->directive)
            node->directive = directive_for(plan, node, &includes[i]);
        unsigned place = i < last_listed ? end : list->len;
        unsigned listed_at;
        if (g_ptr_array_find(list, node->directive, &listed_at))
            place = listed_at;
        else if (node->directive)
            g_ptr_array_insert(list, (int)place, (void *)node->directive);
        end = MIN(MAX(end, place + 1), list->len);
    }
}

/* The header that most sources start with is likely to configure the others. */
static void list_usual_first_header(Plan *plan, Node *const *roots) {
    const Node *best = NULL;
    for (unsigned i = 0; i < plan->request->count; i++) {
        Node *first = roots[i]->outline && roots[i]->outline->include_count ? roots[i]->targets[0] : NULL;
        if (first && ++first->times_first > (best ? best->targets[0]->times_first : 0))
            best = roots[i];
    }
    if (best && !plan->request->sources[0]->is_header)
        list_shared(plan, best->targets, best->outline->includes, 1);
}

static void list_standard_headers(Plan *plan, GPtrArray *list) {
    for (unsigned i = 0; i < plan->standards->len; i++) {
        const Node *node = plan->standards->pdata[i];
        const char *directive = directive_for(plan, node, &(OutlineInclude){.name = node->name});
        if (!is_rare_c_header(plan, node) && !g_ptr_array_find_with_equal_func(list, directive, g_str_equal, NULL))
            g_ptr_array_add(list, (void *)directive);
    }
}

static void explore_for(Plan *plan, Node *node, unsigned user) {
    explore(plan, node, 0);
    count_user(plan, node, user, false, 0);
    count_user(plan, node, user, true, 0);
}

/* Only what sources include directly is shared, in the order that they include it: a nested header may need its
 * includer. */
bool plan_layers(Planner *planner, const PlanRequest *request) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) standards = g_ptr_array_new();
    Plan plan = {planner, request, request->sources[0]->flags, nodes, standards, false};
    Words forced = plan.flags->forced_includes;
    Node **roots = ARENA_NEW(planner->arena, Node *, request->count);
    for (unsigned i = 0; i < request->count; i++) {
        for (uint32_t j = 0; j < forced.count; j++)
            explore_for(&plan, resolve(&plan, "/dev/null", forced.items[j]), i + 1);
        const char *name = request->sources[i]->name;
        roots[i] = node_of(&plan, name, files_hash(planner->files, name), false);
        explore_for(&plan, roots[i], i + 1);
    }
    if (request->standard)
        list_standard_headers(&plan, request->standard);
    list_usual_first_header(&plan, roots);
    for (unsigned i = 0; i < request->count; i++)
        if (roots[i]->outline && !request->sources[i]->is_header)
            list_shared(&plan, roots[i]->targets, roots[i]->outline->includes, roots[i]->outline->include_count);
    for (uint32_t i = forced.count; i-- > 0;) {
        Node *node = resolve(&plan, "/dev/null", forced.items[i]);
        const char *directive = node ? directive_for(&plan, node, &(OutlineInclude){.name = forced.items[i]}) : NULL;
        if (directive)
            g_ptr_array_insert(request->shared, 0, (void *)directive);
    }
    return plan.has_large_header;
}
