#include "sim/crosscheck/fuzz/seeds.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "isa/mir/mir.h"
#include "sim/crosscheck/crosscheck.h"

typedef struct Seed {
    LlcSubject subject;
    Program *program; /* NULL if it is of no use */
    LlcFailure failure;
} Seed;

typedef struct Sowing {
    const FuzzOptions *options;
    ARRAY(Seed) seeds;
    GPtrArray *texts;
} Sowing;

static void add_file(Sowing *sowing, const char *file, Report *report) {
    Diag diag;
    g_autoptr(GBytes) bytes = file_read(file, &diag);
    char *text = bytes ? text_from_bytes(bytes, file, &diag) : NULL;
    g_ptr_array_add(sowing->texts, text);
    if (!text || (!mir_recognize(text) && !diag_fail(&diag, (Span){file}, "not MIR, which fuzz starts from"))) {
        report_unreadable(report, file, &diag);
        return;
    }
    RunLines plan = crosscheck_plan(file, text, false, sowing->options->mcpu, report), distinct = {0};
    for (RunLine *line = plan.items; line < plan.items + plan.count; line++) {
        RunLine plain = run_line_for(run_line_empty(), run_line_target(line));
        plain.passes = line->passes;
        if (*plain.passes)
            run_lines_add(&distinct, plain);
    }
    for (size_t i = 0; i < distinct.count; i++)
        *ARRAY_PUSH(&sowing->seeds) = (Seed){{file, text, .line = distinct.items[i]}};
    ARRAY_FREE(&plan);
    ARRAY_FREE(&distinct);
}

/* A seed on which llc crashes or hangs is a fine one. */
static bool is_taken(const Llc *llc, Seed *seed) {
    g_autoptr(Program) output = llc_compile(llc, &seed->subject, &seed->failure);
    return output || seed->failure.kind != LLC_REFUSED;
}

static void try_seed(size_t index, G_GNUC_UNUSED unsigned thread, void *context) {
    const Sowing *sowing = context;
    const JudgeOptions *judge = &sowing->options->judge;
    Seed *seed = &sowing->seeds.items[index];
    Target target;
    Diag diag;
    if (interrupt_requested() || !is_taken(&judge->llc, seed) || (judge->base.path && !is_taken(&judge->base, seed)))
        return;
    if (target_parse(run_line_target(&seed->subject.line), &target, (Span){0}, &diag))
        seed->program = mir_read(seed->subject.file, seed->subject.text, &target, &diag);
    if (!seed->program)
        g_strlcpy(seed->failure.cause, diag.text, sizeof seed->failure.cause);
}

static void add_to_pool(Pools *pools, const Seed *seed) {
    Pool *pool = pools->items;
    while (pool < pools->items + pools->count && memcmp(&pool->line, &seed->subject.line, sizeof pool->line) != 0)
        pool++;
    if (pool == pools->items + pools->count) {
        pool = ARRAY_PUSH(pools);
        *pool = (Pool){seed->subject.line};
    }
    pool_add(pool, seed->program);
    if (!pool->templates.count)
        pool_clear(&pools->items[--pools->count]);
}

Pools seeds_read(char **files, const FuzzOptions *options, Report *report) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Sowing sowing = {options, .texts = texts};
    for (; *files; files++)
        add_file(&sowing, *files, report);
    parallel_for(sowing.seeds.count, options->threads, try_seed, &sowing);
    Pools pools = {0};
    for (Seed *seed = sowing.seeds.items; seed < sowing.seeds.items + sowing.seeds.count; seed++) {
        if (seed->program)
            add_to_pool(&pools, seed);
        else if (!interrupt_requested())
            crosscheck_pass_over(report, seed->subject.file, run_line_target(&seed->subject.line),
                                 g_strconcat("not used as a seed: ", seed->failure.cause, NULL));
        program_free(seed->program);
    }
    ARRAY_FREE(&sowing.seeds);
    return pools;
}
