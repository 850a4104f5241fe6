#include "frontend/parse.h"

#include "frontend/errors.h"
#include "frontend/invocation.h"
#include "project/config.h"

static const char *find_argument(const Job *job, const char *prefix) {
    for (uint32_t i = 0; i < job->flags.system_arguments.count; i++)
        if (g_str_has_prefix(job->flags.system_arguments.items[i], prefix))
            return job->flags.system_arguments.items[i];
    return NULL;
}

static Parse try_parse(CXIndex index, const Job *job, Attempt attempt, Arena *arena) {
    Parse parse = {.unit = invocation_run(index, job, attempt, arena)};
    if (parse.unit && errors_include_warning(parse.unit)) {
        clang_disposeTranslationUnit(parse.unit);
        attempt.lifts_all_warnings = true;
        parse.unit = invocation_run(index, job, attempt, arena);
    }
    if (parse.unit) {
        parse.trouble = errors_describe(parse.unit, job, arena, &parse.lacks_header);
        return parse;
    }
    g_auto(GStrv) arguments = invocation_arguments(job, attempt, arena);
    g_autofree char *joined = g_strjoinv(" ", arguments);
    return (Parse){.trouble = {.cause = arena_printf(arena, "Clang cannot parse it with these flags: %s", joined),
                               .advice = "correct the flags, or exclude the file in " CONFIG_FILE_NAME}};
}

/* Keeps the new attempt if it does better. */
static bool retry(CXIndex index, const Job *job, Attempt attempt, Arena *arena, Parse *best) {
    Parse parse = try_parse(index, job, attempt, arena);
    bool is_better = parse.unit && (!best->unit || !parse.trouble.cause);
    clang_disposeTranslationUnit(is_better ? best->unit : parse.unit);
    if (is_better)
        *best = parse;
    return is_better;
}

static void retry_guesses(CXIndex index, const Job *job, Attempt attempt, Arena *arena, Parse *parse) {
    if (job->is_header) {
        Attempt swapped = attempt;
        swapped.swaps_language = true;
        if (retry(index, job, swapped, arena, parse))
            return;
    }
    if (find_argument(job, "-std="))
        return;
    /* GCC's default standard changes with its releases, and a build may rely on an earlier or a later one. */
    const char *const standards[][3] = {{"-std=gnu23", NULL}, {"-std=gnu++23", "-std=gnu++98", NULL}};
    for (const char *const *standard = standards[job->flags.is_cxx]; *standard && parse->trouble.cause; standard++) {
        attempt.standard = *standard;
        retry(index, job, attempt, arena, parse);
    }
}

Parse parse_job(CXIndex index, const Job *job, Arena *arena) {
    Attempt attempt = {0};
    Parse parse = try_parse(index, job, attempt, arena);
    /* Clang gives up without a word on a processor or a standard that it does not know. */
    bool *const concessions[] = {&attempt.drops_machine, &attempt.drops_standard};
    for (size_t i = 0; i < G_N_ELEMENTS(concessions) && !parse.unit; i++) {
        *concessions[i] = true;
        retry(index, job, attempt, arena, &parse);
    }
    if (attempt.drops_standard && parse.unit)
        parse.remark = "Clang does not know its -std flag, so it was parsed in the default standard";

    const char *target = find_argument(job, "--target=");
    if (!job->path || job->layers[SYSTEM_LAYER] || job->layers[PROJECT_LAYER]) {
        parse.lacks_header &= !target;
        return parse;
    }
    if (target && (!parse.unit || parse.lacks_header) &&
        retry(index, job, (Attempt){.drops_target = true}, arena, &parse))
        parse.remark = arena_printf(arena, "Clang lacks support or headers for %s, so it was parsed for this machine",
                                    target + strlen("--target="));
    if (parse.unit && parse.trouble.line && !parse.lacks_header && !job->trusts_errors)
        retry_guesses(index, job, attempt, arena, &parse);
    return parse;
}
