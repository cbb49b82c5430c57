/* Makes schedule blocks of the journal of one thread of execution. */
#pragma once

#include "sim/engine/journal.h"
#include "traces/format/blocks.h"
#include "traces/format/extra.h"

typedef struct Strand Strand;

Strand *strand_create(void);
void strand_destroy(Strand *strand);

/* A strand can be used again once it has been flushed. With no writer it is for waves that are not recorded, and
 * forgets all. `noted_kinds` is as in Journal. */
void strand_begin(Strand *strand, BlockWriter *writer, BlockKey key, const Code *code, unsigned noted_kinds);
void strand_flush(Strand *strand);

/* As in Scribe. */
Bookmark strand_open_track(Strand *strand, const Wave *wave, Pace *pace, unsigned unit, unsigned simd);
void strand_attend(Journal *journal, const Wave *wave);

/* Where the extras of the open stint go, and the `place` of its block. NULL if it is not recorded. */
Bytes *strand_extras(Journal *journal, uint32_t *place);
