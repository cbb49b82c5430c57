#include "sim/engine/profiler.h"

#include <stdlib.h>

#include "base/intern.h"
#include "base/order.h"

typedef struct Blame {
    Cause cause;
    const Op *awaited;
    uint64_t cycles;
} Blame;

typedef struct OpTally {
    uint64_t issues;
    ARRAY(Blame) blames;
    Traffic traffic;
} OpTally;

/* What some units have counted. Units that run at the same time have one each. */
struct Tallies {
    uint64_t waves, vmem_cycles;
    OpTally ops[];
};

static Tallies *tallies_create(const Job *job) {
    return g_malloc0(sizeof(Tallies) + job->code->insts.count * sizeof(OpTally));
}

static void tallies_destroy(Tallies *tallies, const Job *job) {
    for (size_t i = 0; i < job->code->insts.count; i++)
        ARRAY_FREE(&tallies->ops[i].blames);
    g_free(tallies);
}

static void begin_job(void *context, const Job *job) {
    Profiler *profiler = context;
    *profiler =
        (Profiler){profiler->observer, profiler->report, job, g_new0(Tallies *, job->unit_count), g_async_queue_new()};
}

static Tallies **tallies_of(const Profiler *profiler, unsigned unit) {
    return &profiler->of_unit[job_keeper_of(profiler->job, unit)];
}

static void start_wave(void *context, G_GNUC_UNUSED Wave *wave, unsigned unit, G_GNUC_UNUSED unsigned simd,
                       G_GNUC_UNUSED uint64_t cycle) {
    const Profiler *profiler = context;
    Tallies **tallies = tallies_of(profiler, unit);
    *tallies = *tallies ?: g_async_queue_try_pop(profiler->idle) ?: tallies_create(profiler->job);
    (*tallies)->waves++;
}

static void end_unit(void *context, unsigned unit, G_GNUC_UNUSED Report *report) {
    const Profiler *profiler = context;
    Tallies *tallies = g_steal_pointer(tallies_of(profiler, unit));
    if (tallies)
        g_async_queue_push(profiler->idle, tallies);
}

static void blame(OpTally *tally, Stall stall, const Op *awaited) {
    for (Blame *known = tally->blames.items; known && known < tally->blames.items + tally->blames.count; known++)
        if (known->cause == stall.cause && known->awaited == awaited) {
            known->cycles += stall.cycles;
            return;
        }
    *ARRAY_PUSH(&tally->blames) = (Blame){stall.cause, awaited, stall.cycles};
}

static void add_traffic(Traffic *sum, const Traffic *more) {
    sum->lines += more->lines;
    sum->l1_hits += more->l1_hits;
    sum->l2_requests += more->l2_requests;
    sum->l2_hits += more->l2_hits;
    sum->bank_cycles += more->bank_cycles;
    sum->conflict_cycles += more->conflict_cycles;
}

static void count_passage(Traffic *traffic, const Issue *issue) {
    const Passage *passage = issue->passage;
    const Footprint *footprint = issue->wave->memory.footprint;
    const bool may_reach_lds = issue->step->kind == STEP_LDS || issue->step->kind == STEP_VMEM;
    add_traffic(traffic,
                &(Traffic){passage->lines, passage->l1_hits, passage->l2_requests, passage->l2_hits,
                           may_reach_lds ? footprint->bank_cycles : 0, may_reach_lds ? footprint->conflict_cycles : 0});
}

static void issue(void *context, const Issue *issue) {
    const Profiler *profiler = context;
    Tallies *tallies = *tallies_of(profiler, issue->unit);
    OpTally *tally = &tallies->ops[issue->step->index];
    for (unsigned i = 0; i < issue->length; i++)
        tally[i].issues++;
#pragma GCC unroll 4
    for (unsigned part = 0; part < STALL_PARTS; part++)
        if (issue->stalls[part].cycles)
            blame(part == STALL_LINGER ? &tallies->ops[issue->previous - profiler->job->code->ops] : tally,
                  issue->stalls[part], part == STALL_DEPENDENCY || part == STALL_CONFLICT ? issue->awaited : NULL);
    if (issue->passage) {
        count_passage(&tally->traffic, issue);
        tallies->vmem_cycles += issue->passage->path_cycles;
    }
}

static Tallies *sum_of_units(const Profiler *profiler) {
    Tallies *sum = g_async_queue_try_pop(profiler->idle) ?: tallies_create(profiler->job);
    for (Tallies *more; (more = g_async_queue_try_pop(profiler->idle)); tallies_destroy(more, profiler->job)) {
        sum->waves += more->waves;
        sum->vmem_cycles += more->vmem_cycles;
        for (size_t op = 0; op < profiler->job->code->insts.count; op++) {
            const OpTally *tally = &more->ops[op];
            sum->ops[op].issues += tally->issues;
            add_traffic(&sum->ops[op].traffic, &tally->traffic);
            for (size_t i = 0; i < tally->blames.count; i++) {
                const Blame *known = &tally->blames.items[i];
                blame(&sum->ops[op], (Stall){known->cause, known->cycles}, known->awaited);
            }
        }
    }
    return sum;
}

static int larger_share_first(const void *left, const void *right) {
    const StallShare *a = left, *b = right;
    return ORDER(b->cycles, a->cycles) ?: ORDER(a->awaited.address, b->awaited.address) ?: g_strcmp0(a->cause, b->cause);
}

static void add_to_totals(Profiler *profiler, const ProfileRow *row, const Inst *inst, const Step *step) {
    RunProfile *profile = &profiler->profile;
    profile->issue_cycles += row->issue_cycles;
    profile->wave_cycles += row->issue_cycles + row->stall_cycles;
    profile->nop_cycles += inst->opcode == OP_S_NOP ? row->issue_cycles + row->stall_cycles : 0;
    profile->bank_cycles += row->traffic.bank_cycles;
    profile->conflict_cycles += row->traffic.conflict_cycles;
    if (step->pipe == PIPE_MATRIX) {
        profiler->busy[PIPE_MATRIX] += row->issues * step->service;
        profiler->busy[PIPE_VALU] += row->issues * step->valu_turns * TURN;
    } else if (step->pipe != PIPE_VMEM) {
        profiler->busy[step->pipe] += row->issue_cycles;
    }
    CacheUse *first_level = &profile->caches[step->kind == STEP_SMEM], *l2 = &profile->caches[2];
    if (!(step->flags & STEP_WRITES)) {
        first_level->requests += row->traffic.lines;
        first_level->hits += row->traffic.l1_hits;
    }
    l2->requests += row->traffic.l2_requests;
    l2->hits += row->traffic.l2_hits;
}

static void add_row(Profiler *profiler, size_t index, uint64_t *by_cause) {
    const Code *code = profiler->job->code;
    const Program *program = code->dispatch->program;
    const Inst *inst = &code->insts.items[index];
    const Step *step = &profiler->job->steps[index];
    const OpTally *tally = &profiler->sum->ops[index];
    ProfileRow row = {place_of(program, inst), g_strdup(program_label_at(program, inst->address)), tally->issues,
                      tally->issues * step->cycles, .traffic = tally->traffic};
    for (size_t i = 0; i < tally->blames.count; i++) {
        const Blame *blame = &tally->blames.items[i];
        *ARRAY_PUSH(&row.stalls) = (StallShare){cause_name(blame->cause), blame->cycles,
                                                blame->awaited ? place_of(program, blame->awaited->inst) : (Place){0}};
        row.stall_cycles += blame->cycles;
        by_cause[blame->cause] += blame->cycles;
    }
    ARRAY_SORT(&row.stalls, larger_share_first);
    add_to_totals(profiler, &row, inst, step);
    *ARRAY_PUSH(&profiler->profile.rows) = row;
}

static void add_rows(Profiler *profiler) {
    const Code *code = profiler->job->code;
    const Inst *insts = code->insts.items;
    uint64_t by_cause[CAUSE_COUNT] = {0};
    for (size_t first = 0, end; first < code->insts.count; first = end) {
        const Function *function = program_function_at(code->dispatch->program, insts[first].address);
        bool ran = profiler->sum->ops[first].issues;
        for (end = first + 1;
             function && end < code->insts.count && insts[end].address < function->address + function->size; end++)
            ran |= profiler->sum->ops[end].issues > 0;
        for (size_t i = first; ran && i < end; i++)
            if (insts[i].size || profiler->sum->ops[i].blames.count)
                add_row(profiler, i, by_cause);
    }
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (by_cause[cause])
            *ARRAY_PUSH(&profiler->profile.stalls) = (StallShare){cause_name(cause), by_cause[cause]};
    ARRAY_SORT(&profiler->profile.stalls, larger_share_first);
}

static void describe_job(RunProfile *profile, const Job *job, uint64_t end_cycle) {
    profile->function = intern(job->code->dispatch->entry->name);
    profile->machine = job->machine->name;
    profile->limiter = limiter_name(job->occupancy.limiter);
    profile->compute_units = job->unit_count;
    profile->groups_per_unit = job->occupancy.groups;
    profile->waves_per_unit = job->occupancy.waves;
    profile->wave_slots = job->occupancy.slots;
    profile->sgprs = job->code->sgpr_count;
    profile->vgprs = job->code->vgpr_count;
    profile->agprs = job->code->agpr_count;
    profile->lds_bytes = job->code->dispatch->lds_bytes;
    profile->cycles = end_cycle - job->start;
    profile->nanoseconds = profile->cycles * 1000 / job->machine->clock_mhz;
    profile->caches[0].cache = "l1";
    profile->caches[1].cache = "scalar";
    profile->caches[2].cache = "l2";
}

static void end_job(void *context, const Job *job, uint64_t end_cycle, G_GNUC_UNUSED unsigned counted_units) {
    static const Pipe pipes[] = {PIPE_VALU, PIPE_MATRIX, PIPE_SCALAR, PIPE_BRANCH, PIPE_VMEM, PIPE_LDS};
    Profiler *profiler = context;
    RunProfile *profile = &profiler->profile;
    profiler->sum = sum_of_units(profiler);
    profile->waves = profiler->sum->waves;
    profiler->busy[PIPE_VMEM] = profiler->sum->vmem_cycles;
    describe_job(profile, job, end_cycle);
    add_rows(profiler);
    profiler->busy[PIPE_LDS] = profile->bank_cycles;
    for (size_t i = 0; i < G_N_ELEMENTS(pipes); i++) {
        const unsigned copies = pipes[i] == PIPE_VMEM || pipes[i] == PIPE_LDS ? 1 : SIMD_COUNT;
        profile->units[i] =
            (Utilisation){pipe_name(pipes[i]), profiler->busy[pipes[i]], profile->cycles * job->unit_count * copies};
    }
    *ARRAY_PUSH(&profiler->report->profiles) = *profile;
    tallies_destroy(profiler->sum, job);
    g_async_queue_unref(profiler->idle);
    g_free(profiler->of_unit);
}

static void start_over(void *context, G_GNUC_UNUSED const Launch *launch) {
    report_drop_profiles(((Profiler *)context)->report);
}

void profiler_init(Profiler *profiler, Report *report, const Observer *next) {
    *profiler = (Profiler){{profiler, begin_job, start_wave, issue, end_job, next, end_unit, start_over}, report};
}
