/* Workgroups coming to a compute unit, taking their windows, meeting at barriers, and leaving. */
#include "sim/engine/unit.h"

#include <string.h>

#include "sim/exec/group.h"
#include "sim/exec/observe.h"

/* Far from every buffer, and further apart than any wave's scratch is long. */
#define SCRATCH_SECTORS(wave_slot) ((UINT64_C(1) << 41) + (wave_slot)*UINT64_C(0x1000028))

ComputeUnit *unit_create(const Job *job, const RunOptions *options) {
    ComputeUnit *unit = g_new0(ComputeUnit, 1);
    const VectorPath path = job->code->context.path;
    unit->job = job;
    unit->options = options;
    for (const Observer *observer = options->observer; observer; observer = observer->next)
        unit->scribe = observer->scribe ?: unit->scribe;
    const bool wants_issues = options->choose_branch || observers_want_issues(options->observer);
    unit->issue_until = wants_issues   ? FOR_PATH(path, issue_observed_until)
                        : unit->scribe ? FOR_PATH(path, issue_journaled_until)
                                       : FOR_PATH(path, issue_until);
    unit->seats = g_new(Seat, job->occupancy.waves);
    for (unsigned i = 0; i < SIMD_COUNT; i++)
        unit->simds[i].index = i;
    memory_paths_init(&unit->paths, job->machine, job->unit_count);
    return unit;
}

void unit_destroy(ComputeUnit *unit) {
    if (!unit)
        return;
    for (unsigned i = 0; i < unit->job->occupancy.groups; i++)
        group_destroy(unit->berths[i].group);
    memory_paths_clear(&unit->paths);
    g_free(unit->seats);
    g_free(unit);
}

static void turn_page(ComputeUnit *unit) {
    const uint64_t start = unit->next_cycle / PAGE_CYCLES * PAGE_CYCLES;
    unit->page_end = start + PAGE_CYCLES;
    for (Simd *simd = unit->simds; simd < unit->simds + SIMD_COUNT; simd++) {
        memset(simd->internal_room, (int)unit->job->machine->internal_per_turn, sizeof simd->internal_room);
        for (Pipe pipe = PIPE_NONE + 1; pipe < PIPE_COUNT; pipe++)
            calendar_turn_page(&simd->pipes[pipe], start / TURN, PAGE_TURNS);
    }
    calendar_turn_page(&unit->launches, start, PAGE_CYCLES);
    for (Station station = 0; station < STATION_COUNT; station++)
        calendar_turn_page(&unit->paths.stations[station], start, PAGE_CYCLES);
}

static void seat_wave(ComputeUnit *unit, Seat *seat, Wave *wave, uint64_t cycle) {
    const unsigned launch_cycles = unit->job->machine->wave_launch_cycles;
    wave->slot = seat - unit->seats;
    wave->memory.claims = unit->claims;
    wave->memory.scratch_sector = SCRATCH_SECTORS(wave->slot);
    for (; unit->seat_count <= wave->slot; unit->seat_count++) {
        Seat *fresh = &unit->seats[unit->seat_count];
        memset(fresh, 0, offsetof(Seat, pace.counters)); /* later waves find past times there, as good as none */
        fresh->due = NEVER;
        fresh->simd = &unit->simds[unit->seat_count % SIMD_COUNT];
    }
    pace_empty_counters(&seat->pace);
    if (launch_cycles)
        cycle = calendar_book(&unit->launches, cycle, launch_cycles) - launch_cycles;
    seat->wave = wave;
    seat->pace.finished = first_turn(seat->simd, cycle);
    seat->previous = NULL;
    seat_resume(seat, cycle);
    OBSERVERS_TELL(unit->options->observer, start_wave, wave, unit->index, seat->simd->index, seat->due);
    if (unit->scribe)
        seat_open_track(unit, seat);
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
    berth->live_waves = berth->running_waves = berth->group->wave_count;
    berth->last_stop = cycle;
    for (unsigned i = 0; i < berth->live_waves; i++)
        seat_wave(unit, &berth->seats[i], berth->group->waves[i], cycle);
}

void unit_start(ComputeUnit *unit, unsigned index, Report *report) {
    const Occupancy *occupancy = &unit->job->occupancy;
    unit->index = index;
    unit->next_group = index;
    unit->next_cycle = unit->last_cycle = unit->job->start;
    unit->priorities = 1;
    unit->instructions = unit->instructions_at_progress = unit->seat_count = 0;
    unit->observations = observations_create(report);
    memory_paths_restart(&unit->paths);
    calendar_empty(&unit->launches);
    for (Simd *simd = unit->simds; simd < unit->simds + SIMD_COUNT; simd++) {
        simd->holdups = (Holdups){0};
        for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
            calendar_empty(&simd->pipes[pipe]);
    }
    turn_page(unit);
    for (unsigned i = 0; i < occupancy->groups; i++) {
        Berth *berth = &unit->berths[i];
        berth->live_waves = 0;
        berth->seats = &unit->seats[i * (occupancy->waves / occupancy->groups)];
        launch_group(unit, berth, unit->job->start);
    }
}

void unit_stop(ComputeUnit *unit) {
    g_clear_pointer(&unit->observations, observations_destroy);
}

static void note_stop(ComputeUnit *unit, Berth *berth, Seat *seat) {
    const uint64_t cycle = cycle_of(seat->simd, seat->pace.finished);
    seat->due = NEVER;
    seat->pace.linger_cause = CAUSE_BARRIER;
    berth->last_stop = MAX(berth->last_stop, cycle);
    berth->running_waves--;
    berth->live_waves -= seat->wave->state == WAVE_ENDED;
    unit->last_cycle = MAX(unit->last_cycle, cycle);
}

static bool release_barrier(const ComputeUnit *unit, Berth *berth) {
    Workgroup *group = berth->group;
    if (berth->running_waves || !berth->live_waves || !group_release_barrier(group))
        return false;
    const uint64_t release = berth->last_stop + (group->wave_count > 1 ? unit->job->machine->barrier_cycles - TURN : 0);
    for (unsigned i = 0; i < group->wave_count; i++)
        if (group->waves[i]->state == WAVE_RUNNING)
            seat_resume(&berth->seats[i], release);
    berth->running_waves = berth->live_waves;
    return true;
}

static void run_group(ComputeUnit *unit, Berth *berth, unsigned priority, uint64_t horizon) {
    do {
        for (Seat *seat = berth->seats; seat < berth->seats + berth->group->wave_count; seat++) {
            if (seat->due >= horizon || seat->wave->priority < priority)
                continue;
            unit->issue_until(unit, berth, seat, horizon);
            if (seat->wave->state != WAVE_RUNNING)
                note_stop(unit, berth, seat);
        }
    } while (release_barrier(unit, berth));
}

/* The next workgroup, if there is one, takes the berth, and is the youngest. */
static void replace_group(ComputeUnit *unit, Berth *berth) {
    Berth *last = &unit->berths[unit->job->occupancy.groups - 1];
    const Berth emptied = *berth;
    memmove(berth, berth + 1, (last - berth) * sizeof *berth);
    *last = emptied;
    unit->instructions_at_progress = unit->instructions;
    launch_group(unit, last, emptied.last_stop);
}

static void run_window(ComputeUnit *unit, unsigned priority, uint64_t horizon) {
    for (Berth *berth = unit->berths; berth < unit->berths + unit->job->occupancy.groups && berth->live_waves;) {
        run_group(unit, berth, priority, horizon);
        if (berth->live_waves)
            berth++;
        else
            replace_group(unit, berth);
    }
}

void unit_run(ComputeUnit *unit, uint64_t cycle) {
    const uint64_t window = unit->job->window;
    while (unit->next_cycle < cycle) {
        if (unit->next_cycle >= unit->page_end)
            turn_page(unit);
        const uint64_t horizon = MIN((unit->next_cycle | (window - 1)) + 1, cycle);
        for (unsigned priority = g_bit_storage(unit->priorities); priority-- > 0;)
            if (unit->priorities >> priority & 1)
                run_window(unit, priority, horizon);
        uint64_t next = NEVER;
        for (const Seat *seat = unit->seats; seat < unit->seats + unit->seat_count; seat++)
            next = MIN(next, seat->due);
        unit->next_cycle = next;
    }
}
