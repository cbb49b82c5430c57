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

/* Adds the track's instructions before `end`, and their cycles to `cycles`, which are the stint's so far. The streak's
 * own cycle counts from the stint's start, until add_stint knows when that was. */
static bool add_streak(StintReader *reader, TrackHead *track, uint32_t end, uint64_t *cycles) {
    Schedule *schedule = reader->schedule;
    if (end == track->op)
        return true;
    if (end < track->op || end > reader->job->op_count || end - track->op > MOST_BLOCK_ISSUES - reader->issues)
        return false;
    const uint8_t *extras = reader->extras.next;
    Streak *streak = ARRAY_PUSH(&schedule->streaks);
    *streak = (Streak){*cycles,         track->op,          reader->track,
                       end - track->op, 2 * reader->issues, extras - schedule->bytes.items};
    *cycles += cycles_of_ops(reader->job, streak->op, streak->length);
    reader->issues += streak->length;
    for (Extra extra; extras < reader->extras.end && extra_read_before(&reader->extras, 2 * reader->issues, &extra);)
        streak->extras_size = reader->extras.next - extras;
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
        if (jump->from == track->op || !add_streak(reader, track, jump->from, &cycles))
            return false;
        track->op = jump->to;
    }
    if (!add_streak(reader, track, stint->next, &cycles) || schedule->streaks.count == first_streak)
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

bool stints_decode(Schedule *schedule, const TraceJob *job) {
    ARRAY_RESERVE(&schedule->bytes, schedule->bytes.count + BITMAP_SLACK);
    Cursor cursor = {schedule->bytes.items, schedule->bytes.items + schedule->bytes.count};
    TABLE_READ(&cursor, &schedule->track_rows, MOST_TRACKS);
    TABLE_READ(&cursor, &schedule->owed, MOST_OWED);
    TABLE_READ(&cursor, &schedule->stints, MOST_BLOCK_ISSUES);
    TABLE_READ(&cursor, &schedule->jumps, MOST_BLOCK_ISSUES);
    StintReader reader = {schedule, job, .extras = part_read(&cursor)};
    schedule->lanes = part_read(&cursor);
    schedule->turns = reader.turns = part_read(&cursor);
    schedule->trips = cursor;
    bool sound = !cursor.failed && job->steps && add_tracks(schedule, job);
    for (size_t i = 0; sound && i < schedule->stints.count; i++)
        sound = add_stint(&reader, &schedule->stints.items[i]);
    return sound && reader.extras.next == reader.extras.end;
}
