/* What executing a schedule cannot tell. */
#pragma once

#include "isa/inst.h"
#include "traces/format/cursor.h"

/* The letters stand in the file. */
typedef enum ExtraKind {
    EXTRA_HASH = 'h', /* `number` is wave_state_hash */
    EXTRA_REGISTER =
        'r', /* the register with the code `number` takes these values; scalars that follow it take the rest */
    EXTRA_MEMORY = 'm',    /* these bytes are at the address `number` */
    EXTRA_GDS = 'g',       /* likewise */
    EXTRA_LDS = 'l',       /* likewise */
    EXTRA_REPEAT = 'x',    /* operation `number` is executed again, as it reads its registers late */
    EXTRA_TOO_EARLY = 't', /* the instruction comes too early after operation `number`, and --stale acts on that */
    EXTRA_LANDING = 'a',   /* the result of operation `number`, which was overtaken, arrives */
} ExtraKind;

typedef struct Extra {
    uint64_t kind;   /* ExtraKind */
    uint64_t moment; /* 2 * N before the block's instruction N, and one more after it; they do not fall */
    uint64_t number, size;
    const uint8_t *bytes;
} Extra;

static inline bool reaches_gds(const Inst *inst) {
    return inst->flags & INST_GDS || inst_info(inst)->flags & OPF_GWS;
}

ALWAYS_INLINE void extra_append(Bytes *to, Extra extra) {
    ARRAY_RESERVE(to, to->count + 4 * (size_t)MOST_NUMBER_BYTES + extra.size);
    uint8_t *out = number_put(to->items + to->count, extra.kind);
    out = number_put(out, extra.moment);
    out = number_put(out, extra.number);
    out = number_put(out, extra.size);
    to->count = out + extra.size - to->items;
    if (extra.size)
        memcpy(out, extra.bytes, extra.size);
}

/* False at the end, or if the cursor has failed. */
bool extra_read(Cursor *cursor, Extra *extra);

/* Reads the next one only if it comes before `moment`. */
bool extra_read_before(Cursor *cursor, uint64_t moment, Extra *extra);

/* Moves past the extras of the instruction that begins at `moment`, and returns those alone. */
Cursor extras_take(Cursor *cursor, uint64_t moment);
