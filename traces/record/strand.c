#include "traces/record/strand.h"

#include <string.h>

#include "sim/exec/group.h"

_Static_assert(CAUSE_COUNT <= 16, "a cause with a higher code must go in the tail");

enum {
    LONGEST_STREAK = UINT8_MAX,
    MOST_EXTRA_BYTES = 1 << 20,
    STREAKS_PER_HASHED_REGISTER = 512, /* which keeps hashing under 1% of the time */
    FIRST_ENDS_HASHED = 16,
};

Strand *strand_create(BlockWriter *writer) {
    Strand *strand = g_new0(Strand, 1);
    strand->writer = writer;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        strand->cause_codes[cause] = code_of(&cause_codes, cause);
    return strand;
}

void strand_destroy(Strand *strand) {
    for (unsigned i = 0; i < MOST_TRACKS; i++)
        ARRAY_FREE(&strand->tracks[i]);
    ARRAY_FREE(&strand->block);
    ARRAY_FREE(&strand->extras);
    g_free(strand);
}

void strand_begin(Strand *strand, BlockKey key, const Code *code) {
    strand->key = key;
    strand->ops = code->ops;
    strand->vgpr_count = code->context.vgpr_count;
    strand->until_hash = strand->hash_period =
        (int64_t)STREAKS_PER_HASHED_REGISTER * (code->context.vgpr_count + code->context.agpr_count);
    strand->ends_to_hash = key.place == 0 ? FIRST_ENDS_HASHED : 0;
}

static void part_append(Bytes *to, const void *bytes, size_t size) {
    number_append(to, size);
    bytes_append(to, bytes, size);
}

void strand_flush(Strand *strand) {
    if (strand->track_count == 0)
        return;
    strand->block.items[0] = strand->track_count;
    for (unsigned i = 0; i < strand->track_count; i++) {
        part_append(&strand->block, strand->tracks[i].items, strand->tracks[i].count);
        strand->tracks[i].count = 0;
        strand->owners[i]->track = NULL;
    }
    part_append(&strand->block, strand->order, strand->streak_count);
    block_write(strand->writer, strand->key, strand->block.items, strand->block.count);
    strand->block.count = strand->extra_bytes = 0;
    strand->track_count = strand->streak_count = strand->issue_count = 0;
}

static void open_track(Resident *resident, const Wave *wave, unsigned unit, unsigned simd, uint64_t cycle) {
    Strand *strand = resident->strand;
    if (strand->track_count == MOST_TRACKS)
        strand_flush(strand);
    if (strand->track_count == 0)
        *ARRAY_PUSH(&strand->block) = 0; /* for the count */
    track_head_append(&strand->block, &(TrackHead){dispatch_linear_id(wave->group->dispatch, wave->group->id),
                                                   wave->index, unit, simd, cycle, resident->lanes});
    strand->owners[strand->track_count] = resident;
    resident->track_number = strand->track_count;
    resident->track = &strand->tracks[strand->track_count++];
}

void strand_start_wave(Strand *strand, Resident *resident, const Wave *wave, unsigned unit, unsigned simd,
                       uint64_t cycle) {
    *resident = (Resident){.strand = strand, .exec = wave_exec(wave), .lanes = __builtin_popcountll(wave_exec(wave))};
    open_track(resident, wave, unit, simd, cycle);
}

static void reopen_track(Resident *resident, const Issue *issue) {
    uint64_t cycle = issue->cycle;
    for (unsigned part = 0; part < STALL_PARTS; part++)
        cycle -= issue->stalls[part].cycles;
    open_track(resident, issue->wave, issue->unit, issue->simd, cycle);
}

/* A wave's last registers sum up most of what it did, so they are hashed in preference. */
static void add_checks(Strand *strand, const Wave *wave, unsigned length) {
    const bool ended = wave->state == WAVE_ENDED;
    const uint64_t moment = 2 * length - 1;
    if (!ended || strand->ends_to_hash || strand->until_hash < strand->hash_period / 2) {
        extra_append(&strand->extras, (Extra){EXTRA_HASH, moment, wave_state_hash(wave, strand->vgpr_count)});
        strand->ends_to_hash -= ended && strand->ends_to_hash;
        strand->until_hash = strand->hash_period;
    }
    if (ended)
        extra_append(&strand->extras, (Extra){EXTRA_END, moment});
}

static uint8_t *put_stall(uint8_t *out, const Strand *strand, Stall stall) {
    *out++ = strand->cause_codes[stall.cause];
    return number_put(out, stall.cycles);
}

static inline unsigned tail_parts(const Strand *strand, const Issue *issue) {
    const Stall *stalls = issue->stalls;
    return (issue->op - strand->ops > UINT16_MAX) * HAS_OP | (stalls[STALL_LINGER].cycles > UINT8_MAX) * HAS_LINGER |
           (stalls[STALL_DEPENDENCY].cycles != 0) * HAS_DEPENDENCY |
           (stalls[STALL_CONFLICT].cycles != 0) * HAS_CONFLICT |
           (stalls[STALL_UNIT].cycles > UINT16_MAX) * HAS_UNIT_STALL | (issue->passage != NULL) * HAS_RETURN |
           (strand->extras.count != 0) * HAS_EXTRAS;
}

static void put_tail(Strand *strand, Bytes *track, const Issue *issue) {
    const unsigned parts = tail_parts(strand, issue);
    uint8_t *out = track->items + track->count;
    *out++ = parts;
    if (parts & HAS_OP)
        out = number_put(out, issue->op - strand->ops);
    for (unsigned left = parts / HAS_LINGER % (1 << STALL_PARTS); left; left &= left - 1)
        out = put_stall(out, strand, issue->stalls[__builtin_ctz(left)]);
    if (parts & HAS_AWAITED)
        out = number_put(out, issue->awaited ? issue->awaited - strand->ops + 1 : 0);
    if (parts & HAS_RETURN)
        out = number_put(out, issue->passage->returns - issue->cycle);
    track->count = out - track->items;
    if (parts & HAS_EXTRAS) {
        part_append(track, strand->extras.items, strand->extras.count);
        strand->extra_bytes += strand->extras.count;
        strand->extras.count = 0;
    }
}

/* The track has room. */
static inline void put_head(Resident *resident, const Issue *issue, unsigned length, unsigned flags) {
    Strand *strand = resident->strand;
    Bytes *track = resident->track;
    const Stall linger = issue->stalls[STALL_LINGER], unit = issue->stalls[STALL_UNIT];
    const unsigned causes = (strand->cause_codes[linger.cause] & -(linger.cycles != 0)) |
                            (strand->cause_codes[unit.cause] & -(unit.cycles != 0)) << 4;
    const StreakHead head = {issue->op - strand->ops, length, resident->lanes | flags,
                             linger.cycles,           causes, unit.cycles};
    uint8_t *out = track->items + track->count;
    track->count += sizeof head;
    strand->issue_count += length;
    strand->order[strand->streak_count++] = resident->track_number;
    memcpy(out, &head, sizeof head);
}

G_GNUC_NO_INLINE static void add_with_care(Resident *resident, const Issue *issue) {
    Strand *strand = resident->strand;
    const Wave *wave = issue->wave;
    unsigned length = issue->length;
    if (strand->issue_count > MOST_BLOCK_ISSUES - LONGEST_STREAK || strand->extra_bytes > MOST_EXTRA_BYTES)
        strand_flush(strand);
    if (!resident->track)
        reopen_track(resident, issue);
    if (wave->state == WAVE_ENDED && length > 1)
        length = wave->next - issue->op; /* fewer, if one of them failed */
    if (strand->until_hash <= 0 || wave->state == WAVE_ENDED)
        add_checks(strand, wave, length);
    resident->exec = wave_exec(wave);
    resident->lanes = __builtin_popcountll(resident->exec);
    ARRAY_RESERVE(resident->track, resident->track->count + MOST_STREAK_BYTES);
    const bool has_tail = tail_parts(strand, issue);
    put_head(resident, issue, length, has_tail ? HAS_TAIL : 0);
    if (has_tail)
        put_tail(strand, resident->track, issue);
}

void strand_add(Resident *resident, const Issue *issue) {
    Strand *strand = resident->strand;
    const Bytes *track = resident->track;
    const Stall *stalls = issue->stalls;
    const uint64_t unusual = ((issue->op - strand->ops) | stalls[STALL_UNIT].cycles) >> 16 |
                             stalls[STALL_LINGER].cycles >> 8 | stalls[STALL_DEPENDENCY].cycles |
                             stalls[STALL_CONFLICT].cycles | (uintptr_t)issue->passage | strand->extras.count |
                             (wave_exec(issue->wave) ^ resident->exec);
    if (--strand->until_hash <= 0 || unusual || issue->wave->state == WAVE_ENDED || !track ||
        track->capacity - track->count < sizeof(StreakHead) || strand->issue_count > MOST_BLOCK_ISSUES - LONGEST_STREAK)
        add_with_care(resident, issue);
    else
        put_head(resident, issue, issue->length, 0);
}
