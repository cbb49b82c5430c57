/* Reads the schedule blocks of version 1, which spell out each streak's stalls. Nothing writes them any more.
 *
 * A block has a byte for the number of tracks; seven numbers for each; a part for each, which holds its streaks; and a
 * part with a byte for each streak in the order of execution, which names its track. */
#include "base/bits.h"
#include "traces/format/codes.h"
#include "traces/format/schedule.h"

/* Every streak starts with a word of these fields. */
enum {
    HEAD_LENGTH_BITS = 6, /* 0 if the length is in the tail, in a byte after its first */
    HEAD_JUMPS = 1 << 6,  /* its operation follows, in 16 bits; or else it is the one after the wave's last */
    HEAD_HAS_TAIL = 1 << 7,
    HEAD_LINGER_CAUSE_SHIFT = 8,
    HEAD_LINGER_SHIFT = 12,
    HEAD_LINGER_BITS = 6,
    HEAD_UNIT_CAUSE_SHIFT = 18,
    HEAD_UNIT_SHIFT = 22,
    HEAD_CAUSE_BITS = 4,
};

/* A tail's first byte says which parts it has, in this order. They override the word. */
enum {
    HAS_OP = 1 << 0,
    HAS_LINGER = 1 << 1,
    HAS_AWAITED = 1 << 2 | 1 << 3,
    HAS_RETURN = 1 << 5,
    HAS_LANES = 1 << 6,
    HAS_EXTRAS = 1 << 7, /* their moments count from the streak's first instruction */
};

enum { EXTRA_END = 'e' };

_Static_assert(STALL_LINGER == 0 && STALL_DEPENDENCY == 1 && STALL_CONFLICT == 2 && STALL_UNIT == 3 && STALL_PARTS == 4,
               "a stall's bit is HAS_LINGER shifted by its part");

typedef struct StreakTiming {
    uint32_t latency; /* from the issue to the return; 0 if it has none */
    uint32_t awaited;
    uint32_t stall_cycles[STALL_PARTS];
    uint8_t stall_causes[STALL_PARTS];
    uint8_t lanes_before, lanes_after;
} StreakTiming;

typedef struct TrackReader {
    Cursor cursor;
    uint64_t lanes;
} TrackReader;

/* `stalls` has the cycles of the word's, and gets the tail's. */
static void tail_read(Cursor *cursor, const uint8_t *block, Streak *streak, StreakTiming *timing, uint64_t *stalls) {
    const unsigned parts = byte_read(cursor);
    if (streak->length == 0)
        streak->length = byte_read(cursor);
    if (parts & HAS_OP)
        streak->op = number_read(cursor);
    FOR_EACH_BIT (part, parts / HAS_LINGER % (1 << STALL_PARTS)) {
        timing->stall_causes[part] = value_of_code(&cause_codes, byte_read(cursor));
        const uint64_t cycles = number_read(cursor);
        *stalls += MIN(cycles, LAST_CYCLE / STALL_PARTS) - timing->stall_cycles[part];
        timing->stall_cycles[part] = MIN(cycles, UINT32_MAX);
    }
    if (parts & HAS_AWAITED)
        timing->awaited = number_read(cursor) - 1;
    if (parts & HAS_RETURN)
        timing->latency = number_read(cursor);
    if (parts & HAS_LANES)
        timing->lanes_after = byte_read(cursor);
    if (parts & HAS_EXTRAS) {
        const Cursor extras = part_read(cursor);
        streak->extras_offset = extras.next - block;
        streak->extras_size = extras.end - extras.next;
    }
}

static uint8_t cause_at(uint32_t head, unsigned shift) {
    return value_of_code(&cause_codes, head >> shift & low_bits(HEAD_CAUSE_BITS));
}

static bool streak_read(Schedule *schedule, const TraceJob *job, uint8_t number, TrackReader *reader) {
    TrackHead *track = &schedule->tracks.items[number];
    Cursor *cursor = &reader->cursor;
    const uint32_t head = integer_read(cursor, sizeof head);
    const uint32_t linger = head >> HEAD_LINGER_SHIFT & low_bits(HEAD_LINGER_BITS), unit = head >> HEAD_UNIT_SHIFT;
    Streak *streak = ARRAY_PUSH(&schedule->streaks);
    StreakTiming *timing = ARRAY_PUSH(&schedule->timings);
    *streak = (Streak){.op = head & HEAD_JUMPS ? integer_read(cursor, sizeof(uint16_t)) : track->op,
                       .track = number,
                       .length = head & low_bits(HEAD_LENGTH_BITS)};
    *timing = (StreakTiming){
        .awaited = TRACE_NONE,
        .stall_cycles = {[STALL_LINGER] = linger, [STALL_UNIT] = unit},
        .stall_causes = {[STALL_LINGER] = cause_at(head, HEAD_LINGER_CAUSE_SHIFT),
                         [STALL_UNIT] = cause_at(head, HEAD_UNIT_CAUSE_SHIFT)},
        .lanes_before = reader->lanes,
        .lanes_after = reader->lanes,
    };
    uint64_t stalls = linger + unit;
    if (head & HEAD_HAS_TAIL)
        tail_read(cursor, schedule->bytes.items, streak, timing, &stalls);
    track->op = (uint64_t)streak->op + streak->length;
    if (streak->length == 0 || track->op > job->op_count || track->end >= LAST_CYCLE)
        return false;
    streak->cycle = track->end + stalls;
    track->end = streak->cycle + cycles_of_ops(job, streak->op, streak->length);
    reader->lanes = timing->lanes_after;
    Cursor extras = streak_extras(schedule, streak);
    for (Extra extra; extra_read(&extras, &extra);)
        track->ends |= extra.kind == EXTRA_END;
    return !cursor->failed && !extras.failed && MAX(timing->lanes_before, timing->lanes_after) <= WAVE_LANES &&
           (timing->awaited < job->op_count || timing->awaited == TRACE_NONE);
}

bool streaks_decode(Schedule *schedule, const TraceJob *job) {
    Cursor cursor = {schedule->bytes.items, schedule->bytes.items + schedule->bytes.count};
    TrackReader readers[UINT8_MAX];
    const unsigned track_count = byte_read(&cursor);
    for (unsigned i = 0; i < track_count; i++) {
        TrackHead *track = ARRAY_PUSH(&schedule->tracks);
        uint64_t *fields[] = {&track->group, &track->index, &track->unit,     &track->simd,
                              &track->start, &track->op,    &readers[i].lanes};
        for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
            *fields[field] = number_read(&cursor);
        track->end = track->start;
        track->ends = false;
    }
    for (unsigned i = 0; i < track_count; i++)
        readers[i].cursor = part_read(&cursor);
    const Cursor order = part_read(&cursor);
    schedule->timings.count = 0;
    size_t issues = 0;
    for (const uint8_t *track = order.next; track < order.end; track++)
        if (*track >= track_count || !streak_read(schedule, job, *track, &readers[*track]) ||
            (issues += schedule->streaks.items[track - order.next].length) > MOST_BLOCK_ISSUES)
            return false;
    return !cursor.failed;
}

/* Only the lanes before and after a streak are stored. They change at its last write of EXEC. */
static unsigned first_with_new_lanes(const Streak *streak, const TraceOp *ops) {
    unsigned first = streak->length;
    while (first > 1 && !ops[first - 1].writes_exec)
        first--;
    return first;
}

void streaks_unroll(const Schedule *schedule, const TraceJob *job, Outlet *outlets, uint64_t position) {
    for (size_t number = 0; number < schedule->streaks.count; number++) {
        const Streak *streak = &schedule->streaks.items[number];
        const StreakTiming *timing = &schedule->timings.items[number];
        const TraceOp *ops = &job->ops[streak->op];
        const unsigned first_changed = first_with_new_lanes(streak, ops);
        TraceIssue *first = outlets[streak->track].next;
        uint64_t cycle = streak->cycle;
        for (unsigned i = 0; i < streak->length; cycle += ops[i++].cycles)
            outlet_take(&outlets[streak->track], position++, streak->op + i, cycle,
                        i < first_changed ? timing->lanes_before : timing->lanes_after);
        first->returns = timing->latency ? streak->cycle + timing->latency : 0;
        first->awaited = timing->awaited;
        memcpy(first->stall_cycles, timing->stall_cycles, sizeof first->stall_cycles);
        memcpy(first->stall_causes, timing->stall_causes, sizeof first->stall_causes);
    }
}
