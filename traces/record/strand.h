/* Gathers the issues of one thread of execution into schedule blocks. */
#pragma once

#include <string.h>

#include "base/bits.h"
#include "base/inline.h"
#include "traces/format/blocks.h"
#include "traces/format/codes.h"
#include "traces/format/schedule.h"

typedef struct Strand Strand;

/* What is remembered of a wave while it has a slot. */
typedef struct Resident {
    Strand *strand; /* NULL if the wave is not recorded */
    Bytes *track;   /* NULL until it has one in the strand's present block */
    LaneMask exec;
    const Op *next;
    uint8_t track_number;
} Resident;

struct Strand {
    BlockWriter *writer;
    BlockKey key;
    const Op *ops;
    unsigned vgpr_count;
    Bytes extras; /* of the next streak */
    unsigned track_count, streak_count, issue_count;
    size_t extra_bytes;
    int64_t next_hash, next_stop; /* values of issue_count: for a hash; for that or the end of the block */
    int64_t hash_period;
    unsigned ends_to_hash;
    uint8_t cause_codes[CAUSE_COUNT];
    Bytes block; /* so far, the heads of the tracks */
    Bytes tracks[MOST_TRACKS];
    Resident *owners[MOST_TRACKS];
    uint8_t order[MOST_BLOCK_ISSUES];
};

Strand *strand_create(BlockWriter *writer);
void strand_destroy(Strand *strand);

/* A strand can be used again once it has been flushed. */
void strand_begin(Strand *strand, BlockKey key, const Code *code);
void strand_flush(Strand *strand);

void strand_start_wave(Strand *strand, Resident *resident, const Wave *wave, unsigned unit, unsigned simd,
                       uint64_t cycle);

/* Takes any issue, and the strand's extras. */
void strand_add(Resident *resident, const Issue *issue);

/* What follows is the same for an issue with no extras, inline because it is most of the cost of recording. */

void strand_add_with_tail(Resident *resident, const Issue *issue);

static inline void strand_put_head(Resident *resident, const Issue *issue, unsigned length, uint32_t low_byte) {
    Strand *strand = resident->strand;
    Bytes *track = resident->track;
    const Stall linger = issue->stalls[STALL_LINGER], unit = issue->stalls[STALL_UNIT];
    const bool jumps = issue->op != resident->next;
    const uint16_t op = issue->op - strand->ops;
    const uint32_t head = low_byte | jumps * HEAD_JUMPS | strand->cause_codes[linger.cause] << HEAD_LINGER_CAUSE_SHIFT |
                          (linger.cycles & low_bits(HEAD_LINGER_BITS)) << HEAD_LINGER_SHIFT |
                          strand->cause_codes[unit.cause] << HEAD_UNIT_CAUSE_SHIFT |
                          (uint32_t)unit.cycles << HEAD_UNIT_SHIFT;
    uint8_t *out = track->items + track->count;
    track->count += sizeof head + jumps * sizeof op;
    resident->next = issue->op + length;
    strand->issue_count += length;
    strand->order[strand->streak_count++] = resident->track_number;
    memcpy(out, &head, sizeof head);
    memcpy(out + sizeof head, &op, sizeof op);
}

ALWAYS_INLINE void strand_add_quickly(Resident *resident, const Issue *issue) {
    const Strand *strand = resident->strand;
    const Bytes *track = resident->track;
    const Stall *stalls = issue->stalls;
    if (G_UNLIKELY(!track || track->capacity - track->count < MOST_STREAK_BYTES ||
                   strand->issue_count >= strand->next_stop || issue->wave->state == WAVE_ENDED))
        strand_add(resident, issue);
    else if (issue->passage || issue->awaited || wave_exec(issue->wave) != resident->exec ||
             (stalls[STALL_LINGER].cycles >> HEAD_LINGER_BITS | stalls[STALL_UNIT].cycles >> HEAD_UNIT_BITS |
              issue->length >> HEAD_LENGTH_BITS | stalls[STALL_DEPENDENCY].cycles |
              (issue->op - strand->ops) >> JUMP_BITS))
        strand_add_with_tail(resident, issue);
    else
        strand_put_head(resident, issue, issue->length, issue->length);
}
