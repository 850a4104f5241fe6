/* Adds hooks to the unoptimized x86-64 assembly of GCC and Clang. Only here are implicit constructors and destructors
 * functions with names, and only here does every way of calling something look alike. */
#include "reproduce/compile/instrument.h"

#include "reproduce/names.h"
#include "runtime/probes/protocol.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

enum { NO_HOOK = -1 };

/* The hooks that a function gets: on entry and on return, or before and after a call of it. */
typedef struct {
    int entry, exit, detail;
    const char *name;
    bool needs_body; /* its hooks may fire only once a call, so they never stand beside one */
} Role;

typedef struct {
    Arena *arena;
    const Plan *plan;
    const ElfReader *elf;
    const char *directory;
    GHashTable *covered;
    GHashTable *roles;          /* symbol -> Role */
    GHashTable *defined, *weak; /* sets of symbols */
    GHashTable *watched_files;  /* .file number -> GPtrArray of WatchedLines */
    GString *code, *descriptions;
    unsigned hook_count;

    const char *label;    /* the latest */
    const Role *function; /* NULL between functions */
    bool awaits_reach, is_hand_over;
} Rewriter;

/* ---- Roles ---- */

/* These only pick candidates, which the probes then demangle. */
static bool may_be_special(const char *symbol, char letter, char variant) {
    if (!g_str_has_prefix(symbol, "_ZN") && !g_str_has_prefix(symbol, "_ZZ"))
        return false;
    for (const char *at = symbol; (at = strchr(at, letter)); at++) {
        const char *digit = at + 1 + (letter == 'C' && at[1] == 'I'); /* CI: an inheriting constructor */
        if (*digit == variant && (digit > at + 1 || (digit[1] && strchr("EIB", digit[1]))))
            return true;
    }
    return false;
}

static bool names(GHashTable *set, const char *name) {
    /* With 64-bit file offsets, glibc renames fopen and its like. */
    g_autofree char *short_name = g_str_has_suffix(name, "64") ? g_strndup(name, strlen(name) - 2) : NULL;
    return g_hash_table_contains(set, name) || (short_name && g_hash_table_contains(set, short_name));
}

static Role operator_role(const Rewriter *rewriter, const char *symbol, const char *name) {
    Role role = {NO_HOOK, NO_HOOK, 0, symbol, true};
    if (g_str_has_suffix(symbol, "mPv") && g_str_has_prefix(symbol, "_Zn"))
        return role; /* the standard placement form */
    if (is_operator_new(name))
        role.exit = ALLOCMATCH_OPERATOR_RETURNS;
    else
        role.entry = ALLOCMATCH_OPERATOR_DELETES;
    bool is_inline = g_hash_table_contains(rewriter->weak, symbol) && g_str_has_prefix(name, "operator");
    if (g_hash_table_contains(rewriter->plan->operators, name)) {
        role.entry = ALLOCMATCH_OPERATOR_ENTERED;
        role.detail = is_inline ? ALLOCMATCH_INLINE : 0;
    }
    return role;
}

static Role choose_role(const Rewriter *rewriter, const char *symbol) {
    const Plan *plan = rewriter->plan;
    g_autofree char *name = plain_symbol_name(rewriter->elf, symbol);
    if (is_operator_new(name) || is_operator_delete(name))
        return operator_role(rewriter, symbol, name);
    Role role = {NO_HOOK, NO_HOOK, 0, arena_strdup(rewriter->arena, name), false};
    if (names(plan->allocators, name)) {
        role.entry = ALLOCMATCH_FUNCTION_ENTERED;
        role.exit = ALLOCMATCH_FUNCTION_RETURNS;
    }
    if (names(plan->wrong_releasers, name) || names(plan->double_releasers, name))
        role.entry = ALLOCMATCH_FUNCTION_RELEASES;
    if (!names(plan->wrong_releasers, name) && names(plan->double_releasers, name)) {
        role.detail = ALLOCMATCH_KEEP_SITE;
        role.needs_body = true;
    }
    if (!plan->lifetimes || role.entry != NO_HOOK || role.exit != NO_HOOK)
        return role;
    int keeps_site = plan->double_destruction ? ALLOCMATCH_KEEP_SITE : 0;
    if (strchr(name, '~') && may_be_special(symbol, 'D', '2'))
        return (Role){ALLOCMATCH_DESTROYING, NO_HOOK, keeps_site | ALLOCMATCH_BASE_OBJECT, symbol, false};
    if (strchr(name, '~') && may_be_special(symbol, 'D', '1'))
        return (Role){ALLOCMATCH_DESTROYING, NO_HOOK, keeps_site, symbol, false};
    if (may_be_special(symbol, 'C', '1') || may_be_special(symbol, 'C', '2'))
        return (Role){ALLOCMATCH_CONSTRUCTING, ALLOCMATCH_CONSTRUCTED, 0, symbol, false};
    return role;
}

static const Role *role_of(Rewriter *rewriter, const char *symbol) {
    Role *role = g_hash_table_lookup(rewriter->roles, symbol);
    if (!role) {
        role = ARENA_NEW(rewriter->arena, Role, 1);
        *role = choose_role(rewriter, symbol);
        g_hash_table_insert(rewriter->roles, (char *)symbol, role);
    }
    return role;
}

/* ---- Hooks ---- */

static void add_hook(Rewriter *rewriter, int kind, int detail, const char *name) {
    if (kind == NO_HOOK)
        return;
    unsigned number = ++rewriter->hook_count;
    g_autofree char *escaped = g_strescape(name, NULL);
    g_string_append_printf(rewriter->code, "\tcall\tallocmatch_hook\n\tnopl\t.Lallocmatch%u(%%rip)\n", number);
    g_string_append_printf(rewriter->descriptions,
                           "\t.balign 8\n.Lallocmatch%u:\n\t.long %d, %d\n\t.quad 1f\n1:\t.asciz \"%s\"\n", number,
                           kind, detail, escaped);
}

static const char *symbol_at(const Rewriter *rewriter, const char *text) {
    size_t length = strcspn(text, " \t,@:#");
    char *symbol = arena_alloc(rewriter->arena, length + 1);
    return memcpy(symbol, text, length);
}

/* What follows a directive or instruction; NULL if the line is another one. */
static const char *operands_of(const char *line, const char *word) {
    line += strspn(line, " \t");
    size_t length = strlen(word);
    if (strncmp(line, word, length) != 0)
        return NULL;
    line += length + (*word != '.' && line[length] == 'q');
    return !*line || *line == ' ' || *line == '\t' ? line + strspn(line, " \t") : NULL;
}

/* .file 2 "path", or .file 2 "directory" "path" */
static void read_file(Rewriter *rewriter, const char *operands) {
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\d+)\\s+(?:\"((?:[^\"\\\\]|\\\\.)*)\"\\s+)?\"((?:[^\"\\\\]|\\\\.)*)\"", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(pattern, operands, 0);
    if (g_strv_length(parts) < 4)
        return;
    g_autofree char *written_directory = g_strcompress(parts[2]), *written_path = g_strcompress(parts[3]);
    g_autofree char *directory = path_resolve(rewriter->directory, written_directory);
    g_autofree char *path = path_resolve(directory, written_path);
    GPtrArray *watched = g_ptr_array_new();
    for (unsigned i = 0; i < rewriter->plan->lines->len; i++)
        if (strcmp(g_array_index(rewriter->plan->lines, WatchedLines, i).path, path) == 0)
            g_ptr_array_add(watched, &g_array_index(rewriter->plan->lines, WatchedLines, i));
    g_hash_table_insert(rewriter->watched_files, GSIZE_TO_POINTER(strtoul(parts[1], NULL, 10)), watched);
}

/* .loc FILE LINE COLUMN */
static void read_position(Rewriter *rewriter, const char *operands) {
    char *rest = NULL;
    const GPtrArray *watched =
        g_hash_table_lookup(rewriter->watched_files, GSIZE_TO_POINTER(strtoul(operands, &rest, 10)));
    unsigned long line = strtoul(rest, NULL, 10);
    rewriter->awaits_reach = rewriter->is_hand_over = false;
    for (unsigned i = 0; watched && i < watched->len; i++) {
        const WatchedLines *lines = watched->pdata[i];
        if (line >= lines->first && line <= lines->last) {
            rewriter->awaits_reach = true;
            rewriter->is_hand_over |= lines->is_hand_over;
            g_hash_table_add(rewriter->covered, GUINT_TO_POINTER(lines->entry));
        }
    }
}

static void add_line(Rewriter *rewriter, const char *line) {
    g_string_append_c(g_string_append(rewriter->code, line), '\n');
}

static void rewrite_call(Rewriter *rewriter, const char *line, const char *target) {
    const char *symbol = symbol_at(rewriter, target);
    /* The linker rewrites a call of __tls_get_addr together with the instruction before it. */
    if (rewriter->is_hand_over && g_str_has_prefix(symbol, "_Z"))
        add_hook(rewriter, ALLOCMATCH_HANDING_OVER, 0, "");
    const Role *role = role_of(rewriter, symbol);
    bool is_hooked_here = !role->needs_body && !g_hash_table_contains(rewriter->defined, symbol);
    add_hook(rewriter, is_hooked_here ? role->entry : NO_HOOK, role->detail, role->name);
    add_line(rewriter, line);
    add_hook(rewriter, is_hooked_here ? role->exit : NO_HOOK, role->detail, role->name);
}

static void rewrite_instruction(Rewriter *rewriter, const char *line) {
    const Role *function = rewriter->function;
    bool is_return = operands_of(line, "ret");
    /* The unwinder is still told to find the caller's frame pointer in a slot that a call would now overwrite. */
    if (is_return)
        add_line(rewriter, "\t.cfi_remember_state\n\t.cfi_restore %rbp");
    if (rewriter->awaits_reach)
        add_hook(rewriter, ALLOCMATCH_REACHED, 0, "");
    rewriter->awaits_reach = false;
    if (is_return) {
        add_hook(rewriter, function->exit, function->detail | ALLOCMATCH_IN_CALLEE, function->name);
        add_line(rewriter, "\t.cfi_restore_state");
    }
    const char *target = operands_of(line, "call");
    if (target)
        rewrite_call(rewriter, line, target);
    else
        add_line(rewriter, line);
}

static void rewrite_line(Rewriter *rewriter, const char *line) {
    if (rewriter->function && *line == '\t' && g_ascii_isalpha(line[1])) {
        rewrite_instruction(rewriter, line);
        return;
    }
    add_line(rewriter, line);
    if (operands_of(line, ".loc")) {
        read_position(rewriter, operands_of(line, ".loc"));
    } else if (operands_of(line, ".file")) {
        read_file(rewriter, operands_of(line, ".file"));
    } else if (operands_of(line, ".cfi_startproc") && rewriter->label) {
        const Role *role = rewriter->function = role_of(rewriter, rewriter->label);
        add_hook(rewriter, role->entry, role->detail | ALLOCMATCH_IN_CALLEE, role->name);
    } else if (operands_of(line, ".cfi_endproc")) {
        rewriter->function = NULL;
    } else if (g_ascii_isalpha(*line) || *line == '_') {
        rewriter->label = symbol_at(rewriter, line);
    }
}

static void read_symbols(Rewriter *rewriter, char *const *lines) {
    for (; *lines; lines++) {
        const char *type = operands_of(*lines, ".type"), *weak = operands_of(*lines, ".weak");
        if (type && strstr(type, "@function"))
            g_hash_table_add(rewriter->defined, (char *)symbol_at(rewriter, type));
        if (weak)
            g_hash_table_add(rewriter->weak, (char *)symbol_at(rewriter, weak));
    }
}

/* g_strsplit is quadratic under AddressSanitizer, which measures the whole remaining text for each strstr. */
static char **split_lines(char *text) {
    GPtrArray *lines = g_ptr_array_new();
    while (text)
        g_ptr_array_add(lines, strsep(&text, "\n"));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, false);
}

GString *instrument_assembly(const char *text, const char *directory, const Plan *plan, const ElfReader *elf,
                             GHashTable *covered) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) roles = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) weak = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GString) descriptions = g_string_new("\t.data\n");
    Rewriter rewriter = {.arena = arena,
                         .plan = plan,
                         .elf = elf,
                         .directory = directory,
                         .covered = covered,
                         .roles = roles,
                         .defined = defined,
                         .weak = weak,
                         .watched_files = files,
                         .code = g_string_new(NULL),
                         .descriptions = descriptions};
    g_autofree char **lines = split_lines(arena_strdup(arena, text));
    read_symbols(&rewriter, lines);
    for (char **line = lines; *line; line++)
        rewrite_line(&rewriter, *line);
    return g_string_append(rewriter.code, descriptions->str);
}
