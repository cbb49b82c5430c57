/* Tells each issue of a block of stints again. Its cycle and its return are in the file; the causes of its stalls are
 * worked out as the engine does for a profile, and cut to fit the cycles. */
#include "base/bits.h"
#include "traces/format/schedule.h"
#include "traces/format/table.h"
#include "traces/format/turns.h"

_Static_assert(NOTHING_AWAITED == TRACE_NONE, "it is passed on as it is");

#define ANY_KIND STEP_FIXED_LATENCY /* which may have to do with every counter */

typedef struct TrackState {
    const TrackRow *row;
    uint8_t lanes;
    Pace pace;
} TrackState;

typedef struct Unroller {
    const TraceJob *job;
    uint64_t position;
    Cursor lanes;
    ARRAY(Trip) trips;
    size_t trip;

    /* Of the present stint. */
    TrackState *track;
    Outlet *outlet;
    Holdups holdups;
    TurnDealer turns;
} Unroller;

static void start_tracks(const Schedule *schedule, TrackState *tracks) {
    const OwedRow *owed = schedule->owed.items;
    for (size_t i = 0; i < schedule->track_rows.count; i++) {
        const TrackRow *row = &schedule->track_rows.items[i];
        Pace *pace = &tracks[i].pace;
        tracks[i].row = row;
        tracks[i].lanes = row->lanes;
        pace->finished = row->finished;
        pace->scalar_ready = row->finished + row->scalar_wait;
        pace->scalar_producer = row->scalar_producer;
        pace_empty_counters(pace);
        for (const OwedRow *end = owed + row->owed_count; owed < end; owed++)
            in_flight_add(&pace->counters[owed->counter],
                          (InFlightEntry){row->finished + owed->wait, owed->op, owed->conflict_delay});
    }
}

static void explain(const Unroller *unroller, const Step *step, Turn ready, Turn start, TraceIssue *issue) {
    Pace *pace = &unroller->track->pace;
    Stall stalls[STALL_PARTS];
    pace->resumes = CLAMP(pace->resumes, pace->finished, start);
    issue->awaited = stalls_explain(pace, unroller->holdups, step, MIN(ready, start), start, stalls);
    for (unsigned part = 0; part < STALL_PARTS; part++) {
        issue->stall_cycles[part] = MIN(stalls[part].cycles, UINT32_MAX);
        issue->stall_causes[part] = stalls[part].cause;
    }
}

static void put_in_flight(Unroller *unroller, const Step *step, Turn start, TraceIssue *issue) {
    Trip trip = unroller->trip < unroller->trips.count ? unroller->trips.items[unroller->trip++] : (Trip){0};
    pace_raise(&unroller->track->pace, step, ANY_KIND,
               (InFlightEntry){start + trip.returns, issue->op, trip.conflict_delay}, start + trip.read_out);
    unroller->holdups.of_pipe[step->pipe] = trip.holdup;
    issue->returns = issue->cycle + (uint64_t)TURN * trip.returns;
}

static void unroll_step(Unroller *unroller, uint32_t first, unsigned length, bool jumps) {
    const Step *steps = &unroller->job->steps[first];
    TrackState *track = unroller->track;
    Pace *pace = &track->pace;
    Turn ready = MAX(pace_counters_ready(pace, steps, ANY_KIND), pace_scalar_ready(pace, steps)), start = 0;
    for (unsigned i = 0; i < length; i++, ready = 0) {
        const uint32_t turns = unroller->job->ops[first + i].cycles / TURN;
        start = turns_deal(&unroller->turns, turns);
        TraceIssue *issue = outlet_take(unroller->outlet, unroller->position++, first + i,
                                        start * TURN + track->row->simd, track->lanes);
        if (start > pace->finished)
            explain(unroller, steps, ready, start, issue);
        pace->finished = pace->resumes = start + turns;
        if (steps[i].flags & STEP_SETS_EXEC) {
            const uint8_t lanes = byte_read(&unroller->lanes);
            track->lanes = MIN(lanes, WAVE_LANES);
        }
    }
    pace_retire(pace, steps, ANY_KIND);
    pace_finish(pace, steps, pace->finished, jumps || steps->delay_cause != CAUSE_BRANCH);
    pace_expect_scalar(pace, steps);
    holdups_after_step(&unroller->holdups, steps, steps->pipe);
    if (kind_has_passage(steps->kind))
        put_in_flight(unroller, steps, start, unroller->outlet->next - 1);
}

static void unroll_streak(Unroller *unroller, const Streak *streak, bool jumps) {
    const Step *steps = unroller->job->steps;
    const uint32_t end = streak->op + streak->length;
    for (uint32_t op = streak->op, length; op < end; op += length) {
        length = MIN(steps[op].length, end - op);
        unroll_step(unroller, op, length, jumps && op + length == end);
    }
}

/* `streaks` are the stint's. */
static void unroll_stint(Unroller *unroller, const Stint *stint, const uint8_t *bitmap, const Streak *streaks,
                         size_t count) {
    Pace *pace = &unroller->track->pace;
    pace->resumes = pace->finished + stint_linger(stint, unroller->track->row, pace->finished);
    pace->linger_cause = linger_cause_of(stint->linger_cause);
    const Turn first = pace->resumes + stint->lead, end = first + stint->span + stint->overhang;
    uint64_t cycles = 0;
    for (size_t i = 0; i < count; i++)
        cycles += cycles_of_ops(unroller->job, streaks[i].op, streaks[i].length);
    const Turn lacking = cycles / TURN - bitmap_count(bitmap, stint->span);
    unroller->turns = (TurnDealer){bitmap, stint->span, .first = first, .beyond = end - lacking};
    unroller->holdups = stint->holdups;
    for (size_t i = 0; i < count; i++)
        unroll_streak(unroller, &streaks[i], i < stint->jump_count);
    pace->finished = end;
}

void PER_PATH(stints_unroll)(const Schedule *schedule, const TraceJob *job, Outlet *outlets, uint64_t position) {
    g_autofree TrackState *tracks = g_new(TrackState, schedule->track_rows.count);
    start_tracks(schedule, tracks);
    Unroller unroller = {job, position, schedule->lanes};
    Cursor trips = schedule->trips;
    TABLE_READ(&trips, &unroller.trips, MOST_BLOCK_ISSUES);
    const uint8_t *bitmap = schedule->turns.next;
    const Streak *streaks = schedule->streaks.items;
    for (size_t i = 0; i < schedule->stints.count; i++) {
        const Stint *stint = &schedule->stints.items[i];
        unroller.track = &tracks[streaks->track];
        unroller.outlet = &outlets[streaks->track];
        size_t count = 1;
        while (!streaks[count - 1].ends_stint)
            count++;
        unroll_stint(&unroller, stint, bitmap, streaks, count);
        bitmap += DIVIDE_UP(stint->span, 8);
        streaks += count;
    }
    ARRAY_FREE(&unroller.trips);
}
