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

/* zstd's time follows what it writes, so a block has an allowance by the work of the run itself. A schedule that is too
 * irregular to keep to it is left plain, but for a block now and then that tries again. */
enum {
    ISSUES_PER_PACKED_BYTE = 6,
    EXTRA_BYTES_PER_PACKED_BYTE = 32,
    PACKED_BYTES_PER_TRACK = 2,
    PACKED_BYTES_PER_LONE_ISSUE = 1, /* waves that take turn about are slow to simulate */
    ALLOWANCES_PER_RETRY = 16,       /* to pay off an overrun of one */
};

struct Strand {
    Journal journal; /* first, so that it leads to the rest */
    BlockWriter *writer;
    BlockKey key;
    const Code *code;
    int64_t next_hash, hash_period; /* the first is a value of issue_count */
    unsigned ends_to_hash;
    size_t overrun; /* bytes */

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

static size_t allowance_of(const Strand *strand) {
    const size_t issues = strand->journal.issue_count, stints = strand->journal.stints - strand->stints;
    const size_t lone_issues = 2 * stints - MIN(issues, 2 * stints); /* at least so many are a stint by themselves */
    return issues / ISSUES_PER_PACKED_BYTE + lone_issues * PACKED_BYTES_PER_LONE_ISSUE +
           strand->extras.count / EXTRA_BYTES_PER_PACKED_BYTE + (size_t)strand->track_count * PACKED_BYTES_PER_TRACK;
}

static void store_block(Strand *strand, const Bytes *block) {
    const size_t allowance = allowance_of(strand);
    strand->overrun -= MIN(strand->overrun, allowance / ALLOWANCES_PER_RETRY);
    if (strand->overrun) {
        block_write_plain(strand->writer, strand->key, block->items, block->count, block->count);
        return;
    }
    const size_t packed = block_write(strand->writer, strand->key, block->items, block->count);
    strand->overrun = MAX(packed, allowance) - allowance;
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
    store_block(strand, block);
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
