/* Gathers the issues of one thread of execution into schedule blocks. */
#pragma once

#include "traces/format/blocks.h"
#include "traces/format/codes.h"
#include "traces/format/schedule.h"

typedef struct Strand Strand;

/* What is remembered of a wave while it has a slot. */
typedef struct Resident {
    Strand *strand; /* NULL if the wave is not recorded */
    Bytes *track;   /* NULL until it has one in the strand's present block */
    LaneMask exec;
    uint8_t lanes, track_number;
} Resident;

struct Strand {
    BlockWriter *writer;
    BlockKey key;
    const Op *ops;
    unsigned vgpr_count;
    Bytes extras; /* of the next streak */
    unsigned track_count, streak_count, issue_count;
    size_t extra_bytes;
    int64_t until_hash, hash_period; /* streaks */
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
void strand_add(Resident *resident, const Issue *issue);
