/* The issue loop. It goes from one issue to the next, so idle cycles cost nothing. */
#include "sim/engine/stalls.h"
#include "sim/engine/unit.h"
#include "sim/exec/hardware_registers.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    QUEUE_CYCLES = 64, /* the work that may wait for LDS or the VMEM path before a SIMD must stop issuing to it */
    REAL_TIME_MHZ = 100,
    FLAT_PORT_CYCLES = 8,
};

static void refresh_probes(const ComputeUnit *unit, const Seat *seat, uint64_t cycle) {
    const Machine *machine = unit->job->machine;
    const unsigned vm = in_flight_count(&seat->counters[COUNTER_VM], cycle), in_die = unit->index / machine->dies;
    seat->wave->probes = (Probes){
        .real_time = cycle * REAL_TIME_MHZ / machine->clock_mhz,
        .hardware_id =
            (seat->rank & BID_SEAT_MASK) | seat->simd->index << 4 | (in_die % 16) << 8 | (in_die / 16 % 8) << 13,
        .counters = (vm & 15) | (vm >> 4) << 22 | in_flight_count(&seat->counters[COUNTER_EXP], cycle) << 4 |
                    in_flight_count(&seat->counters[COUNTER_LGKM], cycle) << 8,
        .die = unit->index % machine->dies,
    };
}

INLINE void execute_streak(Wave *wave, const Step *step, uint64_t cycle) {
    const Op *op = wave->next, *end = op + step->length;
    if (G_LIKELY(step->flags & STEP_PRIVATE)) {
        wave->next = end;
        do
            op->run(wave, op);
        while (++op < end);
        return;
    }
    for (wave->cycle = cycle; wave->next < end && wave->state == WAVE_RUNNING; wave->cycle += step++->cycles)
        wave_step(wave);
}

static void force_branch(const RunOptions *options, Wave *wave) {
    const Op *op = wave->next;
    if (op->watched)
        watch_issue(wave, op, wave->clock_bias + op->position);
    wave->next = op + 1;
    if (options->choose_branch(op->inst, options->chooser_context) && op->flow.target)
        wave_jump(wave, op, op->flow.target);
}

static void wake_others(ComputeUnit *unit, const Seat *waker, uint64_t cycle) {
    const Berth *berth = waker->berth;
    for (unsigned i = 0; i < berth->group->wave_count; i++) {
        Seat *seat = berth->seats[i];
        if (berth->group->waves[i]->state == WAVE_RUNNING && seat != waker && seat->linger_cause == CAUSE_SLEEP &&
            seat->resumes > cycle + TURN)
            unit_resume(unit, seat, cycle + TURN);
    }
}

INLINE void count(Seat *seat, Counter counter, const Step *step, Return entry) {
    for (unsigned i = 0; i < step->raises.count[counter]; i++)
        in_flight_add(&seat->counters[counter], entry);
}

/* Puts the operation on the wave's counters, behind the earlier ones that it may not overtake. */
INLINE void put_in_flight(const ComputeUnit *unit, Seat *seat, const Step *step, uint64_t cycle, Passage *passage) {
    uint64_t returns = first_turn(seat->simd, MAX(passage->returns, cycle + TURN));
    if (step->queue != QUEUE_SMEM)
        returns = seat->queue_returns[step->queue] = MAX(returns, seat->queue_returns[step->queue]);
    passage->returns = returns;
    Return entry = {returns, step - unit->job->steps, passage->conflict_delay};
    count(seat, COUNTER_VM, step, entry);
    count(seat, COUNTER_LGKM, step, entry);
    if (G_UNLIKELY(step->raises.count[COUNTER_EXP])) { /* that falls as soon as the data has been read out */
        entry.cycle = MIN(returns, first_turn(seat->simd, passage->starts + unit->job->machine->export_latency));
        count(seat, COUNTER_EXP, step, entry);
    }
}

INLINE void hold_pipe(Simd *simd, Pipe pipe, uint64_t until) {
    simd->pipe_free[pipe] = MAX(simd->pipe_free[pipe], until << BID_SHIFT);
}

INLINE void hold_while_queued(Simd *simd, Pipe pipe, const Passage *passage) {
    if (passage->starts > QUEUE_CYCLES)
        hold_pipe(simd, pipe, first_turn(simd, passage->starts - QUEUE_CYCLES));
}

/* All but the ALU streaks. Returns whether `passage` is filled. */
INLINE bool issue_single(ComputeUnit *unit, Seat *seat, uint64_t cycle, Passage *passage) {
    Wave *wave = seat->wave;
    Simd *simd = seat->simd;
    const Step *step = seat->step;
    const Footprint *footprint = &unit->footprint;
    wave->cycle = cycle;
    if (G_UNLIKELY(step->flags & STEP_PROBES))
        refresh_probes(unit, seat, cycle);
    if (G_UNLIKELY(unit->options->choose_branch) &&
        (inst_info(wave->next->inst)->flags & OPF_CONDITIONAL || wave->next->inst->opcode == OP_EDGE))
        force_branch(unit->options, wave);
    else
        wave_step(wave);
    if (step->pipe == PIPE_NONE) {
        simd->internal_count = (simd->internal_turn == cycle ? simd->internal_count : 0) + (step->cycles != 0);
        simd->internal_turn = cycle;
        if (simd->internal_count < unit->job->machine->internal_per_turn)
            simd->pipe_free[PIPE_NONE] = cycle << BID_SHIFT;
    }

    switch ((StepKind)step->kind) {
    case STEP_BRANCH:
        if (wave->jumped) {
            wave->jumped = false;
            seat->resumes = first_turn(simd, cycle + unit->job->machine->taken_branch_cycles);
            seat->linger_cause = CAUSE_BRANCH;
        }
        return false;
    case STEP_MATRIX:
        hold_pipe(simd, PIPE_VALU, cycle + step->valu_cycles);
        hold_pipe(simd, PIPE_MATRIX, cycle + step->service);
        return false;
    case STEP_PRIORITY:
        seat->rank = (seat->rank & ((1 << BID_PRIORITY_SHIFT) - 1)) | (3 - wave->priority) << BID_PRIORITY_SHIFT;
        return false;
    case STEP_WAKEUP: wake_others(unit, seat, cycle); return false;
    case STEP_SMEM: pass_smem(&unit->paths, step, footprint, cycle, passage); break;
    case STEP_VMEM:
        if (step->queue == QUEUE_FLAT && footprint->bank_cycles && !footprint->sector_count)
            pass_lds(&unit->paths, FLAT_PORT_CYCLES, footprint, cycle, passage);
        else
            pass_vmem(&unit->paths, step, footprint, cycle, passage);
        hold_while_queued(simd, PIPE_VMEM, passage);
        break;
    case STEP_LDS:
        pass_lds(&unit->paths, step->service, footprint, cycle, passage);
        hold_while_queued(simd, PIPE_LDS, passage);
        break;
    case STEP_FIXED_LATENCY: pass_fixed(&unit->paths, step, cycle, passage); break;
    default: return false;
    }
    put_in_flight(unit, seat, step, cycle, passage);
    return true;
}

INLINE void issue(ComputeUnit *unit, Seat *seat, uint64_t cycle, bool observed) {
    Wave *wave = seat->wave;
    Simd *simd = seat->simd;
    const Step *step = seat->step;
    Issue event;
    if (observed)
        stalls_explain(unit, seat, cycle, &event);

    const uint64_t end = cycle + step->streak_cycles;
    seat->finished = end;
    seat->resumes = end + step->delay;
    seat->linger_cause = step->delay_cause;
    simd->pipe_free[step->pipe] = end << BID_SHIFT;
    unit->instructions += step->cycles ? step->length : 0;

    Passage passage;
    bool in_flight = false;
    if (step->kind == STEP_ALU) {
        simd->pipe_free[PIPE_MATRIX] = MAX(simd->pipe_free[PIPE_MATRIX], simd->pipe_free[PIPE_VALU]);
        seat->scalar_ready = step->scalar_result ? cycle + step->scalar_result : seat->scalar_ready;
        execute_streak(wave, step, cycle);
        seat->step = step + step->length;
    } else {
        in_flight = issue_single(unit, seat, cycle, &passage);
        seat->step = &unit->job->steps[wave->next - unit->job->code->ops];
    }

    if (observed) {
        event.passage = in_flight ? &passage : NULL;
        stalls_remember(seat, &event);
        OBSERVERS_TELL(unit->options->observer, issue, &event);
    }
    if (G_LIKELY(wave->state == WAVE_RUNNING))
        seat_bid(seat);
    else
        unit_wave_stopped(unit, seat, cycle);
}

INLINE void issue_until(ComputeUnit *unit, uint64_t end, bool observed) {
    for (uint64_t cycle; (cycle = unit_next_cycle(unit)) < end;) {
        Simd *simd = &unit->simds[cycle % TURN];
        uint64_t *winner = &unit->winners[cycle % TURN];
        issue(unit, &simd->seats[*winner & BID_SEAT_MASK], cycle, observed);
        *winner = simd_winner(simd);
    }
}

void unit_run(ComputeUnit *unit, uint64_t cycle) {
    if (unit->options->observer)
        issue_until(unit, cycle, true);
    else
        issue_until(unit, cycle, false);
}
