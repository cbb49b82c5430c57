/* The issue loop of one wave. It goes from one issue to the next, so idle cycles cost nothing. */
#include "base/bits.h"
#include "base/inline.h"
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
    Issue *issue; /* NULL unless an observer wants issues */
    bool journaled;
    Journal *journal;
    const Step *step;      /* of the wave's next instruction */
    Turn earliest;         /* at which that can issue, whatever it is */
    unsigned instructions; /* that take time */
    bool ended_timelessly; /* with one that takes none, since nothing else would bound a stint's length */
} Visit;

ALWAYS_INLINE const Step *step_of_next(const Job *job, const Wave *wave) {
    return &job->steps[wave->next - job->code->ops];
}

ALWAYS_INLINE uint32_t index_of(const Visit *visit, const Step *step) {
    return step - visit->unit->job->steps;
}

ALWAYS_INLINE bool is_observed(const Visit *visit) {
    return visit->issue || visit->journaled;
}

/* False, with the wave put off until then, if the turn is not in this window. */
ALWAYS_INLINE bool in_window(Visit *visit, Turn turn) {
    if (G_LIKELY(turn < visit->horizon))
        return true;
    visit->seat->due = cycle_of(visit->simd, turn);
    return false;
}

ALWAYS_INLINE Turn book_turns(Visit *visit, Calendar *pipe, Turn from, unsigned cycles) {
    if (!visit->journaled)
        return calendar_book(pipe, from, cycles / TURN);
    return calendar_book_for(pipe, from, cycles / TURN, visit->journal->turns);
}

ALWAYS_INLINE void note_turn(Visit *visit, Turn turn) {
    if (visit->journaled)
        slot_mark(visit->journal->turns, turn);
}

ALWAYS_INLINE void note_lanes(Visit *visit, const Step *step) {
    if (visit->journaled && step->flags & STEP_SETS_EXEC)
        *visit->journal->lanes++ = __builtin_popcountll(wave_exec(visit->wave));
}

/* Call before the step is counted. */
ALWAYS_INLINE void note_step(Visit *visit, const Step *step, StepKind kind) {
    if (!visit->journaled || G_LIKELY(!(visit->journal->noted_kinds >> kind & 1)))
        return;
    const Scribe *scribe = visit->unit->scribe;
    scribe->note_step(scribe->context, visit->journal, visit->wave, index_of(visit, step),
                      visit->journal->issue_count + visit->instructions);
}

/* Call before the instructions execute. */
ALWAYS_INLINE void begin_issue(Visit *visit, const Step *step, Turn ready, Turn start) {
    Issue *issue = visit->issue;
    if (!issue)
        return;
    const uint32_t awaited =
        stalls_explain(&visit->seat->pace, visit->simd->holdups, step, ready, start, issue->stalls);
    issue->op = visit->wave->next;
    issue->step = step;
    issue->cycle = cycle_of(visit->simd, start);
    issue->previous = visit->seat->previous;
    issue->awaited = awaited == NOTHING_AWAITED ? NULL : &visit->unit->job->code->ops[awaited];
    issue->passage = NULL;
}

ALWAYS_INLINE void tell_issue(Visit *visit, unsigned length) {
    if (!visit->issue)
        return;
    visit->issue->length = length;
    visit->seat->previous = visit->issue->op + length - 1;
    OBSERVERS_TELL(visit->unit->options->observer, issue, visit->issue);
}

ALWAYS_INLINE void finish(Visit *visit, const Step *step, Turn end) {
    pace_finish(&visit->seat->pace, step, end);
    visit->earliest = visit->seat->pace.resumes;
}

ALWAYS_INLINE void execute_private(Visit *visit, const Step *step, unsigned length) {
    Wave *wave = visit->wave;
    const Op *op = wave->next, *end = op + length;
    wave->next = end;
    if (visit->journaled && step->flags & STEP_STREAK_SETS_EXEC) {
        do {
            op->run(wave, op);
            note_lanes(visit, step++);
        } while (++op < end);
        return;
    }
    do
        op->run(wave, op);
    while (++op < end);
}

/* Returns how many were executed, which is fewer if one fails. `wave->cycle` is then that at which they ended. */
ALWAYS_INLINE unsigned execute_watched(Visit *visit, const Step *step, unsigned length, Turn start) {
    Wave *wave = visit->wave;
    unsigned done = 0;
    for (wave->cycle = cycle_of(visit->simd, start); done < length && wave->state == WAVE_RUNNING; done++) {
        wave_step(wave);
        note_lanes(visit, &step[done]);
        wave->cycle += step[done].cycles;
    }
    return done;
}

/* Takes the same turns as booking the streak whole would, but knows which instruction gets which. */
ALWAYS_INLINE Turn issue_streak_in_pieces(Visit *visit, const Step *streak, Turn ready, Turn start) {
    Calendar *pipe = &visit->simd->pipes[streak->pipe];
    Pace *pace = &visit->seat->pace;
    for (const Step *step = streak, *after = streak + streak->length;;) {
        const unsigned room = TURN * calendar_room(pipe, start);
        unsigned length = streak->length, cycles = streak->streak_cycles;
        if (step != streak || cycles > room)
            for (length = 1, cycles = step->cycles; step + length < after && cycles + step[length].cycles <= room;)
                cycles += step[length++].cycles;
        Turn end = book_turns(visit, pipe, start, cycles);
        begin_issue(visit, step, ready, end - cycles / TURN);
        if (visit->issue && streak->flags & STEP_PRIVATE) {
            execute_private(visit, step, length);
        } else {
            length = execute_watched(visit, step, length, end - cycles / TURN);
            end = visit->wave->cycle / TURN;
        }
        tell_issue(visit, length);
        visit->step = step += length;
        if (step == after || visit->wave->state != WAVE_RUNNING)
            return end;
        ready = pace->finished = pace->resumes = end;
        start = calendar_first_free(pipe, end);
    }
}

ALWAYS_INLINE bool issue_streak(Visit *visit, const Step *step) {
    Pace *pace = &visit->seat->pace;
    Calendar *pipe = &visit->simd->pipes[step->pipe];
    const Turn ready = pace_scalar_ready(pace, step);
    const Turn from = MAX(ready, visit->earliest), start = calendar_first_free(pipe, from);
    if (!in_window(visit, start))
        return false;
    Turn end;
    if (!visit->issue && G_LIKELY(step->flags & STEP_PRIVATE)) {
        end = book_turns(visit, pipe, from, step->streak_cycles); /* so the host need not wait for `start` */
        execute_private(visit, step, step->length);
        visit->step += step->length;
    } else {
        end = issue_streak_in_pieces(visit, step, ready, start);
    }
    finish(visit, step, end);
    pace_expect_scalar(pace, step);
    if (is_observed(visit)) {
        pace_name_scalar(pace, step, index_of(visit, step));
        holdups_after_step(&visit->simd->holdups, step);
    }
    note_step(visit, step, STEP_ALU);
    visit->instructions += visit->step - step;
    return true;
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

ALWAYS_INLINE void note_trip(Visit *visit, const Step *step, const Passage *passage, Turn returns, Turn read_out) {
    const uint64_t cycle = visit->wave->cycle, queued = MAX(passage->starts, cycle) - cycle;
    const Trip trip = {returns - cycle / TURN, step->raises.count[COUNTER_EXP] ? read_out - cycle / TURN : 0,
                       passage->conflict_delay, queued != 0,
                       (queued != 0) & (2 * (uint64_t)passage->conflict_delay > queued)};
    holdups_after_trip(&visit->simd->holdups, step, &trip);
    if (visit->journaled)
        *visit->journal->trips++ = trip;
}

/* Puts the operation on the wave's counters, behind the earlier ones that it may not overtake. */
ALWAYS_INLINE void put_in_flight(Visit *visit, const Step *step, StepKind kind, Passage *passage) {
    Seat *seat = visit->seat;
    Turn returns = MAX(first_turn(visit->simd, passage->returns), seat->pace.finished);
    if (kind != STEP_SMEM && step->queue != QUEUE_SMEM)
        returns = seat->queue_returns[step->queue] = MAX(returns, seat->queue_returns[step->queue]);
    Turn read_out = returns;
    if (concerns(kind, step, COUNTER_EXP))
        read_out = MIN(returns, first_turn(visit->simd, passage->starts + visit->unit->job->machine->export_latency));
    const InFlightEntry entry = is_observed(visit)
                                    ? (InFlightEntry){returns, index_of(visit, step), passage->conflict_delay}
                                    : (InFlightEntry){returns};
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
    else if (G_UNLIKELY(step->queue == QUEUE_FLAT) && footprint->bank_cycles && !footprint->sector_count)
        pass_lds(paths, FLAT_PORT_CYCLES, footprint, cycle, is_observed(visit), passage);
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
            if (step->cycles)
                note_turn(visit, *start);
            return true;
        }
    return false;
}

ALWAYS_INLINE bool book_pipe(Visit *visit, const Step *step, Turn *start) {
    Calendar *pipe = &visit->simd->pipes[step->pipe];
    *start = calendar_first_free(pipe, *start);
    if (!in_window(visit, *start))
        return false;
    if (G_LIKELY(step->cycles == TURN)) {
        slot_mark(pipe->taken, *start);
        note_turn(visit, *start);
    } else {
        *start = book_turns(visit, pipe, *start, step->cycles) - step->cycles / TURN;
    }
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
    if (visit->journaled && *start < visit->unit->page_end / TURN)
        note_turn(visit, *start);
    return true;
}

/* `kind` is the step's, and a constant wherever speed matters. */
ALWAYS_INLINE bool issue_single(Visit *visit, const Step *step, StepKind kind) {
    ComputeUnit *unit = visit->unit;
    Seat *seat = visit->seat;
    Wave *wave = visit->wave;
    const bool queues = kind == STEP_LDS || kind == STEP_VMEM, is_rare = kind >= STEP_FIXED_LATENCY;
    const bool branches = kind_branches(kind);
    Turn ready = pace_counters_ready(&seat->pace, step, kind);
    if (is_rare)
        ready = MAX(ready, pace_scalar_ready(&seat->pace, step));
    Turn start = MAX(MAX(ready, visit->earliest), queues ? seat->queue_opens[step->pipe] : 0);
    if (!(kind == STEP_MATRIX                                             ? book_matrix(visit, step, &start)
          : kind == STEP_INTERNAL || (is_rare && step->pipe == PIPE_NONE) ? book_internal(visit, step, &start)
                                                                          : book_pipe(visit, step, &start)))
        return false;
    begin_issue(visit, step, ready, start);
    pace_retire(&seat->pace, step, kind);
    finish(visit, step, start + step->cycles / TURN);
    if (is_observed(visit) && kind != STEP_INTERNAL && !branches)
        holdups_after_step(&visit->simd->holdups, step);
    visit->step++;

    const uint64_t cycle = wave->cycle = cycle_of(visit->simd, start);
    if (is_rare && step->flags & STEP_PROBES)
        refresh_probes(unit, seat, start);
    if (!branches || G_LIKELY(!unit->options->choose_branch) || !force_branch(unit->options, wave))
        wave_step(wave);

    Passage passage;
    if (kind_has_passage(kind)) {
        pass_on(visit, step, kind, cycle, &passage);
    } else if (branches && wave->jumped) {
        wave->jumped = false;
        visit->step = step_of_next(unit->job, wave);
        pace_jump(&seat->pace, step, start);
        visit->earliest = seat->pace.resumes;
        if (visit->journaled)
            *visit->journal->jumps++ = (TakenBranch){index_of(visit, step) + 1, index_of(visit, visit->step)};
    } else if (kind == STEP_PRIORITY) {
        unit->priorities |= 1U << wave->priority;
    } else if (kind == STEP_WAKEUP) {
        wake_others(visit->berth, seat, cycle + TURN);
    }
    tell_issue(visit, 1);
    note_lanes(visit, step);
    note_step(visit, step, kind);
    visit->instructions += step->cycles != 0;
    if (!visit->journaled || !(kind == STEP_INTERNAL || is_rare) || G_LIKELY(step->cycles))
        return true;
    visit->ended_timelessly = true;
    seat->due = cycle_of(visit->simd, visit->earliest);
    return false;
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

/* Returns whether the wave's share of the window goes on in another stint. */
ALWAYS_INLINE bool visit_wave(ComputeUnit *unit, Berth *berth, Seat *seat, uint64_t horizon, Issue *event,
                              bool journaled) {
    Visit visit = {unit,
                   berth,
                   seat,
                   seat->wave,
                   seat->simd,
                   first_turn(seat->simd, horizon),
                   event,
                   journaled,
                   .step = step_of_next(unit->job, seat->wave),
                   .earliest = seat->due / TURN};
    StintEnd over = {seat->pace.resumes, visit.earliest};
    if (journaled) {
        if (G_UNLIKELY(seat->bookmark.block != seat->bookmark.journal->block))
            seat_open_track(unit, seat);
        visit.journal = seat->bookmark.journal;
        over.first_jump = visit.journal->jumps;
        journal_open_stint(&seat->bookmark, &seat->pace, seat->simd->holdups);
    }
    while (issue(&visit) && visit.wave->state == WAVE_RUNNING)
        continue;
    unit->instructions += visit.instructions;
    over.finished = seat->pace.finished;
    over.next = index_of(&visit, visit.step);
    over.length = visit.instructions + visit.ended_timelessly;
    over.ends = visit.wave->state == WAVE_ENDED;
    if (journaled && over.length && journal_close_stint(visit.journal, &over))
        unit->scribe->attend(visit.journal, visit.wave);
    return visit.ended_timelessly && visit.wave->state == WAVE_RUNNING;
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
