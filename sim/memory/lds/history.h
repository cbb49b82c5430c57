/* What a wave has done to LDS that is not yet known to be over: all since the last barrier, and whatever no wait had
 * covered by then. */
#pragma once

#include "sim/memory/lds/pattern.h"

typedef struct Touch {
    const Inst *inst;
    Placement place;
    uint64_t ticket; /* its number in its Queue */
    uint64_t cycle;
    const Inst *late_at; /* the barrier that it was still in flight at, or NULL */
    Motion motion;
} Touch;

#define LDS_QUEUES (QUEUE_LDS + 1) /* those of loads to LDS, FLAT and DS come first */

typedef ARRAY(Touch) TouchList;

/* All zero is an empty history. */
typedef struct History {
    TouchList touches[LDS_QUEUES]; /* oldest first */
    size_t room;                   /* how many more are added before repeats are dropped */
    unsigned motions;              /* a bit for each Motion among them */
    const Inst *barrier;           /* the last that the wave came to */
} History;

#define FOR_EACH_TOUCH(touch, history)                                                                                 \
    for (const TouchList *touch##_list = (history)->touches; touch##_list < (history)->touches + LDS_QUEUES;           \
         touch##_list++)                                                                                               \
        for (const Touch *touch = touch##_list->items; touch != list_end(touch##_list); touch++)

static inline const Touch *list_end(const TouchList *list) {
    return list->count ? list->items + list->count : list->items;
}

void history_make_room(Wave *wave);

/* Reports a touch that must wait for one of the wave's own, which it can only where one of them is a load to LDS.
 * With --stale it must see every touch. */
void history_check_order(Wave *wave, Queue queue, const Touch *touch);

/* Adds an access of the running instruction to the wave's history. */
ALWAYS_INLINE void history_add(Wave *wave, History *history, const Payload *payload, Placement place) {
    const Queue queue = payload->transfer->queue;
    place.pattern->users++;
    if (UNLIKELY(history->room-- == 0))
        history_make_room(wave);
    Touch *touch = ARRAY_PUSH(&history->touches[queue]);
    *touch = (Touch){payload->transfer->inst, place, wave->ledger.issued[queue], wave->cycle, NULL, payload->motion};
    history->motions |= 1u << payload->motion;
    if (UNLIKELY(history->touches[QUEUE_VMEM].count | (uintptr_t)wave->stale))
        history_check_order(wave, queue, touch);
}

void history_pass_barrier(Wave *wave);
void history_forget(Wave *wave);
void history_clear(Wave *wave);
