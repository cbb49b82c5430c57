/* The issue loop of one wave. It goes from one issue to the next, so idle cycles cost nothing. */
#include "base/bits.h"
#include "base/inline.h"
#include "sim/engine/stalls.h"
#include "sim/engine/unit.h"
#include "sim/exec/hardware_registers.h"
#include "sim/timing/passages.h"

enum {
    QUEUE_CYCLES = 64, /* the work that may wait for LDS or the VMEM path before a wave must stop issuing to it */
    REAL_TIME_MHZ = 100,
    FLAT_PORT_CYCLES = 8,
};

/* A wave's share of a window. */
typedef struct Visit {
    ComputeUnit *unit;
    Berth *berth;
    Seat *seat;
    Wave *wave;
    Simd *simd;
    Turn horizon;
    Issue *issue;     /* NULL unless the run is observed */
    const Step *step; /* of the wave's next instruction */
    Turn earliest;    /* at which that can issue, whatever it is */
    unsigned instructions;
} Visit;

ALWAYS_INLINE const Step *step_of_next(const Job *job, const Wave *wave) {
    return &job->steps[wave->next - job->code->ops];
}

/* Whether an instruction of this kind can have to do with the counter. It spares the common kinds the others. */
ALWAYS_INLINE bool concerns(StepKind kind, const Step *step, Counter counter) {
    if (kind == STEP_SMEM || kind == STEP_LDS)
        return counter == COUNTER_LGKM;
    return kind != STEP_MATRIX && (kind == STEP_VMEM && counter == COUNTER_VM ? true : step->counters >> counter & 1);
}

#define FOR_EACH_COUNTER(counter, kind, step)                                                                          \
    _Pragma("GCC unroll 3") for (Counter counter = 0; counter < COUNTER_COUNT;                                         \
                                 counter++) if (concerns(kind, step, counter))

/* When the counters have fallen as far as the instruction needs. */
ALWAYS_INLINE Turn when_ready(Seat *seat, const Step *step, StepKind kind) {
    Turn ready = 0;
    FOR_EACH_COUNTER (counter, kind, step) {
        const Return *awaited = in_flight_awaited(&seat->counters[counter], step->limits.count[counter]);
        if (awaited)
            ready = MAX(ready, awaited->turn);
    }
    return ready;
}

/* False, with the wave put off until then, if the turn is not in this window. */
ALWAYS_INLINE bool in_window(Visit *visit, Turn turn) {
    if (G_LIKELY(turn < visit->horizon))
        return true;
    visit->seat->due = cycle_of(visit->simd, turn);
    return false;
}

ALWAYS_INLINE void linger(Visit *visit, Turn until, Cause cause) {
    visit->earliest = visit->seat->resumes = until;
    visit->seat->linger_cause = cause;
}

ALWAYS_INLINE void finish(Visit *visit, const Step *step, Turn end) {
    visit->seat->finished = end;
    linger(visit, end + step->delay / TURN, step->delay_cause);
}

ALWAYS_INLINE void tell(Visit *visit, unsigned cycles) {
    stalls_remember(visit->seat, visit->issue, cycles);
    OBSERVERS_TELL(visit->unit->options->observer, issue, visit->issue);
}

ALWAYS_INLINE void execute_private(Wave *wave, unsigned length) {
    const Op *op = wave->next, *end = op + length;
    wave->next = end;
    do
        op->run(wave, op);
    while (++op < end);
}

/* Takes the same turns as booking the streak whole would, but knows which instruction gets which. */
ALWAYS_INLINE Turn issue_streak_in_pieces(Visit *visit, const Step *streak, Turn ready, Turn start) {
    Calendar *pipe = &visit->simd->pipes[streak->pipe];
    Wave *wave = visit->wave;
    for (const Step *step = streak, *after = streak + streak->length;;) {
        const unsigned room = TURN * calendar_room(pipe, start);
        unsigned length = streak->length, cycles = streak->streak_cycles;
        if (step != streak || cycles > room)
            for (length = 1, cycles = step->cycles; step + length < after && cycles + step[length].cycles <= room;)
                cycles += step[length++].cycles;
        const Turn end = calendar_book(pipe, start, cycles / TURN);
        if (visit->issue)
            stalls_explain(visit->unit, visit->seat, step, length, ready, end - cycles / TURN, visit->issue);
        if (streak->flags & STEP_PRIVATE) {
            execute_private(wave, length);
        } else {
            wave->cycle = cycle_of(visit->simd, end) - cycles;
            for (unsigned i = 0; i < length && wave->state == WAVE_RUNNING; wave->cycle += step[i++].cycles)
                wave_step(wave);
        }
        if (visit->issue)
            tell(visit, cycles);
        if ((step += length) == after || wave->state != WAVE_RUNNING)
            return end;
        ready = visit->seat->finished = visit->seat->resumes = end;
        start = calendar_first_free(pipe, end);
    }
}

ALWAYS_INLINE bool issue_streak(Visit *visit, const Step *step) {
    Seat *seat = visit->seat;
    Calendar *pipe = &visit->simd->pipes[step->pipe];
    const Op *first = visit->wave->next;
    const Turn ready = seat->scalar_ready & -(Turn)(step->flags & STEP_NEEDS_SCALAR ? 1 : 0);
    const Turn from = MAX(ready, visit->earliest), start = calendar_first_free(pipe, from);
    if (!in_window(visit, start))
        return false;
    Turn end;
    if (!visit->issue && G_LIKELY(step->flags & STEP_PRIVATE)) {
        end = calendar_book(pipe, from, step->streak_cycles / TURN); /* so the host need not wait for `start` */
        execute_private(visit->wave, step->length);
    } else {
        end = issue_streak_in_pieces(visit, step, ready, start);
    }
    finish(visit, step, end);
    seat->scalar_ready = MAX(seat->scalar_ready, end + step->scalar_lag / TURN);
    if (visit->issue && step->scalar_lag)
        seat->scalar_producer = first + step->scalar_producer;
    visit->instructions += step->length;
    visit->step += step->length;
    return true;
}

static void refresh_probes(const ComputeUnit *unit, Seat *seat, Turn turn) {
    const Machine *machine = unit->job->machine;
    const unsigned vm = in_flight_count(&seat->counters[COUNTER_VM], turn), in_die = unit->index / machine->dies;
    seat->wave->probes = (Probes){
        .real_time = cycle_of(seat->simd, turn) * REAL_TIME_MHZ / machine->clock_mhz,
        .hardware_id =
            seat->wave->slot / SIMD_COUNT | seat->simd->index << 4 | (in_die % 16) << 8 | (in_die / 16 % 8) << 13,
        .counters = (vm & 15) | (vm >> 4) << 22 | in_flight_count(&seat->counters[COUNTER_EXP], turn) << 4 |
                    in_flight_count(&seat->counters[COUNTER_LGKM], turn) << 8,
        .die = unit->index % machine->dies,
    };
}

/* False if the instruction is not one whose outcome is chosen. */
static bool force_branch(const RunOptions *options, Wave *wave) {
    const Op *op = wave->next;
    if (!(inst_info(op->inst)->flags & OPF_CONDITIONAL) && op->inst->opcode != OP_EDGE)
        return false;
    if (op->watched)
        watch_issue(wave, op, wave->clock_bias + op->position);
    wave->next = op + 1;
    if (options->choose_branch(op->inst, options->chooser_context) && op->flow.target)
        wave_jump(wave, op, op->flow.target);
    return true;
}

static void wake_others(const Berth *berth, const Seat *waker, uint64_t cycle) {
    for (Seat *seat = berth->seats; seat < berth->seats + berth->group->wave_count; seat++)
        if (seat->wave->state == WAVE_RUNNING && seat != waker && seat->linger_cause == CAUSE_SLEEP &&
            cycle_of(seat->simd, seat->resumes) > cycle)
            seat_resume(seat, cycle);
}

/* Puts the operation on the wave's counters, behind the earlier ones that it may not overtake. */
ALWAYS_INLINE void put_in_flight(Visit *visit, const Step *step, StepKind kind, Passage *passage) {
    Seat *seat = visit->seat;
    const Job *job = visit->unit->job;
    Turn returns = MAX(first_turn(visit->simd, passage->returns), seat->finished);
    if (kind != STEP_SMEM && step->queue != QUEUE_SMEM)
        returns = seat->queue_returns[step->queue] = MAX(returns, seat->queue_returns[step->queue]);
    Return entry = {returns, visit->issue ? step - job->steps : 0, visit->issue ? passage->conflict_delay : 0};
    FOR_EACH_COUNTER (counter, kind, step) {
        entry.turn = returns;
        if (counter == COUNTER_EXP) /* that falls as soon as the data has been read out */
            entry.turn = MIN(returns, first_turn(visit->simd, passage->starts + job->machine->export_latency));
        for (unsigned i = 0; i < step->raises.count[counter]; i++)
            in_flight_add(&seat->counters[counter], entry);
    }
    if (visit->issue) {
        passage->returns = cycle_of(visit->simd, returns);
        visit->issue->passage = passage;
    }
}

ALWAYS_INLINE void pass_on(Visit *visit, const Step *step, StepKind kind, uint64_t cycle, Passage *passage) {
    MemoryPaths *paths = &visit->unit->paths;
    const Footprint *footprint = &visit->unit->footprint;
    if (kind == STEP_LDS)
        pass_lds(paths, step->service, footprint, cycle, visit->issue, passage);
    else if (kind == STEP_SMEM)
        pass_smem(paths, step, footprint, cycle, passage);
    else if (kind == STEP_FIXED_LATENCY)
        pass_fixed(paths, step, cycle, passage);
    else if (G_UNLIKELY(step->queue == QUEUE_FLAT) && footprint->bank_cycles && !footprint->sector_count)
        pass_lds(paths, FLAT_PORT_CYCLES, footprint, cycle, visit->issue, passage);
    else
        pass_vmem(paths, step, footprint, cycle, passage);
    if (kind == STEP_LDS || kind == STEP_VMEM)
        visit->seat->queue_opens[step->pipe] =
            first_turn(visit->simd, MAX(passage->starts, QUEUE_CYCLES) - QUEUE_CYCLES);
    put_in_flight(visit, step, kind, passage);
}

/* Each of these three finds the first turn from `*start` on that is free for the instruction, and books it if that is
 * in the window. One that is held up between its turns counts as issuing when the last of them would have it. */
ALWAYS_INLINE bool book_internal(Visit *visit, const Step *step, Turn *start) {
    uint8_t *counts = visit->simd->internal_count;
    for (; in_window(visit, *start); ++*start)
        if (G_LIKELY(counts[*start % PAGE_TURNS] < visit->unit->job->machine->internal_per_turn) || !step->cycles) {
            counts[*start % PAGE_TURNS] += step->cycles != 0;
            return true;
        }
    return false;
}

ALWAYS_INLINE bool book_pipe(Visit *visit, const Step *step, Turn *start) {
    Calendar *pipe = &visit->simd->pipes[step->pipe];
    *start = calendar_first_free(pipe, *start);
    if (!in_window(visit, *start))
        return false;
    if (G_LIKELY(step->cycles == TURN))
        calendar_take(pipe, *start);
    else
        *start = calendar_book(pipe, *start, step->cycles / TURN) - step->cycles / TURN;
    return true;
}

ALWAYS_INLINE bool book_matrix(Visit *visit, const Step *step, Turn *start) {
    Calendar *matrix = &visit->simd->pipes[PIPE_MATRIX], *valu = &visit->simd->pipes[PIPE_VALU];
    for (Turn tried = NEVER; tried != *start; *start = calendar_first_free(valu, tried))
        tried = calendar_first_free(matrix, *start);
    if (!in_window(visit, *start))
        return false;
    *start = calendar_first_free(valu, calendar_book(matrix, *start, step->service / TURN) - step->service / TURN);
    calendar_book(valu, *start, step->valu_cycles / TURN);
    return true;
}

/* `kind` is the step's, and a constant wherever speed matters. */
ALWAYS_INLINE bool issue_single(Visit *visit, const Step *step, StepKind kind) {
    ComputeUnit *unit = visit->unit;
    Seat *seat = visit->seat;
    Wave *wave = visit->wave;
    const bool queues = kind == STEP_LDS || kind == STEP_VMEM, is_rare = kind >= STEP_FIXED_LATENCY;
    const bool branches = kind == STEP_BRANCH || kind == STEP_EDGE;
    Turn ready = when_ready(seat, step, kind);
    if (is_rare && step->flags & STEP_NEEDS_SCALAR)
        ready = MAX(ready, seat->scalar_ready);
    Turn start = MAX(MAX(ready, visit->earliest), queues ? seat->queue_opens[step->pipe] : 0);
    if (!(kind == STEP_MATRIX                                             ? book_matrix(visit, step, &start)
          : kind == STEP_INTERNAL || (is_rare && step->pipe == PIPE_NONE) ? book_internal(visit, step, &start)
                                                                          : book_pipe(visit, step, &start)))
        return false;
    if (visit->issue)
        stalls_explain(unit, seat, step, 1, ready, start, visit->issue);
    FOR_EACH_COUNTER (counter, kind, step)
        in_flight_keep(&seat->counters[counter], step->limits.count[counter]);
    finish(visit, step, start + step->cycles / TURN);
    visit->instructions += step->cycles != 0;
    visit->step++;

    const uint64_t cycle = wave->cycle = cycle_of(visit->simd, start);
    if (is_rare && step->flags & STEP_PROBES)
        refresh_probes(unit, seat, start);
    if (!branches || G_LIKELY(!unit->options->choose_branch) || !force_branch(unit->options, wave))
        wave_step(wave);

    Passage passage;
    if (queues || kind == STEP_SMEM || kind == STEP_FIXED_LATENCY) {
        pass_on(visit, step, kind, cycle, &passage);
    } else if (branches && wave->jumped) {
        wave->jumped = false;
        visit->step = step_of_next(unit->job, wave);
        linger(visit, start + DIVIDE_UP(unit->job->machine->taken_branch_cycles, TURN), CAUSE_BRANCH);
    } else if (kind == STEP_PRIORITY) {
        unit->priorities |= 1U << wave->priority;
    } else if (kind == STEP_WAKEUP) {
        wake_others(visit->berth, seat, cycle + TURN);
    }
    if (visit->issue)
        tell(visit, step->cycles);
    return true;
}

ALWAYS_INLINE bool issue(Visit *visit) {
    const Step *step = visit->step;
    if (step->kind == STEP_ALU)
        return issue_streak(visit, step);
    switch ((StepKind)step->kind) {
    case STEP_INTERNAL: return issue_single(visit, step, STEP_INTERNAL);
    case STEP_BRANCH: return issue_single(visit, step, STEP_BRANCH);
    case STEP_SMEM: return issue_single(visit, step, STEP_SMEM);
    case STEP_VMEM: return issue_single(visit, step, STEP_VMEM);
    case STEP_LDS: return issue_single(visit, step, STEP_LDS);
    default: return issue_single(visit, step, step->kind);
    }
}

ALWAYS_INLINE void visit_wave(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon, Issue *event) {
    Visit visit = {unit,
                   berth,
                   seat,
                   seat->wave,
                   seat->simd,
                   first_turn(seat->simd, horizon),
                   event,
                   step_of_next(unit->job, seat->wave),
                   seat->due / TURN};
    while (issue(&visit) && visit.wave->state == WAVE_RUNNING)
        continue;
    unit->instructions += visit.instructions;
}

void PER_PATH(issue_until)(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon) {
    visit_wave(unit, berth, seat, horizon, NULL);
}

void PER_PATH(issue_observed_until)(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon) {
    Issue event = {seat->wave, unit->index, seat->simd->index, .stalls[STALL_CONFLICT].cause = CAUSE_BANK_CONFLICT};
    visit_wave(unit, berth, seat, horizon, &event);
}
