/* Workgroups coming to a compute unit, meeting at barriers, and leaving. */
#include "sim/engine/unit.h"

#include <string.h>

#include "sim/exec/group.h"
#include "sim/exec/observe.h"

enum { LOWEST_PRIORITY = 3, AGE_MASK = 15 << BID_AGE_SHIFT };

/* Far from every buffer, and further apart than any wave's scratch is long. */
#define SCRATCH_SECTORS(wave_slot) ((UINT64_C(1) << 41) + (wave_slot)*UINT64_C(0x1000025))

ComputeUnit *unit_create(const Job *job, const RunOptions *options) {
    ComputeUnit *unit = g_new0(ComputeUnit, 1);
    unit->job = job;
    unit->options = options;
    memory_paths_init(&unit->paths, job->machine, job->unit_count);
    return unit;
}

void unit_destroy(ComputeUnit *unit) {
    if (!unit)
        return;
    for (unsigned i = 0; i < unit->job->occupancy.groups; i++)
        group_destroy(unit->berths[i].group);
    memory_paths_clear(&unit->paths);
    g_free(unit);
}

void unit_resume(ComputeUnit *unit, Seat *seat, uint64_t cycle) {
    Simd *simd = seat->simd;
    seat->resumes = MAX(first_turn(simd, cycle), seat->finished);
    seat_bid(seat);
    const uint64_t bid = simd_bid(simd, seat->rank & BID_SEAT_MASK);
    unit->winners[simd->index] = MIN(unit->winners[simd->index], bid);
}

static Simd *emptiest_simd(ComputeUnit *unit) {
    Simd *emptiest = &unit->simds[unit->next_simd % SIMD_COUNT];
    for (unsigned i = 1; i < SIMD_COUNT; i++) {
        Simd *simd = &unit->simds[(unit->next_simd + i) % SIMD_COUNT];
        if (simd->wave_count < emptiest->wave_count)
            emptiest = simd;
    }
    unit->next_simd = emptiest->index + 1;
    return emptiest;
}

static Seat *seat_wave(ComputeUnit *unit, Berth *berth, Wave *wave, uint64_t cycle) {
    Simd *simd = emptiest_simd(unit);
    unsigned index = 0;
    while (simd->seats[index].wave)
        index++;
    Seat *seat = &simd->seats[index];
    if (index == simd->seats_used) { /* later waves find only past times here, which is as good as none */
        *seat = (Seat){.simd = simd};
        simd->seats_used++;
    }
    seat->wave = wave;
    seat->berth = berth;
    seat->step = &unit->job->steps[wave->next - unit->job->code->ops];
    seat->rank = LOWEST_PRIORITY << BID_PRIORITY_SHIFT | simd->wave_count++ << BID_AGE_SHIFT | index;
    seat->finished = first_turn(simd, cycle);
    seat->previous = NULL;
    wave->slot = index * SIMD_COUNT + simd->index;
    wave->memory.claims = unit->claims;
    wave->memory.scratch_sector = SCRATCH_SECTORS(wave->slot);
    unit_resume(unit, seat, cycle);
    OBSERVERS_TELL(unit->options->observer, start_wave, wave, unit->index, simd->index, seat->finished);
    return seat;
}

static void launch_group(ComputeUnit *unit, Berth *berth, uint64_t cycle) {
    const Job *job = unit->job;
    const Dispatch *dispatch = job->code->dispatch;
    if (unit->next_group >= dispatch_group_count(dispatch))
        return;
    if (!berth->group)
        berth->group = group_create(job->code, &unit->footprint);
    berth->group->memory.lds_banks = job->machine->lds_banks;
    group_start(berth->group, job->code, dispatch_group_id(dispatch, unit->next_group), unit->observations);
    unit->next_group += job->unit_count;
    berth->live_waves = berth->group->wave_count;
    unit->next_launch = MAX(unit->next_launch, cycle);
    for (unsigned i = 0; i < berth->live_waves; i++) {
        berth->seats[i] = seat_wave(unit, berth, berth->group->waves[i], unit->next_launch);
        unit->next_launch += job->machine->wave_launch_cycles;
    }
}

void unit_start(ComputeUnit *unit, unsigned index, Report *report) {
    unit->index = index;
    unit->next_group = index;
    unit->next_launch = unit->last_cycle = unit->job->start;
    unit->next_simd = 0;
    unit->instructions = unit->instructions_at_progress = 0;
    unit->observations = observations_create(report);
    memory_paths_restart(&unit->paths);
    for (unsigned i = 0; i < SIMD_COUNT; i++) {
        Simd *simd = &unit->simds[i];
        for (unsigned seat = 0; seat < simd->seats_used; seat++)
            simd->seats[seat].wave = NULL;
        memset(simd, 0, offsetof(Simd, seats));
        simd->index = i;
        unit->winners[i] = UINT64_MAX;
    }
    for (Berth *berth = unit->berths; berth < unit->berths + unit->job->occupancy.groups; berth++) {
        berth->live_waves = 0;
        launch_group(unit, berth, unit->job->start);
    }
}

void unit_stop(ComputeUnit *unit) {
    g_clear_pointer(&unit->observations, observations_destroy);
}

/* The younger waves of the SIMD each grow one place older. */
static void leave_seat(Seat *seat) {
    Simd *simd = seat->simd;
    for (unsigned i = 0; i < simd->seats_used; i++) {
        Seat *other = &simd->seats[i];
        const unsigned step =
            other->wave && (other->rank & AGE_MASK) > (seat->rank & AGE_MASK) ? 1 << BID_AGE_SHIFT : 0;
        other->rank -= step;
        simd->bids[i] -= step;
    }
    simd->wave_count--;
    seat->wave = NULL;
}

void unit_wave_stopped(ComputeUnit *unit, Seat *seat, uint64_t cycle) {
    Berth *berth = seat->berth;
    Workgroup *group = berth->group;
    seat->simd->bids[seat->rank & BID_SEAT_MASK] = UINT64_MAX;
    seat->linger_cause = CAUSE_BARRIER;
    if (seat->wave->state == WAVE_ENDED) {
        unit->last_cycle = MAX(unit->last_cycle, seat->finished);
        leave_seat(seat);
        if (--berth->live_waves == 0) {
            unit->instructions_at_progress = unit->instructions;
            launch_group(unit, berth, cycle + TURN);
            return;
        }
    }
    if (!group_release_barrier(group))
        return;
    const uint64_t release = cycle + (group->wave_count > 1 ? unit->job->machine->barrier_cycles : TURN);
    for (unsigned i = 0; i < group->wave_count; i++)
        if (group->waves[i]->state == WAVE_RUNNING)
            unit_resume(unit, berth->seats[i], release);
}
