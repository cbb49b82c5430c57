/* Decodes a block of stints, and checks all that unrolling relies on. */
#include "base/bits.h"
#include "traces/format/schedule.h"
#include "traces/format/table.h"
#include "traces/format/turns.h"

enum { MOST_OWED = MOST_TRACKS * COUNTER_COUNT * IN_FLIGHT_LIMIT };

typedef struct StintReader {
    Schedule *schedule;
    const TraceJob *job;
    Cursor turns, extras;
    uint64_t extra_moment; /* of the next extra; UINT64_MAX if there is none */
    size_t jump, issues;
    uint16_t track;
} StintReader;

static bool add_tracks(Schedule *schedule, const TraceJob *job) {
    size_t owed = 0;
    for (size_t i = 0; i < schedule->track_rows.count; i++) {
        const TrackRow *row = &schedule->track_rows.items[i];
        if (MAX(row->finished, (Turn)row->long_linger << 32) >= LAST_CYCLE / TURN ||
            row->scalar_producer >= job->op_count || row->lanes > WAVE_LANES || row->simd >= SIMD_COUNT)
            return false;
        const uint64_t start = row->finished * TURN + row->simd;
        *ARRAY_PUSH(&schedule->tracks) =
            (TrackHead){row->group, row->index, row->unit, row->simd, start, start, row->op};
        owed += row->owed_count;
    }
    for (size_t i = 0; i < schedule->owed.count; i++)
        if (schedule->owed.items[i].op >= job->op_count || schedule->owed.items[i].counter >= COUNTER_COUNT)
            return false;
    return owed == schedule->owed.count;
}

static uint64_t moment_of_next(Cursor extras) {
    Extra extra;
    return extra_read(&extras, &extra) ? extra.moment : UINT64_MAX;
}

static Cursor extras_from(Cursor extras, uint64_t moment) {
    for (Extra extra; extra_read_before(&extras, moment, &extra);)
        continue;
    return extras;
}

/* Adds the instructions from `op` until `end`, and their cycles to `cycles`, which are the stint's so far. The streak's
 * own cycle counts from the stint's start, until add_stint knows when that was. */
ALWAYS_INLINE bool add_streak(StintReader *reader, uint32_t op, uint32_t end, uint64_t *cycles) {
    Schedule *schedule = reader->schedule;
    if (end == op)
        return true;
    if (end < op || end > reader->job->op_count || end - op > MOST_BLOCK_ISSUES - reader->issues)
        return false;
    const uint8_t *extras = reader->extras.next;
    Streak *streak = ARRAY_PUSH(&schedule->streaks);
    *streak = (Streak){*cycles, op, reader->track, end - op, 2 * reader->issues, extras - schedule->bytes.items};
    *cycles += cycles_of_ops(reader->job, op, end - op);
    reader->issues += end - op;
    if (reader->extra_moment < 2 * reader->issues) {
        reader->extras = extras_from(reader->extras, 2 * reader->issues);
        reader->extra_moment = moment_of_next(reader->extras);
        streak->extras_size = reader->extras.next - extras;
    }
    return true;
}

static bool add_stint(StintReader *reader, const Stint *stint) {
    Schedule *schedule = reader->schedule;
    reader->track = stint->track;
    if (reader->track >= schedule->tracks.count || stint->jump_count > schedule->jumps.count - reader->jump)
        return false;
    TrackHead *track = &schedule->tracks.items[reader->track];
    const size_t first_streak = schedule->streaks.count;
    uint64_t cycles = 0;
    for (unsigned i = 0; i < stint->jump_count; i++) {
        const TakenBranch *jump = &schedule->jumps.items[reader->jump++];
        if (jump->from == track->op || !add_streak(reader, track->op, jump->from, &cycles))
            return false;
        track->op = jump->to;
    }
    if (!add_streak(reader, track->op, stint->next, &cycles) || schedule->streaks.count == first_streak)
        return false;
    schedule->streaks.items[schedule->streaks.count - 1].ends_stint = true;
    track->op = stint->next;
    const Turn linger = stint_linger(stint, &schedule->track_rows.items[reader->track], track->end / TURN);
    track->end += TURN * (linger + stint->lead + stint->span + stint->overhang);
    track->ends |= stint->ends;
    for (size_t i = first_streak; i < schedule->streaks.count; i++)
        schedule->streaks.items[i].cycle += track->end - cycles;
    const Cursor bitmap = bytes_read(&reader->turns, DIVIDE_UP(stint->span, 8));
    return !reader->turns.failed && cycles / TURN - bitmap_count(bitmap.next, stint->span) <= stint->overhang;
}

bool PER_PATH(stints_decode)(Schedule *schedule, const TraceJob *job) {
    ARRAY_RESERVE(&schedule->bytes, schedule->bytes.count + BITMAP_SLACK);
    Cursor cursor = {schedule->bytes.items, schedule->bytes.items + schedule->bytes.count};
    TABLE_READ(&cursor, &schedule->track_rows, MOST_TRACKS);
    TABLE_READ(&cursor, &schedule->owed, MOST_OWED);
    TABLE_READ(&cursor, &schedule->stints, MOST_BLOCK_ISSUES);
    TABLE_READ(&cursor, &schedule->jumps, MOST_BLOCK_ISSUES);
    StintReader reader = {schedule, job, .extras = part_read(&cursor)};
    reader.extra_moment = moment_of_next(reader.extras);
    schedule->lanes = part_read(&cursor);
    schedule->turns = reader.turns = part_read(&cursor);
    schedule->trips = cursor;
    bool sound = !cursor.failed && job->steps && add_tracks(schedule, job);
    for (size_t i = 0; sound && i < schedule->stints.count; i++)
        sound = add_stint(&reader, &schedule->stints.items[i]);
    return sound && reader.extras.next == reader.extras.end;
}
