#include "project/command.h"

#include "support/path.h"

#include <string.h>

/* Response files may name each other, so their number and size are bounded for the whole command. */
enum { MAX_RESPONSE_FILES = 1000, MAX_RESPONSE_BYTES = 16 << 20 };

#define IS_ONE_OF(word, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, word)

bool command_option_has_value(const char *option) {
    return IS_ONE_OF(option, "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-F", "-B", "-T", "-u", "-z", "-MF", "-MT",
                     "-MQ", "-MJ", "-include", "--include", "-include-pch", "-imacros", "-isystem", "-iquote",
                     "-idirafter", "-isysroot", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-imultilib",
                     "-cxx-isystem", "-iframework", "-ivfsoverlay", "--sysroot", "-target", "-arch", "-Xclang",
                     "-Xpreprocessor", "-Xassembler", "-Xlinker", "-Xcompiler", "-mllvm", "--param", "-aux-info",
                     "-dumpbase", "-dumpbase-ext", "-dumpdir", "-wrapper", "-specs", "--output", "-framework",
                     "--serialize-diagnostics", "-working-directory", "-resource-dir", "--config", "-gcc-toolchain");
}

char **command_split(const char *text, GError **error) {
    g_autofree char *spaced = g_strdelimit(g_strdup(text), "\r", ' ');
    g_autoptr(GError) failure = NULL;
    char **words = NULL;
    if (g_shell_parse_argv(spaced, NULL, &words, &failure))
        return words;
    if (g_error_matches(failure, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
        return g_new0(char *, 1);
    g_set_error(error, G_SHELL_ERROR, G_SHELL_ERROR_BAD_QUOTING, "a quote is not closed, or it ends in a backslash");
    return NULL;
}

/* ---- Response files ---- */

typedef struct {
    const char *directory;
    GPtrArray *words, *open_files;
    size_t file_count, byte_count;
} Expansion;

static bool expand(Expansion *expansion, const char *const *words, GError **error);

static bool refuse_response_file(GError **error, const char *path, const char *reason) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "the response file %s %s", path, reason);
    return false;
}

static bool expand_file(Expansion *expansion, const char *name, GError **error) {
    g_autofree char *path = path_resolve(expansion->directory, name);
    if (g_ptr_array_find_with_equal_func(expansion->open_files, path, g_str_equal, NULL))
        return refuse_response_file(error, path, "includes itself");
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file) /* CMake writes these maps of C++20 modules only during the build, for units that use none too. */
        return g_str_has_suffix(path, ".modmap") || refuse_response_file(error, path, "cannot be read");
    size_t length = g_mapped_file_get_length(file);
    expansion->byte_count += length;
    if (++expansion->file_count > MAX_RESPONSE_FILES || expansion->byte_count > MAX_RESPONSE_BYTES)
        return refuse_response_file(error, path, "takes the command past the limit of 1,000 such files or 16 MB");
    g_autofree char *text = g_strndup(length ? g_mapped_file_get_contents(file) : "", length);
    if (strlen(text) != length)
        return refuse_response_file(error, path, "is binary or UTF-16");
    g_auto(GStrv) words = command_split(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), NULL);
    if (!words)
        return refuse_response_file(error, path, "has a quote that is not closed");
    g_ptr_array_add(expansion->open_files, path);
    bool expanded = expand(expansion, (const char *const *)words, error);
    g_ptr_array_remove_index(expansion->open_files, expansion->open_files->len - 1);
    return expanded;
}

static bool expand(Expansion *expansion, const char *const *words, GError **error) {
    for (; *words; words++) {
        if (**words != '@')
            g_ptr_array_add(expansion->words, g_strdup(*words));
        else if (!expand_file(expansion, *words + 1, error))
            return false;
    }
    return true;
}

/* ---- The compiler ---- */

static bool is_cl(const char *program) {
    g_autofree char *name = g_ascii_strdown(path_base(program), -1);
    return IS_ONE_OF(name, "cl", "cl.exe") || g_str_has_prefix(name, "clang-cl");
}

static bool is_compiler(const char *word) {
    const char *name = path_base(word);
    if (word[0] == '-' || strchr(word, '=') || file_kind(word) != FILE_OTHER ||
        IS_ONE_OF(name, "ccache", "sccache", "distcc", "icecc"))
        return false;
    return strstr(name, "cc") || strstr(name, "++") || strstr(name, "clang") || strstr(name, "cxx") || is_cl(name);
}

static bool ends_command(const char *word) {
    return IS_ONE_OF(word, "&&", "||", ";", "|", ">", ">>", "2>", "2>&1");
}

/* The compiler's place after `cd x &&`, `env A=1`, `ccache` or `libtool --mode=compile`; -1 if there is none. */
static int find_compiler(char **words) {
    if (!words[0] || words[0][0] == '-')
        return -1;
    int found = 0;
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], "cd") == 0 && words[i + 1])
            i++;
        else if (is_compiler(words[i]))
            return i;
        else if (words[i][0] == '-' && words[i][1] != '-' && strcmp(words[i], "-E") != 0)
            break;
        else if (words[i][0] != '-' && file_kind(words[i]) == FILE_OTHER)
            found = i;
    }
    return found;
}

/* ---- Flags ---- */

/* Returns how many further words it used. */
static int add_cl_flag(CommandLine *line, const char *word, const char *next) {
    static const char *const spellings[][2] = {
        {"D", "-D"}, {"U", "-U"}, {"I", "-I"}, {"FI", "-include"}, {"external:I", "-isystem"}, {"imsvc", "-isystem"},
    };
    if (word[0] != '/' && word[0] != '-')
        return 0;
    if (g_str_has_prefix(word + 1, "std:"))
        g_ptr_array_add(line->flags,
                        g_strconcat("-std=", g_str_has_suffix(word, "++latest") ? "c++23" : word + 5, NULL));
    if (IS_ONE_OF(word + 1, "TP", "TC"))
        line->kind = word[2] == 'P' ? FILE_CXX : FILE_C;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        if (!g_str_has_prefix(word + 1, spellings[i][0]))
            continue;
        const char *value = word + 1 + strlen(spellings[i][0]);
        if (!*value && !next)
            return 0;
        g_ptr_array_add(line->flags, g_strdup(spellings[i][1]));
        g_ptr_array_add(line->flags, g_strdup(*value ? value : next));
        return !*value;
    }
    return 0;
}

static bool makes_output(const char *option) {
    static const char *const prefixes[] = {"-o",
                                           "-M",
                                           "--output",
                                           "-Wp,-M",
                                           "-save-temps",
                                           "-fdeps-",
                                           "-fmodule-mapper",
                                           "-fmodule-output",
                                           "--serialize-diagnostics"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(option, prefixes[i]))
            return true;
    return IS_ONE_OF(option, "-c", "-S", "-E", "-", "--", "-fsyntax-only");
}

/* Returns how many further words it used. */
static int add_flag(CommandLine *line, const char *word, const char *next) {
    bool has_value = command_option_has_value(word);
    if (word[0] != '-' || (has_value && !next))
        return 0;
    if (g_str_has_prefix(word, "-x")) {
        const char *language = has_value ? next : word + 2;
        FileKind kind = file_kind_of_language(language);
        if (kind != FILE_OTHER || g_str_has_prefix(language, "assembler"))
            line->kind = kind;
    } else if (!makes_output(word)) {
        g_ptr_array_add(line->flags, g_strdup(word));
        if (has_value)
            g_ptr_array_add(line->flags, g_strdup(next));
    }
    return has_value;
}

bool command_read(CommandLine *line, const char *const *words, const char *directory, const char *source,
                  GError **error) {
    *line = (CommandLine){.flags = g_ptr_array_new_null_terminated(0, g_free, TRUE), .kind = file_kind(source)};
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GPtrArray) open_files = g_ptr_array_new();
    if (!expand(&(Expansion){.directory = directory, .words = expanded, .open_files = open_files}, words, error))
        return false;
    if (!expanded->len)
        return true;

    char **rest = (char **)expanded->pdata;
    int compiler = find_compiler(rest);
    if (compiler >= 0)
        line->compiler = g_strdup(rest[compiler]);
    rest += compiler + 1;
    bool has_cl_flags =
        (line->compiler && is_cl(line->compiler)) || g_strv_contains((const char *const *)rest, "--driver-mode=cl");
    if (line->compiler && strstr(path_base(line->compiler), "++") && line->kind == FILE_C)
        line->kind = FILE_CXX;
    for (; *rest && !ends_command(*rest); rest++)
        rest += has_cl_flags ? add_cl_flag(line, rest[0], rest[1]) : add_flag(line, rest[0], rest[1]);
    return true;
}

void command_clear(CommandLine *line) {
    g_clear_pointer(&line->compiler, g_free);
    g_clear_pointer(&line->flags, g_ptr_array_unref);
}
