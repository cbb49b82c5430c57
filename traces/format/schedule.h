/* A schedule block: what up to 255 waves issued in one stretch of the run. It can be read without any other.
 *
 * Each wave has a track of its own, since a wave repeats itself and so compresses well. One byte for each streak names
 * the track that it is in, which gives their order. */
#pragma once

#include "traces/trace.h"

enum { MOST_TRACKS = 255, MOST_BLOCK_ISSUES = 1 << 15, MOST_STREAK_BYTES = 128 };

typedef ARRAY(uint8_t) Bytes;

/* Where a wave stands at the start of the block, or, while it is written or read, after its latest streak. */
typedef struct TrackHead {
    uint64_t group, index, unit, simd;
    uint64_t cycle; /* its last instruction ended, or it started */
    uint64_t op;    /* the one after its last */
    uint64_t lanes;
} TrackHead;

/* Every streak starts with a word of these fields, and most need no more, so that writing one is quick. */
enum {
    HEAD_LENGTH_BITS = 6, /* 0 if the length is in the tail, in a byte after its first */
    HEAD_JUMPS = 1 << 6,  /* its operation follows, in 16 bits; or else it is the one after the wave's last */
    HEAD_HAS_TAIL = 1 << 7,
    HEAD_LINGER_CAUSE_SHIFT = 8,
    HEAD_LINGER_SHIFT = 12,
    HEAD_LINGER_BITS = 6,
    HEAD_UNIT_CAUSE_SHIFT = 18,
    HEAD_UNIT_SHIFT = 22,
    HEAD_UNIT_BITS = 10,
    HEAD_CAUSE_BITS = 4,
    JUMP_BITS = 16,
};

/* A tail's first byte says which parts it has, in this order. They stand in for what was too large for the head. */
enum {
    HAS_OP = 1 << 0,
    HAS_LINGER = 1 << 1,
    HAS_DEPENDENCY = 1 << 2,
    HAS_CONFLICT = 1 << 3,
    HAS_UNIT_STALL = 1 << 4,
    HAS_RETURN = 1 << 5,
    HAS_LANES = 1 << 6,
    HAS_EXTRAS = 1 << 7,
    HAS_AWAITED = HAS_DEPENDENCY | HAS_CONFLICT,
};

_Static_assert(STALL_LINGER == 0 && STALL_DEPENDENCY == 1 && STALL_CONFLICT == 2 && STALL_UNIT == 3 && STALL_PARTS == 4,
               "a stall's bit is HAS_LINGER shifted by its part");

/* What executing the schedule cannot tell. The letters stand in the file. */
typedef enum ExtraKind {
    EXTRA_END = 'e',       /* the wave ends */
    EXTRA_HASH = 'h',      /* `number` is wave_state_hash */
    EXTRA_REGISTER = 'r',  /* the register with the code `number` takes these values */
    EXTRA_MEMORY = 'm',    /* these bytes are at the address `number` */
    EXTRA_GDS = 'g',       /* likewise */
    EXTRA_LDS = 'l',       /* likewise */
    EXTRA_REPEAT = 'x',    /* operation `number` is executed again, as it reads its registers late */
    EXTRA_TOO_EARLY = 't', /* the instruction comes too early after operation `number`, and --stale acts on that */
} ExtraKind;

typedef struct Extra {
    uint64_t kind;   /* ExtraKind */
    uint64_t moment; /* 2 * N before the streak's instruction N, and one more after it; they do not fall */
    uint64_t number, size;
    const uint8_t *bytes;
} Extra;

static inline bool reaches_gds(const Inst *inst) {
    return inst->flags & INST_GDS || inst_info(inst)->flags & OPF_GWS;
}

/* Seven bits a byte, low bits first. */
static inline uint8_t *number_put(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = number | 0x80;
    *out++ = number;
    return out;
}

void number_append(Bytes *to, uint64_t number);
void track_head_append(Bytes *to, const TrackHead *head);
void extra_append(Bytes *to, Extra extra);

/* Bytes still to be read. Reading past them gives zeros, and sets `failed`. */
typedef struct Cursor {
    const uint8_t *next, *end;
    bool failed;
} Cursor;

/* False at the end, or if the cursor has failed. */
bool extra_read(Cursor *cursor, Extra *extra);

/* Instructions that a wave issued back to back. */
typedef struct Streak {
    uint64_t cycle;
    uint32_t latency; /* from `cycle` to the return; 0 if it has none */
    uint32_t op, awaited;
    uint32_t stall_cycles[STALL_PARTS];
    uint8_t stall_causes[STALL_PARTS];
    uint8_t track, length, lanes_before, lanes_after;
    uint32_t extras_offset, extras_size; /* in the block */
} Streak;

typedef struct Schedule {
    Bytes bytes; /* the caller unpacks a block into these */
    unsigned track_count;
    TrackHead before[MOST_TRACKS], after[MOST_TRACKS];
    ARRAY(Streak) streaks; /* in the order of execution */
} Schedule;

/* False if the bytes are no schedule of this job. */
bool schedule_decode(Schedule *schedule, const TraceJob *job);
void schedule_clear(Schedule *schedule);

static inline Cursor streak_extras(const Schedule *schedule, const Streak *streak) {
    const uint8_t *first = schedule->bytes.items + streak->extras_offset;
    return (Cursor){first, first + streak->extras_size};
}
