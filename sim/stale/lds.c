/* Writes to LDS that have not landed: for the wave itself, a load to LDS that it has not waited for; for the others,
 * whatever was in flight at the last barrier. */
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/memory/storage.h"
#include "sim/stale/state.h"

enum { MOST_LDS_WRITES = 2048 }; /* more than the counters of a workgroup hold */

typedef uint8_t LaneBytes[WAVE_LANES][MAX_LANE_BYTES];

struct LdsWrite {
    const Wave *wave;
    Queue queue;
    Touch touch;
    uint64_t number;
    bool is_late;    /* at the last barrier */
    bool is_moving;  /* its instruction is running */
    LaneMask undone; /* the lanes that have `before` again, for the running instruction */
    bool is_overtaken;
    LaneBytes before, after;
};

static Stale *keeper_of(const Wave *wave) {
    return wave->group->waves[0]->stale;
}

static uint32_t address_of(const LdsWrite *write, int lane) {
    return write->touch.place.origin + write->touch.place.pattern->offsets.u32[lane];
}

static uint8_t *bytes_of(const LdsWrite *write, int lane) {
    return write->wave->group->memory.lds + address_of(write, lane);
}

static void fetch(LdsWrite *write, LaneBytes bytes, LaneMask lanes) {
    FOR_EACH_ACTIVE_LANE (lane, lanes)
        memcpy(bytes[lane], bytes_of(write, lane), write->touch.place.pattern->size);
}

static void put(Wave *wave, LdsWrite *write, LaneMask lanes, bool after) {
    const unsigned size = write->touch.place.pattern->size;
    FOR_EACH_ACTIVE_LANE (lane, lanes) {
        const uint8_t *bytes = after ? write->after[lane] : write->before[lane];
        memcpy(bytes_of(write, lane), bytes, size);
        stale_record(wave->stale, SUBSTITUTE_LDS, after, address_of(write, lane), bytes, size);
    }
}

static bool is_proved(const LdsWrite *write) {
    return write->touch.ticket <= write->wave->ledger.proved[write->queue];
}

static void release(LdsWrite *write) {
    pattern_release(&write->wave->group->memory.storage->patterns, write->touch.place.pattern);
    g_free(write);
}

static void drop_where(Stale *keeper, bool (*is_over)(const LdsWrite *)) {
    size_t kept = 0;
    for (size_t i = 0; i < keeper->lds_writes.count; i++) {
        if (is_over(keeper->lds_writes.items[i]))
            release(keeper->lds_writes.items[i]);
        else
            keeper->lds_writes.items[kept++] = keeper->lds_writes.items[i];
    }
    keeper->lds_writes.count = kept;
}

static bool is_harmless(const LdsWrite *write) {
    return !write->is_late && !write->undone && is_proved(write);
}

/* s_endpgm waits for everything. */
static bool is_over_at_barrier(const LdsWrite *write) {
    return is_proved(write) || write->wave->state == WAVE_ENDED;
}

static void remember(Wave *wave, Queue queue, const Touch *touch) {
    Stale *keeper = keeper_of(wave);
    drop_where(keeper, is_harmless);
    if (keeper->lds_writes.count == MOST_LDS_WRITES) {
        keeper->has_lost_lds = true;
        return;
    }
    LdsWrite *write = *ARRAY_PUSH(&keeper->lds_writes) = g_new(LdsWrite, 1);
    memset(write, 0, offsetof(LdsWrite, before));
    write->wave = wave;
    write->queue = queue;
    write->touch = *touch;
    write->number = wave->stale->count;
    write->is_moving = wave->stale->touches_lds_writes = true;
    touch->place.pattern->users++;
    fetch(write, write->before, touch->place.pattern->lanes);
}

static bool comes_too_early(const Wave *wave, Queue queue, const Touch *touch, const LdsWrite *write) {
    if (write->wave == wave)
        return write->queue == QUEUE_VMEM && queue != QUEUE_VMEM && !is_proved(write);
    return write->is_late && !(write->touch.motion == MOTION_ATOMIC && touch->motion == MOTION_ATOMIC);
}

/* It cannot once another write has followed it. And an atomic that landed on top would have another result. */
static bool can_undo(const LdsWrite *write, LaneMask lanes, const Touch *touch) {
    FOR_EACH_ACTIVE_LANE (lane, lanes)
        if (memcmp(write->after[lane], bytes_of(write, lane), write->touch.place.pattern->size) != 0)
            return false;
    return write->touch.motion != MOTION_ATOMIC || touch->motion == MOTION_LOAD;
}

static void record_cause(Wave *wave, StaleEffect effect, const LdsWrite *write, LaneMask lanes) {
    stale_record_cause(wave->stale, effect, write->wave, write->touch.inst, write->number, STALE_NO_REGISTER, lanes);
}

static void undo(Wave *wave, LdsWrite *write, const Touch *touch) {
    uint32_t address;
    const LaneMask met = placements_overlap(write->touch.place, touch->place, &address), lanes = met & ~write->undone;
    if (!met)
        return;
    if (!can_undo(write, lanes, touch)) {
        stale_admit_failure(wave, touch->inst);
        return;
    }
    record_cause(wave, touch->motion == MOTION_STORE ? STALE_OVERTAKES : STALE_MISSES, write,
                 placements_overlap(touch->place, write->touch.place, &address));
    put(wave, write, lanes, false);
    write->undone |= lanes;
    write->is_overtaken = touch->motion != MOTION_LOAD;
    wave->stale->touches_lds_writes = true;
}

/* The newest write is undone first, so the oldest contents are what is left. */
void stale_note_lds(Wave *wave, Queue queue, const Touch *touch) {
    if (!wave->stale->op)
        return;
    const Stale *keeper = keeper_of(wave);
    if (touch->motion != MOTION_LOAD && (queue == QUEUE_VMEM || wave->group->wave_count > 1))
        remember(wave, queue, touch);
    if (!keeper->has_late_lds && !wave->memory.storage->history.touches[QUEUE_VMEM].count)
        return;
    for (size_t i = keeper->lds_writes.count; i-- > 0;) {
        LdsWrite *write = keeper->lds_writes.items[i];
        if (comes_too_early(wave, queue, touch, write) && placements_near(write->touch.place, touch->place))
            undo(wave, write, touch);
    }
}

/* Until a write that was overtaken lands, those who come too early for it see what overtook it. */
void stale_finish_lds(Wave *wave) {
    const Stale *keeper = keeper_of(wave);
    for (size_t i = 0; i < keeper->lds_writes.count; i++) {
        LdsWrite *write = keeper->lds_writes.items[i];
        if (write->is_overtaken) {
            fetch(write, write->before, write->undone);
            record_cause(wave, STALE_LANDS, write, ALL_LANES);
        }
        put(wave, write, write->undone, true);
        if (write->is_moving)
            fetch(write, write->after, write->touch.place.pattern->lanes);
        write->undone = 0;
        write->is_moving = write->is_overtaken = false;
    }
    wave->stale->touches_lds_writes = false;
}

/* A write that is late at a barrier has been acted on by now. A late read's wave has gone on with what it got. */
void stale_note_race(Wave *consumer_wave, const Touch *producer, const Touch *consumer) {
    if (!producer->late_at || producer->motion == MOTION_LOAD || keeper_of(consumer_wave)->has_lost_lds)
        observe_approximation(consumer_wave, consumer->inst,
                              "it races with another wave, but --stale has no worst case for it, so the two act in the "
                              "order in which they were simulated");
}

void stale_pass_barrier(Workgroup *group) {
    Stale *keeper = keeper_of(group->waves[0]);
    drop_where(keeper, is_over_at_barrier);
    keeper->has_late_lds = keeper->lds_writes.count;
    for (size_t i = 0; i < keeper->lds_writes.count; i++)
        keeper->lds_writes.items[i]->is_late = true;
}

void stale_forget_lds(Wave *wave) {
    Stale *stale = wave->stale;
    while (stale->lds_writes.count)
        release(stale->lds_writes.items[--stale->lds_writes.count]);
    stale->has_late_lds = stale->has_lost_lds = false;
}
