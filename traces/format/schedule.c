#include "traces/format/schedule.h"

#include <string.h>

#include "base/bits.h"
#include "traces/format/codes.h"

enum { MOST_NUMBER_BYTES = 10 };
#define LAST_CYCLE (UINT64_C(1) << 62)

void number_append(Bytes *to, uint64_t number) {
    ARRAY_RESERVE(to, to->count + MOST_NUMBER_BYTES);
    to->count = number_put(to->items + to->count, number) - to->items;
}

#define HEAD_FIELDS(head)                                                                                              \
    { &(head)->group, &(head)->index, &(head)->unit, &(head)->simd, &(head)->cycle, &(head)->op, &(head)->lanes }

void track_head_append(Bytes *to, const TrackHead *head) {
    const uint64_t *fields[] = HEAD_FIELDS(head);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        number_append(to, *fields[i]);
}

void extra_append(Bytes *to, Extra extra) {
    number_append(to, extra.kind);
    number_append(to, extra.moment);
    number_append(to, extra.number);
    number_append(to, extra.size);
    ARRAY_APPEND(to, extra.bytes, extra.size);
}

static inline uint8_t byte_read(Cursor *cursor) {
    if (G_LIKELY(cursor->next < cursor->end))
        return *cursor->next++;
    cursor->failed = true;
    return 0;
}

static inline uint64_t number_read(Cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = byte_read(cursor);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (G_LIKELY(byte < 0x80))
            break;
    }
    return number;
}

/* A size, and then that many bytes. */
static inline Cursor part_read(Cursor *cursor) {
    const uint64_t size = number_read(cursor);
    const uint8_t *first = cursor->next;
    cursor->failed |= size > (size_t)(cursor->end - first);
    cursor->next += cursor->failed ? 0 : size;
    return (Cursor){first, cursor->next};
}

bool extra_read(Cursor *cursor, Extra *extra) {
    if (cursor->next == cursor->end)
        return false;
    extra->kind = number_read(cursor);
    extra->moment = number_read(cursor);
    extra->number = number_read(cursor);
    const Cursor bytes = part_read(cursor);
    extra->bytes = bytes.next;
    extra->size = bytes.end - bytes.next;
    return !cursor->failed;
}

static bool head_read(Cursor *cursor, TrackHead *head) {
    uint64_t *fields[] = HEAD_FIELDS(head);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = number_read(cursor);
    return head->index < MAX_GROUP_WAVES && head->unit <= UINT16_MAX && head->simd < SIMD_COUNT &&
           head->cycle < LAST_CYCLE && head->lanes <= WAVE_LANES;
}

/* `stalls` has the cycles of the head's, and gets the tail's. */
static void tail_read(Cursor *cursor, const uint8_t *block, Streak *streak, uint64_t *stalls) {
    const unsigned parts = byte_read(cursor);
    if (streak->length == 0)
        streak->length = byte_read(cursor);
    if (parts & HAS_OP)
        streak->op = number_read(cursor);
    FOR_EACH_BIT (part, parts / HAS_LINGER % (1 << STALL_PARTS)) {
        streak->stall_causes[part] = value_of_code(&cause_codes, byte_read(cursor));
        const uint64_t cycles = number_read(cursor);
        *stalls += MIN(cycles, LAST_CYCLE / STALL_PARTS) - streak->stall_cycles[part];
        streak->stall_cycles[part] = MIN(cycles, UINT32_MAX);
    }
    if (parts & HAS_AWAITED)
        streak->awaited = number_read(cursor) - 1;
    if (parts & HAS_RETURN)
        streak->latency = number_read(cursor);
    if (parts & HAS_LANES)
        streak->lanes_after = byte_read(cursor);
    if (parts & HAS_EXTRAS) {
        const Cursor extras = part_read(cursor);
        streak->extras_offset = extras.next - block;
        streak->extras_size = extras.end - extras.next;
    }
}

static inline uint32_t word_read(Cursor *cursor, size_t size) {
    uint32_t word = 0;
    cursor->failed |= (size_t)(cursor->end - cursor->next) < size;
    if (G_LIKELY(!cursor->failed)) {
        memcpy(&word, cursor->next, size);
        cursor->next += size;
    }
    return word;
}

static inline bool streak_read(Cursor *cursor, TrackHead *track, const TraceJob *job, const uint8_t *block,
                               Streak *streak) {
    const uint32_t head = word_read(cursor, sizeof head);
    const uint32_t linger = head >> HEAD_LINGER_SHIFT & low_bits(HEAD_LINGER_BITS), unit = head >> HEAD_UNIT_SHIFT;
    *streak = (Streak){
        .op = head & HEAD_JUMPS ? word_read(cursor, JUMP_BITS / 8) : track->op,
        .awaited = TRACE_NONE,
        .stall_cycles = {[STALL_LINGER] = linger, [STALL_UNIT] = unit},
        .stall_causes = {[STALL_LINGER] =
                             value_of_code(&cause_codes, head >> HEAD_LINGER_CAUSE_SHIFT & low_bits(HEAD_CAUSE_BITS)),
                         [STALL_UNIT] =
                             value_of_code(&cause_codes, head >> HEAD_UNIT_CAUSE_SHIFT & low_bits(HEAD_CAUSE_BITS))},
        .length = head & low_bits(HEAD_LENGTH_BITS),
        .lanes_before = track->lanes,
        .lanes_after = track->lanes,
    };
    uint64_t stalls = linger + unit;
    if (head & HEAD_HAS_TAIL)
        tail_read(cursor, block, streak, &stalls);
    track->op = (uint64_t)streak->op + streak->length;
    if (streak->length == 0 || track->op > job->op_count)
        return false;
    const TraceOp *first = &job->ops[streak->op], *last = first + streak->length - 1;
    streak->cycle = track->cycle + stalls;
    track->cycle = streak->cycle + (last->cycles_before - first->cycles_before) + last->cycles;
    track->lanes = streak->lanes_after;
    return !cursor->failed && track->cycle < LAST_CYCLE && track->lanes <= WAVE_LANES &&
           (streak->awaited < job->op_count || streak->awaited == TRACE_NONE);
}

bool schedule_decode(Schedule *schedule, const TraceJob *job) {
    if (schedule->bytes.count == 0)
        return false;
    const uint8_t *block = schedule->bytes.items;
    Cursor cursor = {block, block + schedule->bytes.count}, tracks[MOST_TRACKS];
    schedule->track_count = byte_read(&cursor);
    for (unsigned i = 0; i < schedule->track_count; i++) {
        if (!head_read(&cursor, &schedule->before[i]))
            return false;
        schedule->after[i] = schedule->before[i];
    }
    for (unsigned i = 0; i < schedule->track_count; i++)
        tracks[i] = part_read(&cursor);
    const Cursor order = part_read(&cursor);
    const size_t count = order.end - order.next;
    if (cursor.failed || count > MOST_BLOCK_ISSUES)
        return false;

    ARRAY_RESERVE(&schedule->streaks, count);
    schedule->streaks.count = count;
    size_t issues = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t track = order.next[i];
        Streak *streak = &schedule->streaks.items[i];
        if (track >= schedule->track_count || !streak_read(&tracks[track], &schedule->after[track], job, block, streak))
            return false;
        streak->track = track;
        issues += streak->length;
    }
    return issues <= MOST_BLOCK_ISSUES;
}

void schedule_clear(Schedule *schedule) {
    ARRAY_FREE(&schedule->bytes);
    ARRAY_FREE(&schedule->streaks);
}
