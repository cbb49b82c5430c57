/* Deals the workgroups of each dispatch to the compute units, and the units to threads. */
#include "sim/engine/run.h"

#include <stdatomic.h>

#include "base/bits.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "sim/engine/unit.h"
#include "sim/exec/group.h"
#include "sim/memory/claims.h"
#include "sim/stale/stale.h"

enum {
    LONG_QUANTUM = 1 << 16,     /* cycles between looks at the limits */
    TURN_QUANTUM = PAGE_CYCLES, /* cycles that a unit runs before the next, where they can talk */
    PATIENCE = 200000000,       /* instructions with no workgroup ending that are taken for a hang */
};

static Coupling coupling_of(const Code *code) {
    Coupling coupling = code->dispatch->bare ? ORDERED : INDEPENDENT;
    for (const Inst *inst = code->insts.items; inst < code->insts.items + code->insts.count; inst++) {
        const OpInfo *info = inst_info(inst);
        if (inst->flags & INST_GDS || info->flags & OPF_GWS)
            return COMMUNICATING;
        if ((info->unit != UNIT_VMEM && info->unit != UNIT_SMEM) || inst->format == FORMAT_SCRATCH)
            continue;
        if (info->flags & (OPF_LOAD | OPF_ATOMIC) && inst->flags & (INST_GLC | INST_SCC) &&
            inst_operand(inst, ROLE_DST))
            return COMMUNICATING;
        if (inst_invalidates(inst))
            return COMMUNICATING;
        if (info->flags & OPF_ATOMIC)
            coupling = MAX(coupling, atomic_commutes(inst) ? COMMUTING : ORDERED);
    }
    return coupling;
}

typedef struct Outcome {
    Report report; /* with the unit's instructions and last cycle */
    bool unfinished;
} Outcome;

typedef struct Run {
    const Job *job;
    const RunOptions *options;
    Outcome *outcomes;   /* for each unit */
    ComputeUnit **units; /* for each thread, or for each unit where they take turns */
    atomic_uint first_endless;
    Claims *claims; /* NULL on one thread */
} Run;

static uint64_t quantum_end(const Run *run, uint64_t cycle, uint64_t quantum) {
    const uint64_t end = (cycle / quantum + 1) * quantum;
    return run->options->max_cycles ? MIN(end, run->options->max_cycles) : end;
}

static bool out_of_cycles(const Run *run, uint64_t cycle) {
    return run->options->max_cycles && cycle >= run->options->max_cycles;
}

static bool out_of_patience(const Run *run, uint64_t fruitless_instructions) {
    return !run->options->max_cycles && fruitless_instructions > PATIENCE;
}

static void finish_unit(const Run *run, ComputeUnit *unit) {
    Outcome *outcome = &run->outcomes[unit->index];
    const uint64_t next = unit->next_cycle;
    const bool stopped = next != NEVER, at_limit = stopped && out_of_cycles(run, next);
    const uint64_t cycle = at_limit ? run->options->max_cycles : stopped ? next : unit->last_cycle;
    if (stopped && interrupt_requested()) {
        outcome->report.interrupted = true;
    } else {
        g_autofree char *reason =
            at_limit ? g_strdup_printf("at cycle %" G_GUINT64_FORMAT ", the limit", cycle)
                     : g_strdup_printf("after %d million instructions in which no workgroup ended", PATIENCE / 1000000);
        unit_report_hang(unit, cycle, reason);
    }
    unit_stop(unit);
    OBSERVERS_TELL(run->options->observer, end_unit, unit->index, &outcome->report);
    outcome->unfinished = stopped;
    outcome->report.instructions = unit->instructions;
    outcome->report.cycles = cycle;
}

static void run_alone(size_t index, unsigned thread, void *context) {
    Run *run = context;
    if (index > run->first_endless)
        return;
    if (!run->units[thread])
        run->units[thread] = unit_create(run->job, run->options);
    ComputeUnit *unit = run->units[thread];
    unit->claims = run->claims ? claims_of_thread(run->claims, thread) : NULL;
    unit_start(unit, index, &run->outcomes[index].report);
    for (uint64_t next; (next = unit->next_cycle) != NEVER && !out_of_cycles(run, next);) {
        if (interrupt_requested() || index > run->first_endless ||
            out_of_patience(run, unit->instructions - unit->instructions_at_progress)) {
            for (unsigned first = run->first_endless; index < first;)
                atomic_compare_exchange_weak(&run->first_endless, &first, index);
            break;
        }
        unit_run(unit, quantum_end(run, next, LONG_QUANTUM));
    }
    finish_unit(run, unit);
}

static void run_in_turns(Run *run) {
    const unsigned count = run->job->unit_count;
    for (unsigned i = 0; i < count; i++) {
        run->units[i] = unit_create(run->job, run->options);
        unit_start(run->units[i], i, &run->outcomes[i].report);
    }
    for (uint64_t next = run->job->start, fruitless = 0;
         next != NEVER && !out_of_cycles(run, next) && !out_of_patience(run, fruitless) && !interrupt_requested();) {
        const uint64_t end = quantum_end(run, next, TURN_QUANTUM);
        next = NEVER;
        for (unsigned i = 0; i < count; i++) {
            ComputeUnit *unit = run->units[i];
            const uint64_t before = unit->instructions;
            unit_run(unit, end);
            fruitless = unit->instructions_at_progress > before ? 0 : fruitless + unit->instructions - before;
            next = MIN(next, unit->next_cycle);
        }
    }
    for (unsigned i = 0; i < count; i++)
        finish_unit(run, run->units[i]);
}

static bool allows_threads(const Observer *observer) {
    return !observer || (observer->start_over && allows_threads(observer->next));
}

typedef enum Ending {
    ENDING_FINISHED,
    ENDING_STOPPED, /* not every workgroup ran to its end */
    ENDING_RACED,   /* the result may depend on how the threads ran */
    ENDING_REFUSED,
} Ending;

/* One thread would not have started the units after an endless one, so nothing of theirs counts. */
static Ending gather_outcomes(Run *run, Report *report) {
    Ending ending = ENDING_FINISHED;
    uint64_t end = run->job->start;
    for (unsigned i = 0; i < run->job->unit_count; i++) {
        Outcome *outcome = &run->outcomes[i];
        if (i <= run->first_endless) {
            ending = outcome->unfinished ? ENDING_STOPPED : ending;
            end = MAX(end, outcome->report.cycles);
            report_absorb(report, &outcome->report);
        }
        report_clear(&outcome->report);
        unit_destroy(run->units[i]);
    }
    report->cycles = end;
    report->functions++;
    return ending;
}

static Ending run_job(const Job *job, const RunOptions *options, unsigned most_threads, Report *report) {
    Run run = {job, options, g_new0(Outcome, job->unit_count), g_new0(ComputeUnit *, job->unit_count), UINT_MAX};
    const unsigned threads = job_has_free_order(job) ? MIN(most_threads, job->unit_count) : 1;
    run.claims = threads > 1 ? claims_create(job->code->dispatch->space, threads) : NULL;
    OBSERVERS_TELL(options->observer, begin_job, job);
    if (job->coupling == COMMUNICATING)
        run_in_turns(&run);
    else
        parallel_for(job->unit_count, threads, run_alone, &run);
    const Ending ending = gather_outcomes(&run, report);
    const unsigned counted_units = MIN(run.first_endless, job->unit_count - 1) + 1;
    OBSERVERS_TELL(options->observer, end_job, job, report->cycles, counted_units);
    const bool told_too_much = counted_units < job->unit_count && observers_want_issues(options->observer);
    const bool raced = run.claims && !interrupt_requested() && (told_too_much || claims_conflict(run.claims));
    claims_destroy(run.claims);
    g_free(run.outcomes);
    g_free(run.units);
    return raced ? ENDING_RACED : ending;
}

static unsigned most_unit_waves(const Job *job) {
    const uint64_t groups = DIVIDE_UP(dispatch_group_count(job->code->dispatch), job->unit_count);
    return MIN(groups, job->occupancy.groups) * (job->occupancy.waves / job->occupancy.groups);
}

static Ending run_dispatches(const Launch *launch, const Machine *machine, const RunOptions *options, unsigned threads,
                             Report *report, Diag *diag) {
    g_auto(Report) own = {0};
    Ending ending = ENDING_FINISHED;
    for (size_t i = 0; i < launch->dispatches.count && ending == ENDING_FINISHED; i++) {
        const Dispatch *dispatch = &launch->dispatches.items[i];
        Code *code = code_create(dispatch, vector_path_best(), options->exhaustive);
        if (options->stale)
            stale_install(code);
        Job job = {code, .machine = machine, .unit_count = MIN(machine->compute_units, dispatch_group_count(dispatch)),
                   .start = ROUND_UP(own.cycles, TURN), .coupling = coupling_of(code)};
        ending = ENDING_REFUSED;
        if (occupancy_of(code, &job.occupancy, diag)) {
            job.window = window_of(code, machine, most_unit_waves(&job));
            g_autofree Step *steps = steps_create(code, machine, job.window);
            job.steps = steps;
            ending = run_job(&job, options, threads, &own);
        }
        code_destroy(code);
    }
    if (ending != ENDING_RACED)
        report_absorb(report, &own);
    return ending;
}

bool run_launch(Launch *launch, const RunOptions *options, Report *report, Diag *diag) {
    Machine machine;
    if (!machine_load(options->machine ?: launch->machine, &launch->program->target, &machine, diag))
        return false;
    space_drop_sources(launch->space);
    const unsigned threads = allows_threads(options->observer) && launch->origin.text ? options->threads : 1;
    const Ending ending = run_dispatches(launch, &machine, options, threads, report, diag);
    if (ending != ENDING_RACED)
        return ending != ENDING_REFUSED;
    if (!launch_rewind(launch, diag))
        return false;
    OBSERVERS_TELL(options->observer, start_over, launch);
    return run_dispatches(launch, &machine, options, 1, report, diag) != ENDING_REFUSED;
}
