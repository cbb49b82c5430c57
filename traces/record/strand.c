#include "traces/record/strand.h"

#include "sim/exec/group.h"

enum {
    LONGEST_STREAK = UINT8_MAX,
    MOST_EXTRA_BYTES = 1 << 20,
    STREAKS_PER_HASHED_REGISTER = 256, /* which keeps hashing near 1% of the time */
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
    strand->code = code;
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
    track_head_append(&strand->block,
                      &(TrackHead){dispatch_linear_id(wave->group->dispatch, wave->group->id), wave->index, unit, simd,
                                   cycle, resident->next - strand->code->ops, __builtin_popcountll(resident->exec)});
    strand->owners[strand->track_count] = resident;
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
    if (!ended || strand->ends_to_hash || strand->until_hash < strand->hash_period / 2) {
        extra_append(&strand->extras,
                     (Extra){EXTRA_HASH, moment, wave_state_hash(wave, strand->code->context.vgpr_count)});
        strand->ends_to_hash -= ended && strand->ends_to_hash;
        strand->until_hash = strand->hash_period;
    }
    if (ended)
        extra_append(&strand->extras, (Extra){EXTRA_END, moment});
}

static inline uint8_t *put_stalls(uint8_t *out, const Strand *strand, const Issue *issue, unsigned *parts) {
#pragma GCC unroll 4
    for (unsigned part = 0; part < STALL_PARTS; part++) {
        if (!issue->stalls[part].cycles)
            continue;
        *parts |= HAS_LINGER << part;
        *out++ = strand->cause_codes[issue->stalls[part].cause];
        out = number_put(out, issue->stalls[part].cycles);
    }
    if (*parts & HAS_AWAITED)
        out = number_put(out, issue->awaited ? issue->awaited - strand->code->ops + 1 : 0);
    return out;
}

static inline void put_streak(Resident *resident, const Issue *issue, unsigned length) {
    const Strand *strand = resident->strand;
    Bytes *track = resident->track;
    ARRAY_RESERVE(track, track->count + MOST_STREAK_BYTES);
    uint8_t *first = track->items + track->count, *out = first + 2;
    unsigned parts = strand->extras.count ? HAS_EXTRAS : 0;
    if (issue->op != resident->next) {
        parts |= HAS_JUMP;
        out = number_put(out, issue->op - strand->code->ops);
    }
    out = put_stalls(out, strand, issue, &parts);
    if (issue->passage) {
        parts |= HAS_RETURN;
        out = number_put(out, issue->passage->returns - issue->cycle);
    }
    if (wave_exec(issue->wave) != resident->exec) {
        parts |= HAS_LANES;
        resident->exec = wave_exec(issue->wave);
        *out++ = __builtin_popcountll(resident->exec);
    }
    first[0] = parts;
    first[1] = length;
    track->count = out - track->items;
    resident->next = issue->op + length;
}

void strand_add(Resident *resident, const Issue *issue) {
    Strand *strand = resident->strand;
    const Wave *wave = issue->wave;
    unsigned length = issue->step->length;
    if (G_UNLIKELY(!resident->track))
        reopen_track(resident, issue);
    if (G_UNLIKELY(--strand->until_hash <= 0 || wave->state == WAVE_ENDED)) {
        if (length > 1)
            length = wave->next - issue->op; /* fewer, if one of them failed */
        add_checks(strand, wave, length);
    }
    put_streak(resident, issue, length);
    strand->order[strand->streak_count++] = resident->track - strand->tracks;
    strand->issue_count += length;
    if (G_UNLIKELY(strand->extras.count)) {
        part_append(resident->track, strand->extras.items, strand->extras.count);
        strand->extra_bytes += strand->extras.count;
        strand->extras.count = 0;
    }
    if (G_UNLIKELY(strand->issue_count > MOST_BLOCK_ISSUES - LONGEST_STREAK || strand->extra_bytes > MOST_EXTRA_BYTES))
        strand_flush(strand);
}
