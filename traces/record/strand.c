#include "traces/record/strand.h"

#include "sim/exec/group.h"

_Static_assert(CAUSE_COUNT <= 1 << HEAD_CAUSE_BITS, "a cause with a higher code must go in the tail");
_Static_assert(sizeof((Step *)0)->length == 1, "a longer streak must be split");

enum {
    LONGEST_STREAK = UINT8_MAX,
    FULL_BLOCK_ISSUES = MOST_BLOCK_ISSUES - LONGEST_STREAK,
    MOST_EXTRA_BYTES = 1 << 20,
    ISSUES_PER_HASHED_REGISTER = 1024, /* which keeps hashing under 1% of the time */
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
    strand->next_hash = strand->hash_period =
        (int64_t)ISSUES_PER_HASHED_REGISTER * (code->context.vgpr_count + code->context.agpr_count);
    strand->next_stop = 0;
    strand->ends_to_hash = key.place == 0 ? FIRST_ENDS_HASHED : 0;
}

static void part_append(Bytes *to, const void *bytes, size_t size) {
    number_append(to, size);
    ARRAY_APPEND(to, bytes, size);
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
    strand->next_hash -= strand->issue_count;
    strand->track_count = strand->streak_count = strand->issue_count = 0;
}

static void open_track(Resident *resident, const Wave *wave, unsigned unit, unsigned simd, uint64_t cycle) {
    Strand *strand = resident->strand;
    if (strand->track_count == MOST_TRACKS)
        strand_flush(strand);
    if (strand->track_count == 0)
        *ARRAY_PUSH(&strand->block) = 0; /* for the count */
    track_head_append(&strand->block,
                      &(TrackHead){dispatch_linear_id(wave->group->dispatch, wave->group->id), wave->index, unit, simd,
                                   cycle, resident->next - strand->ops, __builtin_popcountll(resident->exec)});
    strand->owners[strand->track_count] = resident;
    resident->track_number = strand->track_count;
    resident->track = &strand->tracks[strand->track_count++];
}

void strand_start_wave(Strand *strand, Resident *resident, const Wave *wave, unsigned unit, unsigned simd,
                       uint64_t cycle) {
    *resident = (Resident){.strand = strand, .next = wave->next, .exec = wave_exec(wave)};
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
    if (!ended || strand->ends_to_hash || strand->next_hash - strand->issue_count < strand->hash_period / 2) {
        extra_append(&strand->extras, (Extra){EXTRA_HASH, moment, wave_state_hash(wave, strand->vgpr_count)});
        strand->ends_to_hash -= ended && strand->ends_to_hash;
        strand->next_hash = strand->issue_count + strand->hash_period;
    }
    if (ended)
        extra_append(&strand->extras, (Extra){EXTRA_END, moment});
}

static inline uint8_t *put_stall(uint8_t *out, const Strand *strand, Stall stall) {
    *out++ = strand->cause_codes[stall.cause];
    return number_put(out, stall.cycles);
}

static void put_with_tail(Resident *resident, const Issue *issue, unsigned length) {
    Strand *strand = resident->strand;
    Bytes *track = resident->track;
    const Stall *stalls = issue->stalls;
    const bool is_long = length >> HEAD_LENGTH_BITS;
    strand_put_head(resident, issue, length, HEAD_HAS_TAIL | (is_long ? 0 : length));
    uint8_t *parts = track->items + track->count, *out = parts + 1;
    if (is_long)
        *out++ = length;
    const bool has[] = {stalls[STALL_LINGER].cycles >> HEAD_LINGER_BITS, stalls[STALL_DEPENDENCY].cycles,
                        stalls[STALL_CONFLICT].cycles, stalls[STALL_UNIT].cycles >> HEAD_UNIT_BITS};
    unsigned bits = strand->extras.count ? HAS_EXTRAS : 0;
    if ((issue->op - strand->ops) >> JUMP_BITS) {
        bits |= HAS_OP;
        out = number_put(out, issue->op - strand->ops);
    }
#pragma GCC unroll 4
    for (unsigned part = 0; part < STALL_PARTS; part++)
        if (has[part]) {
            bits |= HAS_LINGER << part;
            out = put_stall(out, strand, stalls[part]);
        }
    if (bits & HAS_AWAITED)
        out = number_put(out, issue->awaited ? issue->awaited - strand->ops + 1 : 0);
    if (issue->passage) {
        bits |= HAS_RETURN;
        out = number_put(out, issue->passage->returns - issue->cycle);
    }
    if (wave_exec(issue->wave) != resident->exec) {
        bits |= HAS_LANES;
        resident->exec = wave_exec(issue->wave);
        *out++ = __builtin_popcountll(resident->exec);
    }
    *parts = bits;
    track->count = out - track->items;
}

/* Gives the wave a track with room, and says how many of the streak's instructions were executed. */
static unsigned prepare(Resident *resident, const Issue *issue) {
    Strand *strand = resident->strand;
    const Wave *wave = issue->wave;
    const bool may_be_cut = wave->state == WAVE_ENDED && issue->length > 1; /* if one of them failed */
    const unsigned length = may_be_cut ? wave->next - issue->op : issue->length;
    if (strand->issue_count >= FULL_BLOCK_ISSUES || strand->extra_bytes > MOST_EXTRA_BYTES)
        strand_flush(strand);
    if (!resident->track)
        reopen_track(resident, issue);
    if (strand->issue_count >= strand->next_hash || wave->state == WAVE_ENDED)
        add_checks(strand, wave, length);
    ARRAY_RESERVE(resident->track, resident->track->count + MOST_STREAK_BYTES);
    strand->next_stop = MIN(strand->next_hash, FULL_BLOCK_ISSUES);
    return length;
}

void strand_add_with_tail(Resident *resident, const Issue *issue) {
    put_with_tail(resident, issue, issue->length);
}

void strand_add(Resident *resident, const Issue *issue) {
    Strand *strand = resident->strand;
    put_with_tail(resident, issue, prepare(resident, issue));
    if (strand->extras.count) {
        part_append(resident->track, strand->extras.items, strand->extras.count);
        strand->extra_bytes += strand->extras.count;
        strand->extras.count = 0;
    }
}
