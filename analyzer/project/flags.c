#include "project/flags.h"

#include "project/command.h"
#include "support/hash.h"
#include "support/path.h"

struct FlagsTable {
    Arena *arena;
    const char *root;
    const char *const *extra;
    GHashTable *by_command, *by_meaning; /* hash -> ParseFlags */
    GHashTable *resolved;                /* hash of a folder and a path in it -> the real path */
};

/* One command on its way to ParseFlags. */
typedef struct {
    FlagsTable *table;
    const char *directory;
    bool is_cxx;
    GPtrArray *system, *project, *forced, *quote_folders, *folders;
} Translation;

static bool has_any_prefix(const char *word, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(word, *prefixes))
            return true;
    return false;
}

#define HAS_PREFIX(word, ...) has_any_prefix(word, (const char *const[]){__VA_ARGS__, NULL})

static bool changes_language(const char *flag) {
    static const char *const switches[] = {"exceptions",
                                           "rtti",
                                           "signed-char",
                                           "unsigned-char",
                                           "short-enums",
                                           "short-wchar",
                                           "char8_t",
                                           "ms-extensions",
                                           "declspec",
                                           "blocks",
                                           "sized-deallocation",
                                           "aligned-new",
                                           "aligned-allocation",
                                           "operator-names",
                                           "gnu89-inline",
                                           "gnu-keywords",
                                           "asm",
                                           "access-control",
                                           "pack-struct",
                                           "freestanding",
                                           "dollars-in-identifiers",
                                           "coroutines",
                                           NULL};
    if (g_str_has_prefix(flag, "-f") && g_strv_contains(switches, flag + (g_str_has_prefix(flag, "-fno-") ? 5 : 2)))
        return true;
    return HAS_PREFIX(flag, "-faligned-new=", "-fnew-alignment=", "-fpack-struct=", "-ftemplate-depth",
                      "-fconstexpr-depth=", "-fconstexpr-steps=", "-fgnuc-version=", "-fexperimental-library",
                      "-stdlib=", "-nostdinc", "-nostdlibinc", "-ansi", "-pthread", "-trigraphs", "--target=");
}

/* Those that set sizes or the macros of an instruction set. Other -m flags only steer code generation. */
static bool describes_machine(const char *flag) {
    return HAS_PREFIX(flag, "-m16", "-m32", "-m64", "-mx32",
                      "-march=", "-mcpu=", "-mfpu=", "-mfloat-abi=", "-mabi=", "-mthumb", "-mmcu=", "-mbig-endian",
                      "-mms-bitfields", "-mmmx", "-msse", "-mssse", "-mavx", "-mfma", "-mbmi", "-maes", "-mpclmul",
                      "-mpopcnt", "-mlzcnt", "-msha", "-mf16c", "-mcrc", "-mrdrnd", "-mcx16", "-maltivec", "-mvsx") &&
           !HAS_PREFIX(flag, "-mthumb-", "-mavx256-", "-msseregparm");
}

static const char *resolve(const Translation *translation, const char *path) {
    FlagsTable *table = translation->table;
    void *key = hash_key(hash_text(hash_text(0, translation->directory), path));
    char *known = g_hash_table_lookup(table->resolved, key);
    if (!known) {
        g_autofree char *real = path_resolve(translation->directory, path);
        known = arena_strdup(table->arena, real);
        g_hash_table_insert(table->resolved, key, known);
    }
    return known;
}

static void add_pair(GPtrArray *words, const char *option, const char *value) {
    g_ptr_array_add(words, g_strdup(option));
    g_ptr_array_add(words, g_strdup(value));
}

static void add_macro(Translation *translation, const char *option, const char *macro) {
    /* It has no effect without optimization, which is never on. */
    if (g_str_has_prefix(macro, "_FORTIFY_SOURCE"))
        return;
    bool is_systems = macro[0] == '_' || g_str_has_prefix(macro, "NDEBUG");
    add_pair(is_systems ? translation->system : translation->project, option, macro);
}

static void add_folder(Translation *translation, const char *option, const char *path) {
    const char *folder = path[0] == '=' ? path : resolve(translation, path); /* "=" stands for the sysroot */
    add_pair(translation->project, option, folder);
    g_ptr_array_add(strcmp(option, "-iquote") == 0 ? translation->quote_folders : translation->folders,
                    g_strdup(folder));
}

/* A forced include is looked for in the working directory first, then along the include path. */
static void add_forced_include(Translation *translation, const char *option, const char *name) {
    (void)option;
    const char *path = resolve(translation, name);
    g_ptr_array_add(translation->forced, g_strdup(g_file_test(path, G_FILE_TEST_EXISTS) ? path : name));
}

static void add_system_folder(Translation *translation, const char *option, const char *path) {
    (void)option;
    add_pair(translation->system, "--sysroot", resolve(translation, path));
}

static void add_target(Translation *translation, const char *option, const char *triple) {
    (void)option;
    g_ptr_array_add(translation->system, g_strconcat("--target=", triple, NULL));
}

static void add_toolchain(Translation *translation, const char *option, const char *path) {
    g_ptr_array_add(translation->system, g_strconcat(option, resolve(translation, path), NULL));
}

static void add_standard(Translation *translation, const char *option, const char *name) {
    (void)option;
    /* GCC merely warns about the other language's standard. */
    if ((strstr(name, "++") != NULL) == translation->is_cxx)
        g_ptr_array_add(translation->system, g_strconcat("-std=", name, NULL));
}

static void translate(Translation *translation, const char *const *flags);

static void add_preprocessor_flags(Translation *translation, const char *option, const char *list) {
    (void)option;
    g_auto(GStrv) flags = g_strsplit(list, ",", -1);
    for (char **flag = flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-W")) /* no list holds another */
            return;
    translate(translation, (const char *const *)flags);
}

/* Each takes its value joined or as the next word; of two with a common start, the longer comes first. */
static const struct {
    const char *name;
    void (*add)(Translation *translation, const char *option, const char *value);
} valued_options[] = {
    {"-D", add_macro},
    {"-U", add_macro},
    {"-I", add_folder},
    {"-iquote", add_folder},
    {"-isystem", add_folder},
    {"-cxx-isystem", add_folder},
    {"-idirafter", add_folder},
    {"-include-pch", NULL},
    {"-include", add_forced_include},
    {"--include=", add_forced_include},
    {"-imacros", add_forced_include},
    {"--sysroot=", add_system_folder},
    {"--sysroot", add_system_folder},
    {"-isysroot", add_system_folder},
    {"-target", add_target},
    {"--gcc-toolchain=", add_toolchain},
    {"--gcc-install-dir=", add_toolchain},
    {"-std=", add_standard},
    {"--std=", add_standard},
    {"-Wp,", add_preprocessor_flags},
};

static bool is_pass_through(const char *flag) {
    return flag && (strcmp(flag, "-Xclang") == 0 || strcmp(flag, "-Xpreprocessor") == 0);
}

static void translate(Translation *translation, const char *const *flags) {
    for (; *flags; flags++) {
        const char *flag = *flags;
        const char *value = NULL;
        if (is_pass_through(flag))
            continue;
        if (command_option_has_value(flag)) {
            flags += is_pass_through(flags[1]);
            value = *++flags;
            if (!value)
                return;
        }
        /* The code behind #ifdef _OPENMP counts, but its pragmas are ignored, so it is analysed as one thread runs it.
         */
        if (strcmp(flag, "-fopenmp") == 0 || g_str_has_prefix(flag, "-fopenmp="))
            add_pair(translation->project, "-D", "_OPENMP=201511");
        if (changes_language(flag) || describes_machine(flag))
            g_ptr_array_add(translation->system, g_strdup(flag));
        for (size_t i = 0; i < G_N_ELEMENTS(valued_options) && strcmp(flag, "-I-") != 0; i++) {
            const char *name = valued_options[i].name;
            if (!g_str_has_prefix(flag, name))
                continue;
            if (valued_options[i].add)
                valued_options[i].add(translation, name, value ? value : flag + strlen(name));
            break;
        }
    }
}

/* arm-none-eabi-g++ compiles for arm-none-eabi, with the headers of the toolchain that it is part of. */
static void add_cross_target(Translation *translation, const char *compiler) {
    const char *name = path_base(compiler);
    if (!HAS_PREFIX(name, "aarch64", "arm", "avr-", "i386-", "i486-", "i586-", "i686-", "x86_64-", "riscv", "mips",
                    "powerpc", "s390x-", "sparc", "loongarch", "m68k-", "msp430-", "xtensa-", "wasm", "hexagon-"))
        return;
    static const char *const programs[] = {"-gcc", "-g++", "-cc", "-c++", "-clang"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        const char *end = strstr(name, programs[i]);
        if (!end)
            continue;
        g_autofree char *triple = g_strndup(name, (size_t)(end - name));
        add_target(translation, NULL, triple);
        g_autofree char *prefix = g_strdup(compiler);
        if (prefix[0] == '/' && path_go_up(prefix) && path_go_up(prefix) && !path_is_within("/usr", prefix))
            add_toolchain(translation, "--gcc-toolchain=", prefix);
        return;
    }
}

static uint64_t hash_words(uint64_t hash, const GPtrArray *words, const char *root) {
    for (unsigned i = 0; i < words->len; i++) {
        /* A macro may hold the checkout's path too: -DDATA_DIR="/home/me/project/data". */
        const char *word = words->pdata[i];
        const char *inside = root[1] ? strstr(word, root) : NULL;
        if (inside) {
            hash = hash_bytes(hash + 1, word, (size_t)(inside - word));
            word = inside + strlen(root);
        }
        hash = hash_text(hash, word);
    }
    return hash_number(hash, words->len);
}

static Words keep_words(Arena *arena, const GPtrArray *words) {
    const char **items = ARENA_NEW(arena, const char *, words->len);
    for (unsigned i = 0; i < words->len; i++)
        items[i] = arena_strdup(arena, words->pdata[i]);
    return (Words){items, words->len};
}

static const ParseFlags *intern(const Translation *translation) {
    FlagsTable *table = translation->table;
    uint64_t system_hash = hash_words(translation->is_cxx, translation->system, table->root);
    uint64_t hash = hash_words(system_hash, translation->project, table->root);
    hash = hash_words(hash, translation->forced, table->root);
    ParseFlags *flags = g_hash_table_lookup(table->by_meaning, hash_key(hash));
    if (flags)
        return flags;
    flags = ARENA_NEW(table->arena, ParseFlags, 1);
    *flags = (ParseFlags){.system_arguments = keep_words(table->arena, translation->system),
                          .project_arguments = keep_words(table->arena, translation->project),
                          .forced_includes = keep_words(table->arena, translation->forced),
                          .quote_folders = keep_words(table->arena, translation->quote_folders),
                          .include_folders = keep_words(table->arena, translation->folders),
                          .is_cxx = translation->is_cxx,
                          .hash = hash,
                          .system_hash = system_hash};
    g_hash_table_insert(table->by_meaning, hash_key(hash), flags);
    return flags;
}

static const ParseFlags *translate_command(FlagsTable *table, const CompileCommand *command) {
    g_autoptr(GPtrArray) system = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) project = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) forced = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    Translation translation = {table, command->directory, command->is_cxx, system, project, forced, quoted, folders};
    if (command->compiler)
        add_cross_target(&translation, command->compiler);
    translate(&translation, command->flags);
    translation.directory = table->root;
    translate(&translation, table->extra);
    return intern(&translation);
}

const ParseFlags *flags_for_command(FlagsTable *table, const CompileCommand *command) {
    uint64_t key = hash_text(hash_text(command->is_cxx, command->compiler), command->directory);
    for (const char *const *flag = command->flags; *flag; flag++)
        key = hash_text(key, *flag);
    const ParseFlags *flags = g_hash_table_lookup(table->by_command, hash_key(key));
    if (!flags) {
        flags = translate_command(table, command);
        g_hash_table_insert(table->by_command, hash_key(key), (void *)flags);
    }
    return flags;
}

FlagsTable *flags_table_new(Arena *arena, const char *root, const char *const *extra) {
    FlagsTable *table = g_new(FlagsTable, 1);
    *table = (FlagsTable){
        arena, root, extra, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return table;
}

void flags_table_free(FlagsTable *table) {
    g_hash_table_unref(table->by_command);
    g_hash_table_unref(table->by_meaning);
    g_hash_table_unref(table->resolved);
    g_free(table);
}

bool flags_extend(const ParseFlags *wide, const ParseFlags *narrow) {
    if (wide->system_hash != narrow->system_hash || wide->forced_includes.count || narrow->forced_includes.count)
        return false;
    uint32_t matched = 0;
    for (uint32_t i = 0; i < wide->project_arguments.count; i += 2) {
        const char *const *pair = &wide->project_arguments.items[i];
        const char *const *next =
            matched < narrow->project_arguments.count ? &narrow->project_arguments.items[matched] : NULL;
        if (next && strcmp(pair[0], next[0]) == 0 && strcmp(pair[1], next[1]) == 0)
            matched += 2;
        else if (strcmp(pair[0], "-I") != 0)
            return false;
    }
    return matched == narrow->project_arguments.count;
}
