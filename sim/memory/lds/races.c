#include "sim/memory/lds/races.h"

#include <string.h>

#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/storage.h"
#include "sim/stale/stale.h"

/* For each motion, a bit for each that it may not meet. */
static const unsigned conflicts[MOTION_COUNT] = {
    [MOTION_LOAD] = 1 << MOTION_STORE | 1 << MOTION_ATOMIC,
    [MOTION_STORE] = 1 << MOTION_LOAD | 1 << MOTION_STORE | 1 << MOTION_ATOMIC,
    [MOTION_ATOMIC] = 1 << MOTION_LOAD | 1 << MOTION_STORE,
};

typedef struct Party {
    Wave *wave;
    const Touch *touch;
    const TouchList *list; /* which holds it */
} Party;

static const History *history_of(const Wave *wave) {
    return &wave->memory.storage->history;
}

/* The consumer is the one after the barrier, else the one further down the program. */
static bool is_producer(const Touch *touch, const Touch *other) {
    return touch->late_at || (!other->late_at && touch->inst->address <= other->inst->address);
}

static void describe_late(Finding *finding, Party producer) {
    const Inst *inst = producer.touch->inst;
    const bool on_vmcnt = inst->flags & INST_LDS;
    Place *barrier = ARRAY_PUSH(&finding->path);
    *barrier = place_of(producer.wave->group->dispatch->program, producer.touch->late_at);
    barrier->note = g_strdup("does not wait for memory");
    finding->advice = g_strdup_printf("wait for %s with s_waitcnt %s before the barrier",
                                      inst_name(producer.wave, inst), on_vmcnt ? "vmcnt" : "lgkmcnt");
}

static void report_race(Party producer, Party consumer) {
    uint32_t address;
    const LaneMask lanes = placements_overlap(consumer.touch->place, producer.touch->place, &address);
    const bool late = producer.touch->late_at;
    if (lanes && consumer.wave->stale)
        stale_note_race(consumer.wave, producer.touch, consumer.touch);
    Finding *finding = lanes ? observe_finding(consumer.wave, KIND_LDS_RACE, late ? "lds-barrier" : "lds-race",
                                               producer.touch->inst, consumer.touch->inst)
                             : NULL;
    if (!finding)
        return;
    finding->message = g_strdup_printf(
        "%s %s LDS bytes that another wave's %s %s, with no %s", inst_name(consumer.wave, consumer.touch->inst),
        motion_verb(consumer.touch->motion), inst_name(producer.wave, producer.touch->inst),
        motion_verb(producer.touch->motion), late ? "wait before the barrier between them" : "barrier between them");
    finding->producer.note = g_strdup_printf("wave %u %s", producer.wave->index, motion_verb(producer.touch->motion));
    finding->consumer.note = g_strdup_printf("wave %u %s", consumer.wave->index, motion_verb(consumer.touch->motion));
    if (late)
        describe_late(finding, producer);
    else
        finding->advice = g_strdup("put s_waitcnt and s_barrier between the two accesses");
    finding_locate(finding, lanes, address);
    finding->first.cycle = consumer.touch->cycle;
    finding->first.has_other_wave = true;
    finding->first.other_wave = producer.wave->index;
}

/* An atomic that LDS lacks is compiled to a plain read and a compare-and-swap loop. The read is only the loop's first
 * guess, so it is part of the atomic if the wave goes on to swap in each of its lanes. */
static bool acts_atomically(Party party) {
    if (party.touch->motion != MOTION_LOAD)
        return party.touch->motion == MOTION_ATOMIC;
    LaneMask unswapped = party.touch->place.pattern->lanes;
    const Touch *end = list_end(party.list);
    uint32_t address;
    for (const Touch *later = party.touch + 1; unswapped && later != end; later++)
        if (later->motion == MOTION_ATOMIC && inst_info(later->inst)->access.atomic == ATOMIC_CMPSWAP)
            unswapped &= ~placements_overlap(party.touch->place, later->place, &address);
    return !unswapped;
}

/* Two accesses that were both late were judged at the barrier before. */
static void judge_by_byte(Party suspect) {
    const Workgroup *group = suspect.wave->group;
    const bool is_atomic = acts_atomically(suspect);
    for (unsigned i = 0; i < suspect.wave->index; i++)
        FOR_EACH_TOUCH (touch, history_of(group->waves[i])) {
            if (!(conflicts[suspect.touch->motion] >> touch->motion & 1) ||
                (touch->late_at && suspect.touch->late_at) || !placements_near(touch->place, suspect.touch->place))
                continue;
            const Party other = {group->waves[i], touch, touch_list};
            if (is_atomic && acts_atomically(other))
                continue;
            const bool produces = is_producer(touch, suspect.touch);
            report_race(produces ? other : suspect, produces ? suspect : other);
        }
}

static unsigned conflicts_of_any(unsigned motions) {
    unsigned all = 0;
    for (Motion motion = 0; motion < MOTION_COUNT; motion++)
        all |= motions >> motion & 1 ? conflicts[motion] : 0;
    return all;
}

static bool is_suspect(const GroupStorage *storage, const Touch *touch, unsigned painted) {
    for (Motion motion = 0; motion < MOTION_COUNT; motion++)
        if ((conflicts[touch->motion] & painted) >> motion & 1 && map_meets(storage->touched[motion], touch->place))
            return true;
    return false;
}

/* Each wave is held against maps of the dwords that those before it touched, which clears nearly every access. */
void races_judge(Workgroup *group) {
    const GroupStorage *storage = group->memory.storage;
    unsigned feared[MAX_GROUP_WAVES], later = 0, painted = 0; /* sets of motions */
    for (unsigned i = group->wave_count; i--; later |= history_of(group->waves[i])->motions)
        feared[i] = conflicts_of_any(later);
    for (unsigned i = 0; later && i < group->wave_count; i++) {
        const History *history = history_of(group->waves[i]);
        if (conflicts_of_any(history->motions) & painted)
            FOR_EACH_TOUCH (touch, history)
                if (is_suspect(storage, touch, painted))
                    judge_by_byte((Party){group->waves[i], touch, touch_list});
        if (!(history->motions & feared[i]))
            continue;
        FOR_EACH_TOUCH (touch, history) {
            if (!(painted >> touch->motion & 1))
                memset(storage->touched[touch->motion], 0, storage->map_words * sizeof(uint64_t));
            painted |= 1u << touch->motion;
            map_add(storage->touched[touch->motion], touch->place);
        }
    }
}
