/* The issue loop of one wave. It goes from one issue to the next, so idle cycles cost nothing. */
#include "sim/engine/booking.h"
#include "sim/exec/hardware_registers.h"
#include "sim/timing/passages.h"

enum {
    QUEUE_CYCLES = 64, /* the work that may wait for LDS or the VMEM path before a wave must stop issuing to it */
    REAL_TIME_MHZ = 100,
    FLAT_PORT_CYCLES = 8,
};

ALWAYS_INLINE const Step *step_of_next(const Job *job, const Wave *wave) {
    return &job->steps[wave->next - job->code->ops];
}

ALWAYS_INLINE void finish(Visit *visit, const Step *step, Turn end, bool lingers) {
    pace_finish(&visit->seat->pace, step, end, lingers);
    visit->earliest = visit->seat->pace.resumes;
}

ALWAYS_INLINE void finish_streak(Visit *visit, const Step *streak, Pipe pipe, Turn end) {
    finish(visit, streak, end, true);
    if (pipe == PIPE_VALU)
        pace_expect_scalar(&visit->seat->pace, streak);
    if (is_observed(visit))
        holdups_after_step(&visit->simd->holdups, streak, pipe);
}

/* Executes `length` instructions from the visit's step, and moves that on. */
ALWAYS_INLINE void execute_private(Visit *visit, unsigned length) {
    Wave *wave = visit->wave;
    const Op *op = wave->next;
    const Step *step = visit->step;
    visit->step += length;
    wave->next += length;
    if (visit->journaled && step->flags & STEP_STREAK_SETS_EXEC) {
        do {
            op->run(wave, op);
            op++;
            note_lanes(visit, step);
        } while (++step < visit->step);
        return;
    }
    do
        op->run(wave, op);
    while (++op < wave->next);
}

/* The same, but it stops if one fails. Returns the turn at which they ended. */
ALWAYS_INLINE Turn execute_watched(Visit *visit, unsigned length, Turn start) {
    Wave *wave = visit->wave;
    for (wave->cycle = cycle_of(visit->simd, start); length && wave->state == WAVE_RUNNING; length--) {
        wave_step(wave);
        note_lanes(visit, visit->step);
        wave->cycle += visit->step++->cycles;
    }
    return wave->cycle / TURN;
}

/* Each issue_ function returns whether the wave goes on in this visit. */

ALWAYS_INLINE bool issue_private_streak(Visit *visit, const Step *streak, Pipe pipe) {
    const Turn from = MAX(visit->earliest, pipe == PIPE_SCALAR ? visit->seat->pace.scalar_ready : 0);
    const Turn end = book_pipe(visit, pipe, from, streak->turns);
    if (!end)
        return false;
    finish_streak(visit, streak, pipe, end);
    execute_private(visit, streak->length);
    return true;
}

/* Takes the same turns as booking the streak whole would, but knows which instruction gets which. */
ALWAYS_INLINE bool issue_streak_in_pieces(Visit *visit, const Step *streak) {
    Calendar *pipe = &visit->simd->pipes[streak->pipe];
    Pace *pace = &visit->seat->pace;
    Turn ready = pace_scalar_ready(pace, streak), start = calendar_first_free(pipe, MAX(ready, visit->earliest)), end;
    if (!in_window(visit, start))
        return false;
    for (const Step *step = streak, *after = streak + streak->length;; step = visit->step) {
        const unsigned room = TURN * calendar_room(pipe, start);
        unsigned length = streak->length, cycles = TURN * streak->turns;
        if (step != streak || cycles > room)
            for (length = 1, cycles = step->cycles; step + length < after && cycles + step[length].cycles <= room;)
                cycles += step[length++].cycles;
        end = calendar_book_far(pipe, start, cycles / TURN, receipt_of(visit));
        begin_issue(visit, step, ready, end - cycles / TURN);
        if (visit->issue && streak->kind != STEP_WATCHED)
            execute_private(visit, length);
        else
            end = execute_watched(visit, length, end - cycles / TURN);
        tell_issue(visit, visit->step - step);
        if (visit->step == after || visit->wave->state != WAVE_RUNNING)
            break;
        ready = pace->finished = pace->resumes = end;
        start = calendar_first_free(pipe, end);
    }
    finish_streak(visit, streak, streak->pipe, end);
    note_step(visit, streak, STEP_WATCHED);
    return visit->wave->state == WAVE_RUNNING;
}

static void refresh_probes(const ComputeUnit *unit, Seat *seat, Turn turn) {
    const Machine *machine = unit->job->machine;
    const unsigned vm = in_flight_count(&seat->pace.counters[COUNTER_VM], turn), in_die = unit->index / machine->dies;
    seat->wave->probes = (Probes){
        .real_time = cycle_of(seat->simd, turn) * REAL_TIME_MHZ / machine->clock_mhz,
        .hardware_id =
            seat->wave->slot / SIMD_COUNT | seat->simd->index << 4 | (in_die % 16) << 8 | (in_die / 16 % 8) << 13,
        .counters = (vm & 15) | (vm >> 4) << 22 | in_flight_count(&seat->pace.counters[COUNTER_EXP], turn) << 4 |
                    in_flight_count(&seat->pace.counters[COUNTER_LGKM], turn) << 8,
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
        if (seat->wave->state == WAVE_RUNNING && seat != waker && seat->pace.linger_cause == CAUSE_SLEEP &&
            cycle_of(seat->simd, seat->pace.resumes) > cycle)
            seat_resume(seat, cycle);
}

/* Puts the operation on the wave's counters, behind the earlier ones that it may not overtake. */
ALWAYS_INLINE void put_in_flight(Visit *visit, const Step *step, StepKind kind, Passage *passage) {
    Seat *seat = visit->seat;
    Turn returns = MAX(first_turn(visit->simd, passage->returns), seat->pace.finished);
    if (kind != STEP_SMEM && step->queue != QUEUE_SMEM)
        returns = seat->queue_returns[step->queue] = MAX(returns, seat->queue_returns[step->queue]);
    Turn read_out = 0;
    if (concerns(kind, step, COUNTER_EXP) && step->raises.count[COUNTER_EXP])
        read_out = MIN(returns, first_turn(visit->simd, passage->starts + visit->unit->job->machine->export_latency));
    const InFlightEntry entry =
        is_observed(visit) ? (InFlightEntry){returns, step->index, passage->conflict_delay} : (InFlightEntry){returns};
    pace_raise(&seat->pace, step, kind, entry, read_out);
    if (is_observed(visit))
        note_trip(visit, step, passage, returns, read_out);
    if (visit->issue) {
        passage->returns = cycle_of(visit->simd, returns);
        visit->issue->passage = passage;
    }
}

ALWAYS_INLINE void pass_on(Visit *visit, const Step *step, StepKind kind, uint64_t cycle, Passage *passage) {
    MemoryPaths *paths = &visit->unit->paths;
    const Footprint *footprint = &visit->unit->footprint;
    if (kind == STEP_LDS)
        pass_lds(paths, step->service, footprint, cycle, is_observed(visit), passage);
    else if (kind == STEP_SMEM)
        pass_smem(paths, step, footprint, cycle, passage);
    else if (kind == STEP_FIXED_LATENCY)
        pass_fixed(paths, step, cycle, passage);
    else if (UNLIKELY(step->queue == QUEUE_FLAT) && footprint->bank_cycles && !footprint->sector_count)
        pass_lds(paths, FLAT_PORT_CYCLES, footprint, cycle, is_observed(visit), passage);
    else
        pass_vmem(paths, step, footprint, cycle, passage);
    if (kind == STEP_LDS || kind == STEP_VMEM)
        visit->seat->queue_opens[step->pipe] =
            first_turn(visit->simd, MAX(passage->starts, QUEUE_CYCLES) - QUEUE_CYCLES);
    put_in_flight(visit, step, kind, passage);
}

ALWAYS_INLINE void follow_jump(Visit *visit, const Step *branch) {
    visit->wave->jumped = false;
    visit->step = step_of_next(visit->unit->job, visit->wave);
    const TakenBranch jump = {branch->index + 1, visit->step->index};
    visit->origin += jump.to - jump.from;
    if (visit->journaled)
        *journal_of(visit)->jumps++ = jump;
}

/* `kind` is the step's, and a constant wherever speed matters. */
ALWAYS_INLINE bool issue_single(Visit *visit, const Step *step, StepKind kind) {
    ComputeUnit *unit = visit->unit;
    Seat *seat = visit->seat;
    Wave *wave = visit->wave;
    const Pipe pipe = pipe_of(step, kind);
    const bool queues = kind == STEP_LDS || kind == STEP_VMEM, is_rare = kind >= STEP_FIXED_LATENCY;
    const bool branches = kind_branches(kind);
    const bool counts = (kind != STEP_INTERNAL && kind != STEP_BRANCH) || step->counters;
    Turn ready = counts ? pace_counters_ready(&seat->pace, step, kind) : 0;
    if (is_rare)
        ready = MAX(ready, pace_scalar_ready(&seat->pace, step));
    Turn start = MAX(MAX(ready, visit->earliest), queues ? seat->queue_opens[pipe] : 0);
    if (!book_single(visit, step, kind, &start))
        return false;
    begin_issue(visit, step, ready, start);
    if (counts)
        pace_retire(&seat->pace, step, kind);
    const Turn end = start + turns_of(step, kind);
    if (!branches)
        finish(visit, step, end, kind == STEP_INTERNAL);
    if (is_observed(visit) && (kind == STEP_MATRIX || is_rare))
        holdups_after_step(&visit->simd->holdups, step, pipe);
    visit->step++;

    const uint64_t cycle = wave->cycle = cycle_of(visit->simd, start);
    if (is_rare && step->flags & STEP_PROBES)
        refresh_probes(unit, seat, start);
    if (!branches || !visit->issue || !unit->options->choose_branch || !force_branch(unit->options, wave))
        wave_step(wave);

    Passage passage;
    if (kind_has_passage(kind))
        pass_on(visit, step, kind, cycle, &passage);
    else if (kind == STEP_PRIORITY)
        unit->priorities |= 1U << wave->priority;
    else if (kind == STEP_WAKEUP)
        wake_others(visit->berth, seat, cycle + TURN);
    note_lanes(visit, step);
    note_step(visit, step, kind);
    if (branches && wave->jumped) {
        finish(visit, step, end, true);
        follow_jump(visit, step);
    } else if (branches) {
        finish(visit, step, end, false);
    }
    tell_issue(visit, 1);
    if (is_rare && step->turns == 0) {
        visit->timeless++;
        seat->due = cycle_of(visit->simd, visit->earliest);
        if (visit->journaled)
            return false; /* nothing else would bound a stint's length */
    }
    return wave->state == WAVE_RUNNING;
}

ALWAYS_INLINE bool issue_next(Visit *visit) {
    const Step *step = visit->step;
    if (!visit->issue && LIKELY(step->kind == STEP_VALU))
        return issue_private_streak(visit, step, PIPE_VALU);
    if (!visit->issue && step->kind == STEP_SALU)
        return issue_private_streak(visit, step, PIPE_SCALAR);
    switch ((StepKind)step->kind) {
    case STEP_VALU:
    case STEP_SALU:
    case STEP_WATCHED: return issue_streak_in_pieces(visit, step);
    case STEP_INTERNAL: return issue_single(visit, step, STEP_INTERNAL);
    case STEP_MATRIX: return issue_single(visit, step, STEP_MATRIX);
    case STEP_BRANCH: return issue_single(visit, step, STEP_BRANCH);
    case STEP_SMEM: return issue_single(visit, step, STEP_SMEM);
    case STEP_VMEM: return issue_single(visit, step, STEP_VMEM);
    case STEP_LDS: return issue_single(visit, step, STEP_LDS);
    default: return issue_single(visit, step, step->kind);
    }
}

/* Returns whether the wave's share of the window goes on in another stint. */
ALWAYS_INLINE bool visit_wave(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon, Issue *event,
                              bool journaled) {
    if (journaled) {
        if (UNLIKELY(seat->bookmark.block != seat->bookmark.journal->block))
            seat_open_track(unit, seat);
        journal_open_stint(&seat->bookmark, &seat->pace, seat->simd->holdups, seat->due / TURN);
    }
    const Turn end = first_turn(seat->simd, horizon);
    const Step *step = step_of_next(unit->job, seat->wave);
    Visit visit = {unit,  berth,     seat, seat->wave,       seat->simd, end, end / WORD_SLOTS * WORD_SLOTS,
                   event, journaled, step, seat->due / TURN, step->index};
    while (issue_next(&visit))
        continue;
    const uint32_t length = visit.step->index - visit.origin;
    unit->instructions += length - visit.timeless;
    if (!journaled || !length)
        return false;
    if (journal_close_stint(journal_of(&visit), visit.simd->receipt, seat->pace.finished, visit.step->index, length,
                            visit.wave->state == WAVE_ENDED))
        unit->scribe->attend(journal_of(&visit), visit.wave);
    return UNLIKELY(visit.timeless) && visit.wave->state == WAVE_RUNNING;
}

void PER_PATH(issue_until)(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon) {
    visit_wave(unit, berth, seat, horizon, NULL, false);
}

void PER_PATH(issue_journaled_until)(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon) {
    while (visit_wave(unit, berth, seat, horizon, NULL, true))
        continue;
}

void PER_PATH(issue_observed_until)(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon) {
    Issue event = {seat->wave, unit->index, seat->simd->index};
    while (visit_wave(unit, berth, seat, horizon, &event, unit->scribe))
        continue;
}
