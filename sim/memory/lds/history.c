#include "sim/memory/lds/history.h"

#include <inttypes.h>
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/storage.h"
#include "sim/stale/stale.h"

enum { LEAST_ROOM = 256 };

static PatternCache *patterns_of(const Wave *wave) {
    return &wave->group->memory.storage->patterns;
}

/* Loads to LDS and the other accesses travel by different ways, and each may overtake the other. */
static void report_overtaking(Wave *wave, const Touch *pending, Queue queue, const Touch *touch) {
    uint32_t address;
    const LaneMask lanes = placements_overlap(touch->place, pending->place, &address);
    const bool after_load = queue == QUEUE_VMEM;
    const char *rule = after_load ? "lds-dma" : "lds-dma-war";
    if (lanes && wave->stale && !after_load)
        stale_note_late_read(wave, pending->inst);
    Finding *finding = lanes ? observe_finding(wave, KIND_WAITCNT, rule, pending->inst, touch->inst) : NULL;
    if (!finding)
        return;
    const Target *target = &wave->group->dispatch->program->target;
    const uint64_t later = queue == QUEUE_FLAT ? 0 : wave->ledger.issued[queue] - pending->ticket;
    finding->message =
        g_strdup_printf("%s %s LDS bytes that %s may not have %s yet", inst_name(wave, touch->inst),
                        motion_verb(touch->motion), inst_name(wave, pending->inst), after_load ? "written" : "read");
    finding->fix = g_strdup_printf("s_waitcnt %s(%" PRIu64 ")", after_load ? "vmcnt" : "lgkmcnt",
                                   MIN(later, counter_limit(target, after_load ? COUNTER_VM : COUNTER_LGKM) - 1));
    finding_locate(finding, lanes, address);
}

static void check_pending(Wave *wave, Queue queue, Motion motion, const Touch *touch) {
    const TouchList *list = &wave->memory.storage->history.touches[queue];
    for (size_t i = list->count; i-- && list->items[i].ticket > wave->ledger.proved[queue];)
        if (list->items[i].motion == motion && placements_near(list->items[i].place, touch->place))
            report_overtaking(wave, &list->items[i], queue, touch);
}

/* Drops the touches that have no instruction left. */
static void close_gaps(TouchList *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].inst)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static void drop(Wave *wave, Touch *touch) {
    pattern_release(patterns_of(wave), touch->place.pattern);
    touch->inst = NULL;
}

/* Sets the bits of the placement's bytes, and says whether any was clear. */
static bool paint_bytes(uint64_t *bytes, Placement place) {
    bool fresh = false;
    FOR_EACH_ACTIVE_LANE (lane, place.pattern->lanes) {
        const uint32_t start = place.origin + place.pattern->offsets.u32[lane];
        const uint32_t bits = ((1u << place.pattern->size) - 1) << start % 8;
        uint32_t old;
        memcpy(&old, (uint8_t *)bytes + start / 8, sizeof old);
        if (bits & ~old) {
            fresh = true;
            memcpy((uint8_t *)bytes + start / 8, &(uint32_t){old | bits}, sizeof old);
        }
    }
    return fresh;
}

/* A touch adds nothing to a verdict if later ones of the same instruction have all its bytes. Dropping those bounds the
 * history of a loop that has no barrier. */
static void drop_repeats(Wave *wave, TouchList *list) {
    g_autoptr(GHashTable) painted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = list->count; i--;) {
        Touch *touch = &list->items[i];
        /* A key for each way in which an instruction's touches can be judged differently. */
        void *site = (char *)touch->inst + touch->motion + MOTION_COUNT * !touch->late_at;
        uint64_t *bytes = g_hash_table_lookup(painted, site);
        if (!bytes)
            g_hash_table_insert(painted, site, bytes = g_new0(uint64_t, 4 * wave->group->memory.storage->map_words));
        if (!paint_bytes(bytes, touch->place))
            drop(wave, touch);
    }
    close_gaps(list);
}

/* Drops what the wave's waits have covered, and returns how many touches are left. */
ALWAYS_INLINE size_t drop_proved(Wave *wave, Queue queue, uint64_t proved) {
    TouchList *list = &wave->memory.storage->history.touches[queue];
    PatternCache *patterns = patterns_of(wave);
    const TouchList old = *list;
    size_t count = 0;
    for (; count < old.count && old.items[count].ticket <= proved; count++)
        pattern_release(patterns, old.items[count].place.pattern);
    list->count -= count;
    if (list->count)
        memmove(list->items, list->items + count, list->count * sizeof *list->items);
    return list->count;
}

void history_make_room(Wave *wave) {
    History *history = &wave->memory.storage->history;
    history->room = LEAST_ROOM;
    for (Queue queue = 0; queue < LDS_QUEUES; queue++) {
        if (wave->group->wave_count == 1) /* nobody can race with it */
            drop_proved(wave, queue, wave->ledger.proved[queue]);
        if (history->touches[queue].count > LEAST_ROOM / 4)
            drop_repeats(wave, &history->touches[queue]);
        history->room += history->touches[queue].count;
    }
}

void history_check_order(Wave *wave, Queue queue, const Touch *touch) {
    if (wave->stale)
        stale_note_lds(wave, queue, touch);
    if (queue != QUEUE_VMEM) {
        check_pending(wave, QUEUE_VMEM, MOTION_STORE, touch);
    } else if (touch->motion == MOTION_STORE) {
        check_pending(wave, QUEUE_LDS, MOTION_LOAD, touch);
        check_pending(wave, QUEUE_FLAT, MOTION_LOAD, touch);
    }
}

void history_pass_barrier(Wave *wave) {
    History *history = &wave->memory.storage->history;
    if (wave->state == WAVE_ENDED) { /* s_endpgm waits for everything */
        history_forget(wave);
        return;
    }
    history->motions = 0;
    history->room = LEAST_ROOM;
    for (Queue queue = 0; queue < LDS_QUEUES; queue++) {
        TouchList *list = &history->touches[queue];
        if (drop_proved(wave, queue, wave->ledger.proved[queue]) > LEAST_ROOM)
            drop_repeats(wave, list);
        for (size_t i = 0; i < list->count; i++) {
            list->items[i].late_at = history->barrier;
            history->motions |= 1u << list->items[i].motion;
        }
    }
}

void history_forget(Wave *wave) {
    History *history = &wave->memory.storage->history;
    for (Queue queue = 0; history->motions && queue < LDS_QUEUES; queue++)
        drop_proved(wave, queue, UINT64_MAX);
    history->motions = 0;
    history->room = LEAST_ROOM;
}

void history_clear(Wave *wave) {
    history_forget(wave);
    for (Queue queue = 0; queue < LDS_QUEUES; queue++)
        ARRAY_FREE(&wave->memory.storage->history.touches[queue]);
}
