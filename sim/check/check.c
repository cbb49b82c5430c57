/* Most kernels stand alone, and are checked as they are read. Functions that control passes between are put off, and
 * then read again together. */
#include "sim/check/check.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "sim/check/needless/needless.h"

typedef struct Standing {
    bool is_queued, is_put_off;
    IndexList targets; /* the other functions that it jumps to */
    uint32_t leader;   /* leads, through others, to the one function that stands for its region */
    IndexList members; /* of a leader's region */
} Standing;

typedef struct Survey {
    const Program *program;
    const CheckOptions *options;
    Standing *standings; /* one for each function */
    IndexList queue;
    CodeRegion *regions; /* these two for each thread */
    Report *reports;
} Survey;

static void check_and_note(CodeRegion *region, Report *report) {
    region_check(region, report);
    if (region->options->needless && region->insts.count)
        needless_report(region, report);
}

static void read_function(size_t place, unsigned thread, void *context) {
    const Survey *survey = context;
    const Program *program = survey->program;
    const uint32_t number = survey->queue.items[place];
    const Function *function = &program->functions.items[number];
    Standing *standing = &survey->standings[number];
    CodeRegion *region = &survey->regions[thread];
    Report *report = &survey->reports[thread];
    if (interrupt_requested())
        return;
    if (function->unreadable) {
        report_skip(report, program, function, "%s", function->unreadable);
        return;
    }
    region_read(region, &number, 1);
    if (!survey->options->function || function_matches(function, survey->options->function)) {
        report->functions++;
        report->instructions += region->insts.count;
    }
    const Flow *flow = &region->dataflow.flow;
    for (size_t i = 0; i < flow->outside.count; i++)
        *ARRAY_PUSH(&standing->targets) =
            program_function_at(program, flow->outside.items[i]) - program->functions.items;
    standing->is_put_off =
        standing->targets.count || (!function->kernel && program->kind != PROGRAM_MIR && program->functions.count > 1);
    if (!standing->is_put_off)
        check_and_note(region, report);
}

static void check_region(size_t place, unsigned thread, void *context) {
    const Survey *survey = context;
    const IndexList *members = &survey->standings[survey->queue.items[place]].members;
    if (interrupt_requested())
        return;
    region_read(&survey->regions[thread], members->items, members->count);
    check_and_note(&survey->regions[thread], &survey->reports[thread]);
}

static void enqueue(Survey *survey, uint32_t function) {
    if (!survey->standings[function].is_queued)
        *ARRAY_PUSH(&survey->queue) = function;
    survey->standings[function].is_queued = true;
}

static uint32_t leader_of(Standing *standings, uint32_t function) {
    while (standings[function].leader != function)
        function = standings[function].leader = standings[standings[function].leader].leader;
    return function;
}

/* Reads the functions in the queue, then those that they lead to. */
static void read_functions(Survey *survey, unsigned threads) {
    Standing *standings = survey->standings;
    while (survey->queue.count) {
        parallel_for(survey->queue.count, threads, read_function, survey);
        IndexList done = survey->queue;
        survey->queue = (IndexList){0};
        for (size_t i = 0; i < done.count; i++) {
            const IndexList *targets = &standings[done.items[i]].targets;
            for (size_t j = 0; j < targets->count; j++) {
                enqueue(survey, targets->items[j]);
                standings[leader_of(standings, targets->items[j])].leader = leader_of(standings, done.items[i]);
            }
        }
        ARRAY_FREE(&done);
    }
}

static void gather_regions(Survey *survey) {
    Standing *standings = survey->standings;
    for (uint32_t function = 0; function < survey->program->functions.count; function++) {
        const uint32_t leader = leader_of(standings, function);
        if (!standings[function].is_put_off && leader == function)
            continue;
        if (!standings[leader].members.count)
            *ARRAY_PUSH(&survey->queue) = leader;
        *ARRAY_PUSH(&standings[leader].members) = function;
    }
}

void check_program(const Program *program, const CheckOptions *options, Report *report) {
    const size_t count = program->functions.count;
    const unsigned threads = MAX(MIN(options->threads, count), 1);
    Survey survey = {program, options, g_new0(Standing, count), .regions = g_new0(CodeRegion, threads),
                     .reports = g_new0(Report, threads)};
    for (unsigned thread = 0; thread < threads; thread++)
        survey.regions[thread] = (CodeRegion){program, options};
    for (uint32_t function = 0; function < count; function++) {
        survey.standings[function].leader = function;
        if (!options->function || function_matches(&program->functions.items[function], options->function))
            enqueue(&survey, function);
    }
    read_functions(&survey, threads);
    gather_regions(&survey);
    parallel_for(survey.queue.count, threads, check_region, &survey);

    for (unsigned thread = 0; thread < threads; thread++) {
        report_absorb(report, &survey.reports[thread]);
        region_clear(&survey.regions[thread]);
    }
    for (size_t function = 0; function < count; function++) {
        ARRAY_FREE(&survey.standings[function].targets);
        ARRAY_FREE(&survey.standings[function].members);
    }
    ARRAY_FREE(&survey.queue);
    g_free(survey.standings);
    g_free(survey.regions);
    g_free(survey.reports);
}
