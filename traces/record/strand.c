#include "traces/record/strand.h"

#include "sim/exec/group.h"
#include "traces/format/codes.h"
#include "traces/format/rows.h"
#include "traces/format/table.h"

enum {
    FULL_BLOCK_ISSUES = MOST_BLOCK_ISSUES - LONGEST_STINT - 1,
    FULL_EXTRA_BYTES = 1 << 20,
    ISSUES_PER_HASHED_REGISTER = 4096, /* which keeps hashing under 1% of the time */
    FIRST_ENDS_HASHED = 16,
};

/* zstd's time follows what it writes, so that is rationed by the work of the run itself. An irregular schedule has some
 * blocks left plain. */
enum {
    ISSUES_PER_PACKED_BYTE = 12,
    STINTS_PER_PACKED_BYTE = 2,
    EXTRA_BYTES_PER_PACKED_BYTE = 32,
    PACKED_BYTES_PER_TRACK = 2,
    LARGEST_RATION = 1 << 16,
};

struct Strand {
    Journal journal; /* first, so that it leads to the rest */
    BlockWriter *writer;
    BlockKey key;
    const Code *code;
    int64_t next_hash, hash_period; /* the first is a value of issue_count */
    unsigned ends_to_hash;
    int64_t ration; /* bytes */

    unsigned track_count;
    ARRAY(OwedRow) owed;
    Bytes extras, block;
    TrackRow tracks[MOST_TRACKS];
    Stint stints[MOST_BLOCK_ISSUES];
    TakenBranch jumps[MOST_BLOCK_ISSUES];
    Trip trips[MOST_BLOCK_ISSUES];
    uint8_t lanes[MOST_BLOCK_ISSUES];
    uint8_t bitmaps[MOST_BLOCK_ISSUES * PAGE_TURNS / 8];
};

/* A wave's last registers sum up most of what it did, so they are hashed in preference. */
static int64_t next_hash(const Strand *strand, bool ends) {
    if (!ends)
        return strand->next_hash;
    return strand->ends_to_hash ? 0 : strand->next_hash - strand->hash_period / 2;
}

static void plan_attendance(Strand *strand) {
    for (int ends = 0; ends < 2; ends++)
        strand->journal.attend_at[ends] =
            strand->writer ? CLAMP(next_hash(strand, ends), 0, FULL_BLOCK_ISSUES) : FULL_BLOCK_ISSUES;
}

static void start_block(Strand *strand) {
    Journal *journal = &strand->journal;
    strand->next_hash -= journal->issue_count;
    journal->stints = strand->stints;
    journal->jumps = strand->jumps;
    journal->trips = strand->trips;
    journal->lanes = strand->lanes;
    journal->bitmaps = strand->bitmaps;
    journal->issue_count = 0;
    journal->block++;
    strand->track_count = strand->owed.count = strand->extras.count = strand->block.count = 0;
    plan_attendance(strand);
}

Strand *strand_create(void) {
    Strand *strand = g_new(Strand, 1);
    memset(strand, 0, offsetof(Strand, tracks));
    return strand;
}

void strand_destroy(Strand *strand) {
    if (!strand)
        return;
    ARRAY_FREE(&strand->owed);
    ARRAY_FREE(&strand->extras);
    ARRAY_FREE(&strand->block);
    g_free(strand);
}

/* The run's beginning is hashed more closely, since a changed semantic nearly always shows there. */
void strand_begin(Strand *strand, BlockWriter *writer, BlockKey key, const Code *code, unsigned noted_kinds) {
    start_block(strand);
    strand->writer = writer;
    strand->key = key;
    strand->code = code;
    strand->journal.noted_kinds = noted_kinds;
    strand->hash_period = (int64_t)ISSUES_PER_HASHED_REGISTER * (code->context.vgpr_count + code->context.agpr_count);
    strand->next_hash = key.place == 0 ? strand->hash_period / 4 : strand->hash_period;
    strand->ends_to_hash = key.place == 0 ? FIRST_ENDS_HASHED : 0;
    plan_attendance(strand);
}

static int64_t ration_earned(const Strand *strand) {
    return strand->journal.issue_count / ISSUES_PER_PACKED_BYTE +
           (strand->journal.stints - strand->stints) / STINTS_PER_PACKED_BYTE +
           (int64_t)strand->extras.count / EXTRA_BYTES_PER_PACKED_BYTE +
           (int64_t)strand->track_count * PACKED_BYTES_PER_TRACK;
}

static void write_block(Strand *strand) {
    const Journal *journal = &strand->journal;
    Bytes *block = &strand->block;
    TABLE_APPEND(block, strand->tracks, strand->track_count);
    TABLE_APPEND(block, strand->owed.items, strand->owed.count);
    TABLE_APPEND(block, strand->stints, journal->stints - strand->stints);
    TABLE_APPEND(block, strand->jumps, journal->jumps - strand->jumps);
    part_append(block, strand->extras.items, strand->extras.count);
    part_append(block, strand->lanes, journal->lanes - strand->lanes);
    part_append(block, strand->bitmaps, journal->bitmaps - strand->bitmaps);
    TABLE_APPEND(block, strand->trips, journal->trips - strand->trips);
    strand->ration = MIN(strand->ration + ration_earned(strand), LARGEST_RATION);
    if (strand->ration >= 0)
        strand->ration -= (int64_t)block_write(strand->writer, strand->key, block->items, block->count);
    else
        block_write_plain(strand->writer, strand->key, block->items, block->count, block->count);
}

void strand_flush(Strand *strand) {
    if (strand->writer && strand->track_count)
        write_block(strand);
    start_block(strand);
}

Bookmark strand_open_track(Strand *strand, const Wave *wave, Pace *pace, unsigned unit, unsigned simd) {
    if (strand->track_count == MOST_TRACKS)
        strand_flush(strand);
    const Turn finished = pace->finished;
    const uint32_t scalar_wait = MAX(pace->scalar_ready, finished) - finished;
    TrackRow *row = &strand->tracks[strand->track_count];
    *row = (TrackRow){
        .group = dispatch_linear_id(wave->group->dispatch, wave->group->id),
        .finished = finished,
        .op = wave->next - strand->code->ops,
        .scalar_wait = scalar_wait,
        .scalar_producer = scalar_wait ? pace->scalar_producer : 0,
        .unit = unit,
        .index = wave->index,
        .simd = simd,
        .lanes = __builtin_popcountll(wave_exec(wave)),
        .long_linger = (pace->resumes - finished) >> 32,
    };
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        for (unsigned i = 0; i < pace->counters[counter].count; i++, row->owed_count++) {
            const InFlightEntry *owed = in_flight_at(&pace->counters[counter], i);
            *ARRAY_PUSH(&strand->owed) =
                (OwedRow){MAX(owed->turn, finished) - finished, owed->op, owed->conflict_delay, counter};
        }
    return (Bookmark){&strand->journal, strand->journal.block, strand->track_count++};
}

void strand_attend(Journal *journal, const Wave *wave) {
    Strand *strand = (Strand *)journal;
    const bool ends = wave->state == WAVE_ENDED;
    if (strand->writer && journal->issue_count >= next_hash(strand, ends)) {
        extra_append(&strand->extras, (Extra){EXTRA_HASH, 2 * journal->issue_count - 1,
                                              wave_state_hash(wave, strand->code->context.vgpr_count)});
        strand->ends_to_hash -= ends && strand->ends_to_hash;
        strand->next_hash = journal->issue_count + strand->hash_period;
    }
    if (journal->issue_count >= FULL_BLOCK_ISSUES || strand->extras.count > FULL_EXTRA_BYTES)
        strand_flush(strand);
    plan_attendance(strand);
}

Bytes *strand_extras(Journal *journal, uint32_t *place) {
    Strand *strand = (Strand *)journal;
    *place = strand->key.place;
    if (strand->extras.count > FULL_EXTRA_BYTES)
        journal->attend_at[0] = journal->attend_at[1] = 0;
    return strand->writer ? &strand->extras : NULL;
}
