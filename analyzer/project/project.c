/* A project is described by one of: `-- FLAGS`, compile_commands.json, compile_flags.txt, a git work tree, or just the
 * PATHs. All but the first and the last bring sources of their own, as context for the PATHs. */
#include "project/project.h"

#include "project/database.h"
#include "project/guess.h"
#include "project/listing.h"
#include "project/root.h"
#include "support/hash.h"
#include "support/path.h"

/* What opening needs to remember, and no later step does. */
typedef struct {
    Project *project;
    const AnalysisOptions *options;
    char *directory, *database, *git_top;
    GArray *entries;           /* of the database, if it is JSON */
    GPtrArray *named, *walked; /* the files among the PATHs, and those below its folders */
    GPtrArray *context;
    GHashTable *by_name; /* of the sources and headers so far */
} Discovery;

static void discovery_clear(Discovery *discovery) {
    g_free(discovery->directory);
    g_free(discovery->database);
    g_free(discovery->git_top);
    g_clear_pointer(&discovery->entries, g_array_unref);
    g_ptr_array_unref(discovery->named);
    g_ptr_array_unref(discovery->walked);
    g_ptr_array_unref(discovery->context);
    g_hash_table_unref(discovery->by_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)

static const char *name_of(Project *project, const char *path) {
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? path_resolve("/", path) : NULL;
    return arena_strdup(project->arena, path_from_root(project->root, real ? real : path));
}

static const char *const *keep_list(Arena *arena, const char *const *first, const char *const *second) {
    unsigned first_count = first ? g_strv_length((char **)first) : 0;
    unsigned count = first_count + (second ? g_strv_length((char **)second) : 0);
    const char **list = ARENA_NEW(arena, const char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        list[i] = arena_strdup(arena, i < first_count ? first[i] : second[i - first_count]);
    return list;
}

/* ---- Sources ---- */

static SourceFile *new_source(Project *project, const DatabaseEntry *entry, bool is_required) {
    SourceFile *source = ARENA_NEW(project->arena, SourceFile, 1);
    source->command = entry->command;
    source->name = name_of(project, entry->command.path);
    source->flags = flags_for_command(project->flags_table, &source->command);
    source->is_required = is_required && !config_excludes(project->config, source->name);
    source->is_header = !file_is_source(file_kind(entry->command.path)) && file_kind(entry->command.path) != FILE_OTHER;
    if (entry->failure) {
        source->refusal = entry->failure;
        source->advice = "build the project or generate the database again";
    } else if (entry->kind == FILE_DIALECT) {
        source->refusal = "CUDA, Objective-C and C++ module units are not analysed";
        source->advice = "exclude the file in " CONFIG_FILE_NAME;
    } else if (entry->kind == FILE_OTHER) {
        source->refusal = "this is not the name of a C or C++ file, and no source includes it";
        source->advice = "if it is one, give its language: -- -xc++";
    }
    return source;
}

static const SourceFile *find_lender(const Project *project, const char *path) {
    FileKind kind = file_kind(path);
    const SourceFile *best = NULL;
    size_t best_score = 0;
    for (unsigned i = 0; i < project->lenders->len; i++) {
        const SourceFile *lender = project->lenders->pdata[i];
        const char *other = lender->command.path;
        size_t shared = 0;
        while (path[shared] && path[shared] == other[shared])
            shared++;
        bool same_folder = !strchr(path + shared, '/') && !strchr(other + shared, '/');
        bool same_language = lender->command.is_cxx == (kind != FILE_C) || (kind == FILE_HEADER && same_folder);
        size_t score = 1 + shared + (size_t)PATH_MAX * (same_folder + 2 * same_language);
        if (score > best_score) {
            best = lender;
            best_score = score;
        }
    }
    return best;
}

SourceFile *project_borrow(Project *project, const char *path, bool is_required) {
    const SourceFile *lender = find_lender(project, path);
    DatabaseEntry entry = lender
                              ? database_entry(project->arena, lender->command.directory, path, lender->command.flags)
                              : database_entry(project->arena, project->common_directory, path, project->common_flags);
    if (entry.kind == FILE_HEADER || entry.kind == FILE_FRAGMENT)
        entry.command.is_cxx = !lender || lender->command.is_cxx;
    if (lender && lender->command.is_cxx == entry.command.is_cxx)
        entry.command.compiler = lender->command.compiler;
    SourceFile *source = new_source(project, &entry, is_required);
    source->is_guessed = true;
    return source;
}

static void add_listed_sources(Discovery *discovery) {
    Project *project = discovery->project;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < discovery->entries->len; i++) {
        const DatabaseEntry *entry = &g_array_index(discovery->entries, DatabaseEntry, i);
        SourceFile *source = new_source(project, entry, entry->kind != FILE_DIALECT);
        if (!g_hash_table_add(seen, hash_key(hash_text(source->flags->hash, source->name))))
            continue;
        g_ptr_array_add(project->sources, source);
        g_hash_table_insert(discovery->by_name, (void *)source->name, source);
        if (!source->refusal)
            g_ptr_array_add(project->lenders, source);
    }
}

static void add_files(Discovery *discovery, GPtrArray *paths, bool sources_required, bool headers_required) {
    Project *project = discovery->project;
    g_ptr_array_sort(paths, path_compare);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *name = name_of(project, path);
        SourceFile *source = NULL;
        if (g_hash_table_lookup_extended(discovery->by_name, name, NULL, (void **)&source)) {
            if (source && headers_required && !config_excludes(project->config, name))
                source->is_required = true;
            continue;
        }
        if (file_is_source(file_kind(path))) {
            source = project_borrow(project, path, sources_required);
            g_ptr_array_add(project->sources, source);
        } else if (!config_excludes(project->config, name)) {
            Header header = {arena_strdup(project->arena, path), name, headers_required};
            g_array_append_val(project->headers, header);
        }
        g_hash_table_insert(discovery->by_name, (void *)name, source);
    }
}

static int compare_sources(const void *left, const void *right) {
    return strcmp((*(const SourceFile *const *)left)->name, (*(const SourceFile *const *)right)->name);
}

/* ---- Finding files ---- */

static void read_paths(Discovery *discovery) {
    for (const char *const *path = discovery->options->paths; path && *path; path++) {
        char *real = path_resolve(discovery->directory, *path);
        g_ptr_array_add(discovery->project->selection, real);
        if (!g_file_test(real, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(discovery->named, path_resolve_folder(discovery->directory, *path));
    }
}

static bool locate_database(Discovery *discovery, GError **error) {
    Project *project = discovery->project;
    const char *start = project->selection->len ? project->selection->pdata[0] : discovery->directory;
    discovery->git_top = listing_git_top(start);
    if (discovery->options->database) {
        g_autofree char *path = path_resolve_folder(discovery->directory, discovery->options->database);
        discovery->database = database_at(path, error);
        g_ptr_array_add(project->settings_files, g_strdup(discovery->database ? discovery->database : path));
        return discovery->database != NULL;
    }
    discovery->database = database_find(start, discovery->git_top, project->settings_files);
    return true;
}

static bool lists_source_within(const Discovery *discovery, const char *folder) {
    for (unsigned i = 0; discovery->entries && i < discovery->entries->len; i++)
        if (path_is_within(g_array_index(discovery->entries, DatabaseEntry, i).command.path, folder))
            return true;
    return false;
}

static void list_folder(GPtrArray *files, const char *folder, bool use_git, bool with_untracked) {
    unsigned before = files->len;
    if (!use_git || !listing_add_from_git(files, folder, with_untracked) || files->len == before)
        listing_add_from_walk(files, folder);
}

/* In a folder that a database covers, the files that it leaves out are no part of the build. */
static void list_named_folders(Discovery *discovery) {
    const GPtrArray *selection = discovery->project->selection;
    for (unsigned i = 0; i < selection->len; i++) {
        const char *path = selection->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !lists_source_within(discovery, path))
            list_folder(discovery->walked, path, discovery->git_top != NULL, true);
    }
}

static void list_context(Discovery *discovery) {
    Project *project = discovery->project;
    if (discovery->database) {
        list_folder(discovery->context, project->common_directory, discovery->git_top != NULL, true);
    } else if (discovery->git_top) {
        list_folder(discovery->context, discovery->git_top, true, false);
        g_ptr_array_add(project->settings_files, g_build_filename(discovery->git_top, ".git", "index", NULL));
    } else if (!project->selection->len && !discovery->options->for_editor) {
        listing_add_from_walk(discovery->walked, discovery->directory);
    }
}

/* A header that is named without a project is best read through a source beside it. */
static void list_includers(Discovery *discovery) {
    for (unsigned i = 0; i < discovery->named->len; i++) {
        const char *header = discovery->named->pdata[i];
        g_autofree char *folder = g_path_get_dirname(header);
        g_autoptr(GDir) directory = file_is_header(file_kind(header)) ? g_dir_open(folder, 0, NULL) : NULL;
        g_autofree char *directive = g_strdup_printf("include \"%s\"", path_base(header));
        for (const char *name; directory && (name = g_dir_read_name(directory));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_autofree char *text = NULL;
            if (file_is_source(file_kind(name)) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                g_file_get_contents(path, &text, NULL, NULL) && strstr(text, directive))
                g_ptr_array_add(discovery->context, g_steal_pointer(&path));
        }
    }
}

static bool names_a_source(const Discovery *discovery) {
    for (unsigned i = 0; i < discovery->named->len; i++)
        if (file_is_source(file_kind(discovery->named->pdata[i])))
            return true;
    return discovery->walked->len > 0;
}

/* ---- Opening ---- */

static bool read_database(Discovery *discovery, GError **error) {
    Project *project = discovery->project;
    if (!database_is_flags_file(discovery->database))
        return (discovery->entries = database_read(project->arena, discovery->database, error)) != NULL;
    g_auto(GStrv) flags = database_read_flags(discovery->database, error);
    g_autofree char *folder = g_path_get_dirname(discovery->database);
    g_autofree char *real = path_resolve("/", folder);
    project->common_flags = keep_list(project->arena, (const char *const *)flags, NULL);
    project->common_directory = arena_strdup(project->arena, real);
    return flags != NULL;
}

static bool find_files(Discovery *discovery, GError **error) {
    Project *project = discovery->project;
    const AnalysisOptions *options = discovery->options;
    read_paths(discovery);
    if (options->flags && !options->database) {
        project->common_flags = keep_list(project->arena, options->flags, NULL);
        project->common_directory = arena_strdup(project->arena, discovery->directory);
        if (!project->selection->len)
            listing_add_from_walk(discovery->walked, discovery->directory);
    } else {
        if (!locate_database(discovery, error) || (discovery->database && !read_database(discovery, error)))
            return false;
        if (!discovery->entries)
            list_context(discovery);
    }
    list_named_folders(discovery);
    if (!discovery->entries && !discovery->context->len && !names_a_source(discovery))
        list_includers(discovery);
    return true;
}

static bool find_root(Discovery *discovery, GError **error) {
    Project *project = discovery->project;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (discovery->entries) {
        for (unsigned i = 0; i < discovery->entries->len; i++)
            g_ptr_array_add(paths, (void *)g_array_index(discovery->entries, DatabaseEntry, i).command.path);
        if (!root_check_database(discovery->directory, discovery->database, paths, error))
            return false;
    } else if (discovery->database) {
        g_ptr_array_add(paths, (void *)project->common_directory);
    } else if (project->selection->len) {
        g_ptr_array_extend(paths, project->selection, NULL, NULL);
    } else {
        g_ptr_array_add(paths, discovery->directory);
    }
    g_autofree char *root = root_choose(discovery->directory, discovery->database, paths);
    project->root = arena_strdup(project->arena, root);
    g_ptr_array_add(project->settings_files, g_build_filename(root, CONFIG_FILE_NAME, NULL));
    return true;
}

static void use_guessed_flags(Discovery *discovery) {
    Project *project = discovery->project;
    g_auto(GStrv) flags = guess_flags(project->root, discovery->context, discovery->walked);
    project->common_flags = keep_list(project->arena, (const char *const *)flags, NULL);
    project->common_directory = project->root;
}

static Project *new_project(void) {
    Project *project = g_new0(Project, 1);
    project->arena = arena_new();
    project->sources = g_ptr_array_new();
    project->lenders = g_ptr_array_new();
    project->headers = g_array_new(FALSE, FALSE, sizeof(Header));
    project->selection = g_ptr_array_new_with_free_func(g_free);
    project->settings_files = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    return project;
}

Project *project_discover(const AnalysisOptions *options, GError **error) {
    g_autoptr(Project) project = new_project();
    g_autofree char *working_directory = g_get_current_dir();
    g_auto(Discovery) discovery = {
        .project = project,
        .options = options,
        .directory = path_resolve(working_directory, options->directory ? options->directory : "."),
        .named = g_ptr_array_new_with_free_func(g_free),
        .walked = g_ptr_array_new_with_free_func(g_free),
        .context = g_ptr_array_new_with_free_func(g_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
    if (find_files(&discovery, error) && find_root(&discovery, error))
        project->config = config_load(project->root, error);
    if (!project->config)
        return NULL;

    project->directory = arena_strdup(project->arena, discovery.directory);
    project->has_context = discovery.entries || discovery.context->len;
    const char *const *extra = keep_list(project->arena, config_flags(project->config), options->extra_flags);
    if (options->database)
        extra = keep_list(project->arena, extra, options->flags);
    project->flags_table = flags_table_new(project->arena, project->root, extra);
    if (!project->common_flags)
        use_guessed_flags(&discovery);
    if (discovery.entries)
        add_listed_sources(&discovery);
    add_files(&discovery, discovery.named, true, true);
    add_files(&discovery, discovery.walked, true, false);
    /* Whoever writes compile_flags.txt says that it serves every file. */
    add_files(&discovery, discovery.context, discovery.database && !project->selection->len, false);
    g_ptr_array_sort(project->sources, compare_sources);

    if (!project->sources->len && !g_hash_table_size(discovery.by_name) && !options->for_editor) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "no C or C++ file and no compile_commands.json found in %s; name files, or a database with -p",
                    project->selection->len ? (const char *)project->selection->pdata[0] : discovery.directory);
        return NULL;
    }
    return g_steal_pointer(&project);
}

void project_free(Project *project) {
    g_clear_pointer(&project->config, config_free);
    g_clear_pointer(&project->flags_table, flags_table_free);
    g_ptr_array_unref(project->sources);
    g_ptr_array_unref(project->lenders);
    g_array_unref(project->headers);
    g_ptr_array_unref(project->selection);
    g_ptr_array_unref(project->settings_files);
    arena_free(project->arena);
    g_free(project);
}

char *project_key(const char *directory) {
    g_autofree char *folder = path_resolve("/", directory);
    g_autofree char *top = listing_git_top(folder);
    char *database = database_find(folder, top, NULL);
    return database ? database : g_strdup(top ? top : folder);
}
