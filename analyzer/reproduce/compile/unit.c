/* Compiles units as their commands say, but unoptimized, so that no allocation is elided and each line has its code. */
#include "reproduce/compile/unit.h"

#include "reproduce/compile/instrument.h"
#include "reproduce/process.h"

#include <glib/gstdio.h>
#include <string.h>

enum { COMPILE_SECONDS = 600 };

const char *compiler_for(const CompileCommand *command, bool wants_clang) {
    bool is_cxx = command->is_cxx;
    const char *candidates[] = {command->compiler, is_cxx ? "c++" : "cc", is_cxx ? "clang++-22" : "clang-22",
                                is_cxx ? "clang++" : "clang"};
    for (size_t i = wants_clang ? 2 : 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *found = candidates[i] ? g_find_program_in_path(candidates[i]) : NULL;
        if (found)
            return candidates[i];
    }
    return NULL;
}

/* These would bring another allocator, hide the assembly, or write files outside the scratch folder. */
static bool is_dropped(const char *flag) {
    static const char *const prefixes[] = {"-O",
                                           "-flto",
                                           "-fsanitize",
                                           "--coverage",
                                           "-fcoverage",
                                           "-fprofile",
                                           "-ftest-coverage",
                                           "-pg",
                                           "-save-temps",
                                           "-gsplit-dwarf",
                                           "-ftime-trace",
                                           "-fdump-",
                                           "-Werror",
                                           "-pedantic",
                                           "-Wp,-M",
                                           "-fstack-usage",
                                           "-fdebug-prefix-map",
                                           "-ffile-prefix-map",
                                           "-fdebug-compilation-dir",
                                           "-gline-",
                                           "-static"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(flag, prefixes[i]))
            return true;
    return false;
}

static void add_flags(GStrvBuilder *arguments, const CompileCommand *command) {
    for (const char *const *flag = command->flags; *flag; flag++)
        if (!is_dropped(*flag))
            g_strv_builder_add(arguments, *flag);
    g_strv_builder_add_many(arguments, "-O0", "-gdwarf-4", "-g2", "-w", "-fasynchronous-unwind-tables",
                            "-ffunction-sections", "-fdata-sections", "-fdiagnostics-color=never", NULL);
    if (command->is_cxx)
        g_strv_builder_add_many(arguments, "-frtti", "-fsized-deallocation", NULL);
    if (HOOKS_ARE_AVAILABLE)
        g_strv_builder_add_many(arguments, "-masm=att", "-mno-red-zone", "-fplt", "-fcf-protection=none", NULL);
}

static bool run_compiler(Unit *unit, bool with_flags, const char *const *step) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, unit->compiler);
    if (with_flags)
        add_flags(builder, unit->command);
    g_strv_builder_addv(builder, (const char **)step);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *errors = g_strconcat(unit->stem, ".errors", NULL);
    g_autofree char *failure = process_run(&(Job){.arguments = (const char *const *)arguments,
                                                  .directory = unit->command->directory,
                                                  .seconds = COMPILE_SECONDS,
                                                  .errors = errors});
    g_autofree char *complaints = failure ? process_complaints(errors) : NULL;
    g_free(unit->failure);
    unit->failure =
        failure ? g_strdup_printf("%s %s on %s%s", unit->compiler, failure, unit->command->path, complaints) : NULL;
    return !failure;
}

/* Takes the text. */
static bool write_intermediate(Unit *unit, const char *path, GString *text) {
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error)) {
        g_free(unit->failure);
        unit->failure = g_strdup(error->message);
    }
    g_string_free(text, true);
    return !error;
}

static bool compile_cxx(Unit *unit, const Plan *plan, const Workshop *workshop, const char *assembly) {
    const CompileCommand *command = unit->command;
    g_autofree char *wrappers = g_build_filename(workshop->runtime_directory, "probes", "expressions.hpp", NULL);
    g_autofree char *path = g_strconcat(unit->stem, ".ii", NULL), *text = NULL;
    size_t length = 0;
    if (!run_compiler(unit, true,
                      (const char *[]){"-include", wrappers, "-E", "-x", "c++", command->path, "-o", path, NULL}) ||
        !g_file_get_contents(path, &text, &length, NULL))
        return false;
    bool is_compiled = false;
    for (Wrapping wrapping = WRAP_ALL; !is_compiled && wrapping <= WRAP_NOTHING; wrapping++)
        is_compiled =
            write_intermediate(unit, path, instrument_source(text, length, command->directory, plan, wrapping)) &&
            run_compiler(unit, true, (const char *[]){"-S", "-x", "c++-cpp-output", path, "-o", assembly, NULL});
    g_remove(path);
    return is_compiled;
}

static bool add_hooks(Unit *unit, const Plan *plan, const Workshop *workshop, const char *assembly) {
    g_autofree char *text = NULL;
    return g_file_get_contents(assembly, &text, NULL, NULL) &&
           write_intermediate(unit, assembly,
                              instrument_assembly(text, unit->command->directory, plan, workshop->elf, unit->covered));
}

void unit_compile(Unit *unit, const Plan *plan, const Workshop *workshop) {
    const CompileCommand *command = unit->command;
    g_autofree char *assembly = g_strconcat(unit->stem, ".s", NULL), *object = g_strconcat(unit->stem, ".o", NULL);
    unit->covered = g_hash_table_new(NULL, NULL);
    if (!unit->compiler) {
        unit->failure = g_strdup_printf("no %s compiler is installed", command->is_cxx ? "C++" : "C");
        return;
    }
    bool is_compiled =
        command->is_cxx
            ? compile_cxx(unit, plan, workshop, assembly)
            : run_compiler(unit, true, (const char *[]){"-S", "-x", "c", command->path, "-o", assembly, NULL});
    if (is_compiled && (!HOOKS_ARE_AVAILABLE || add_hooks(unit, plan, workshop, assembly)) &&
        run_compiler(unit, false, (const char *[]){"-c", assembly, "-o", object, NULL}))
        unit->object = g_steal_pointer(&object);
    else if (!unit->failure)
        unit->failure = g_strdup_printf("%s wrote no output for %s", unit->compiler, command->path);
    g_remove(assembly);
}

void unit_free(Unit *unit) {
    g_free(unit->object);
    g_free(unit->failure);
    g_clear_pointer(&unit->covered, g_hash_table_unref);
    g_free(unit);
}
