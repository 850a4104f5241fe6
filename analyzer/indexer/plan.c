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

/* A file as one set of flags finds its includes. */
typedef struct Node {
    const char *name;
    const Outline *outline;
    struct Node **targets; /* for each include; NULL for a standard or missing header */
    bool is_library;       /* found in the usual system folders */
    bool is_explored, is_listed;
    unsigned users, latest_user;
} Node;

typedef struct {
    Planner *planner;
    const ParseFlags *flags;
    GHashTable *nodes; /* by content hash */
    GPtrArray *standard;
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

static Node *node_of(Plan *plan, const char *name, uint64_t hash, bool is_library) {
    Arena *arena = plan->planner->arena;
    Node *node = g_hash_table_lookup(plan->nodes, hash_key(hash));
    if (!node) {
        node = ARENA_NEW(arena, Node, 1);
        node->name = arena_strdup(arena, name);
        node->outline = outline_of(plan->planner, name, hash);
        node->targets = ARENA_NEW(arena, Node *, node->outline->include_count);
        node->is_library = is_library;
        g_hash_table_insert(plan->nodes, hash_key(hash), node);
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
    g_autofree char *operand = g_strdup_printf("<%s>", header);
    if (!g_ptr_array_find_with_equal_func(plan->standard, operand, g_str_equal, NULL))
        g_ptr_array_add(plan->standard, arena_strdup(plan->planner->arena, operand));
    return NULL;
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
    if (!node || node->is_explored || depth > MAX_INCLUDE_DEPTH)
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

static void count_user(const Plan *plan, Node *node, unsigned user, unsigned depth) {
    if (!node || node->latest_user == user || depth > MAX_INCLUDE_DEPTH)
        return;
    node->latest_user = user;
    node->users++;
    for (uint32_t i = 0; i < node->outline->include_count; i++)
        if (is_certain(plan, &node->outline->includes[i]))
            count_user(plan, node->targets[i], user, depth + 1);
}

/* A header that the include path finds keeps its spelling, which decides whether it is a system header. */
static const char *operand_of(Plan *plan, const Node *node, const OutlineInclude *include) {
    Planner *planner = plan->planner;
    if (include->is_angled)
        return arena_printf(planner->arena, "<%s>", include->name);
    if (resolve(plan, "/dev/null", include->name) == node)
        return arena_printf(planner->arena, "\"%s\"", include->name);
    g_autofree char *path = path_absolute(planner->root, node->name);
    return strpbrk(path, "\"\r\n") ? NULL : arena_printf(planner->arena, "\"%s\"", path);
}

static void list_if_shared(Plan *plan, Node *node, const OutlineInclude *include, unsigned min_users,
                           GPtrArray *shared) {
    if (!node || node->is_listed || node->users < min_users || !node->outline->is_repeatable || include->nesting ||
        !is_certain(plan, include))
        return;
    node->is_listed = true;
    const char *operand = operand_of(plan, node, include);
    if (operand)
        g_ptr_array_add(shared, (void *)operand);
}

/* Only what sources include directly is listed, in the order they do: a nested header may need its includer. */
void plan_layers(Planner *planner, const Source *const *sources, unsigned count, unsigned min_users,
                 GPtrArray *standard, GPtrArray *shared) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
    Plan plan = {planner, sources[0]->flags, nodes, standard};
    for (uint32_t i = 0; i < plan.flags->forced_includes.count; i++) {
        OutlineInclude include = {.name = plan.flags->forced_includes.items[i]};
        Node *node = resolve(&plan, "/dev/null", include.name);
        explore(&plan, node, 0);
        list_if_shared(&plan, node, &include, 0, shared);
    }
    Node **roots = ARENA_NEW(planner->arena, Node *, count);
    for (unsigned i = 0; i < count; i++) {
        roots[i] = node_of(&plan, sources[i]->name, files_hash(planner->files, sources[i]->name), false);
        explore(&plan, roots[i], 0);
        count_user(&plan, roots[i], i + 1, 0);
    }
    for (unsigned i = 0; i < count; i++)
        for (uint32_t j = 0; j < roots[i]->outline->include_count && !sources[i]->is_header; j++)
            list_if_shared(&plan, roots[i]->targets[j], &roots[i]->outline->includes[j], min_users, shared);
}
