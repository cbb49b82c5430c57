#include "sim/hazards/tracker.h"

#include "base/bits.h"
#include "sim/hazards/match.h"

/* No counter bounds a clause, or the operations that return in any order. These do, far above any counter. */
enum { LONGEST_RUN = 64, MOST_LATER = UINT8_MAX, SWEEP_SLACK = 32 };

void tracker_clear(Tracker *tracker) {
    ARRAY_FREE(&tracker->recent);
    ARRAY_FREE(&tracker->pending);
}

static void forget_pending(Tracker *tracker) {
    tracker->pending.count = 0;
    tracker->pending_sketch = (Sketch){0};
    tracker->pending_unlinked = 0;
}

void tracker_forget(Tracker *tracker) {
    tracker->recent.count = 0;
    forget_pending(tracker);
}

static inline Sketch exposed(const Fact *fact) {
    const Profile *profile = fact->event.profile;
    return profile->kin->exposes_sources >> fact->stage & 1 ? profile->named : profile->written;
}

static inline bool may_break(const Fact *fact, const Profile *consumer) {
    const Kin *kin = fact->event.profile->kin;
    return consumer->classes & kin->followers[fact->stage] &&
           (consumer->classes & kin->unlinked[fact->stage] || sketches_meet(exposed(fact), consumer->named));
}

static inline bool is_in_reach(const Fact *fact, uint64_t age) {
    const Profile *profile = fact->event.profile;
    return age < profile->kin->reach[profile->passes ? __builtin_ctz(profile->passes) : 0];
}

static bool relays(const Profile *producer, const Profile *passing) {
    if (!(producer->classes & IS(VALU)) || !(passing->classes & IS(SALU)) || passing->indexed)
        return false;
    FOR_EACH_OPERAND (result, producer->inst)
        if (part_takes(WRITES | IN_SGPR, result))
            for (Reg reg = result->reg; reg < result->reg + result->count; reg++)
                if (!inst_touches(passing->inst, READS, reg, 1) || !inst_touches(passing->inst, WRITES, reg, 1))
                    return false;
    return true;
}

/* False once the fact can break no rule. */
static inline bool grow_older(Fact *fact, const Profile *passing) {
    const Kin *kin = fact->event.profile->kin;
    if (!passing->wait_states)
        return true;
    if (fact->stage >= STAGE_RUN) {
        fact->stage = passing->classes & IS(LOAD) ? STAGE_LOADED_RUN : fact->stage;
        return passing->classes & kin->run && ++fact->age < LONGEST_RUN;
    }
    if (UNLIKELY(passing->written.scalar & fact->event.profile->written.scalar) && relays(fact->event.profile, passing))
        fact->caveats |= CAVEAT_RELAYED;
    if (fact->age == 0 && passing->classes & kin->bridge)
        fact->stage = STAGE_BRIDGED;
    fact->age += passing->wait_states;
    fact->slow_age = MIN(fact->slow_age + MAX(passing->wait_states, passing->passes), UINT8_MAX);
    return is_in_reach(fact, fact->age);
}

static void meet_recent(Tracker *tracker, const Event *event) {
    Fact *kept = tracker->recent.items;
    for (Fact *fact = kept, *end = kept + tracker->recent.count; fact < end; fact++) {
        if (may_break(fact, event->profile))
            match_pair(tracker, fact, event);
        if (grow_older(fact, event->profile) && kept++ != fact)
            kept[-1] = *fact;
    }
    tracker->recent.count = kept - tracker->recent.items;
}

void tracker_pass(Tracker *tracker, uint64_t wait_states) {
    size_t kept = 0;
    for (size_t i = 0; i < tracker->recent.count; i++) {
        Fact fact = tracker->recent.items[i];
        if (fact.stage >= STAGE_RUN || !is_in_reach(&fact, fact.age + wait_states))
            continue;
        fact.age += wait_states;
        fact.slow_age = MIN(fact.slow_age + wait_states, UINT8_MAX);
        tracker->recent.items[kept++] = fact;
    }
    tracker->recent.count = kept;
}

static inline uint64_t later_operations(const Tracker *tracker, const Fact *fact) {
    return tracker->ledger->issued[fact->stage] - fact->number;
}

static inline bool is_pending(const Tracker *tracker, const Fact *fact) {
    return fact->number > tracker->ledger->proved[fact->stage] && later_operations(tracker, fact) < MOST_LATER;
}

static inline void keep_pending(Tracker *tracker, Fact *kept) {
    const Sketch sketch = exposed(kept);
    tracker->pending.count++;
    tracker->pending_sketch.scalar |= sketch.scalar;
    tracker->pending_sketch.vector |= sketch.vector;
    tracker->pending_sketch.blocks |= sketch.blocks;
    tracker->pending_unlinked |= kept->event.profile->kin->unlinked[kept->stage];
}

static inline bool can_matter(const Tracker *tracker, const Profile *profile, Stage stage) {
    return profile->kin->followers[stage] & tracker->present;
}

static inline unsigned excess_of(const Tracker *tracker, const Fact *fact, const WaitCounts *wait) {
    const QueueInfo queue = queue_table[fact->stage];
    return wait->count[queue.counter] - (queue.in_order ? later_operations(tracker, fact) : 0);
}

/* Drops the facts that are complete. `wait` is the one that has just passed, or NULL. */
static void sweep(Tracker *tracker, const WaitCounts *wait) {
    Fact *facts = tracker->pending.items;
    const size_t count = tracker->pending.count;
    forget_pending(tracker);
    for (Fact *fact = facts; fact != facts + count; fact++) {
        const Profile *profile = fact->event.profile;
        if (wait && fact->stage == QUEUE_SMEM && fact->number && !wait->count[COUNTER_LGKM] &&
            can_matter(tracker, profile, (Stage)QUEUE_VCCZ)) {
            fact->stage = QUEUE_VCCZ;
            fact->number = ++tracker->ledger->issued[QUEUE_VCCZ];
        }
        if (!is_pending(tracker, fact))
            continue;
        /* It is now complete if it went to LDS. Its fact in QUEUE_FLAT_MEMORY stands for the other case. */
        if (wait && !wait->count[COUNTER_LGKM] && fact->stage == QUEUE_VMEM && profile->classes & IS(FLAT) &&
            tracker->queues & QUEUE(FLAT_MEMORY) && tracker->book->target.processor->family >= GFX9)
            continue;
        if (wait && fact->stage != QUEUE_VCCZ)
            fact->waited = MIN(fact->waited, excess_of(tracker, fact, wait));
        facts[tracker->pending.count] = *fact;
        keep_pending(tracker, fact);
    }
    tracker->sweep_at = 2 * tracker->pending.count + SWEEP_SLACK;
}

/* The later of two such scalar loads stands for both, since one wait proves them. */
static bool loads_same_registers(const Profile *first, const Profile *then) {
    const Operand *a = first->inst->operands, *b = then->inst->operands;
    return first->classes == then->classes && first->inst->opcode == then->inst->opcode && a->reg == b->reg;
}

static void meet_pending(Tracker *tracker, const Event *event) {
    bool has_stale = false;
    for (Fact *fact = tracker->pending.items, *end = fact + tracker->pending.count; fact < end; fact++) {
        if (!may_break(fact, event->profile))
            continue;
        if (!is_pending(tracker, fact)) {
            has_stale = true;
            continue;
        }
        fact->age = later_operations(tracker, fact);
        match_pair(tracker, fact, event);
        if (fact->stage == QUEUE_SMEM && loads_same_registers(fact->event.profile, event->profile))
            fact->number = 0;
    }
    if (has_stale)
        sweep(tracker, NULL);
}

static void add_pending(Tracker *tracker, const Event *event, QueueSet queues) {
    if (tracker->pending.count >= tracker->sweep_at)
        sweep(tracker, NULL);
    FOR_EACH_BIT (queue, queues) {
        if (!can_matter(tracker, event->profile, queue))
            continue;
        ARRAY_RESERVE(&tracker->pending, tracker->pending.count + 1);
        Fact *fact = &tracker->pending.items[tracker->pending.count];
        *fact = (Fact){*event, tracker->ledger->issued[queue], .stage = queue, .waited = UINT8_MAX};
        keep_pending(tracker, fact);
    }
}

/* Called before an operation that may be skipped is counted, so that it leaves the twins no older. */
static void hold_back_twins(Tracker *tracker, QueueSet queues) {
    for (size_t i = 0; i < tracker->pending.count; i++) {
        Fact *fact = &tracker->pending.items[i];
        if (!(queues >> fact->stage & 1) || !queue_table[fact->stage].in_order || !is_pending(tracker, fact))
            continue;
        if (fact->caveats & CAVEAT_SKIPS) {
            fact->number++;
        } else if (!fact->has_twin) {
            fact->has_twin = true;
            Fact twin = *fact;
            twin.caveats |= CAVEAT_SKIPS;
            *ARRAY_PUSH(&tracker->pending) = twin;
        }
    }
}

static void count(Tracker *tracker, const Event *event, bool produces) {
    const Profile *profile = event->profile;
    Ledger *ledger = tracker->ledger;
    if (profile->classes & IS(WAIT)) {
        ledger_wait(ledger, profile->wait);
        if (tracker->pending.count)
            sweep(tracker, &profile->wait);
        return;
    }
    if (profile->classes & IS(VCC_WRITE))
        ledger->proved[QUEUE_VCCZ] = ledger->issued[QUEUE_VCCZ];
    const bool is_flat = profile->classes & IS(FLAT);
    const QueueSet queues = (profile->queues | (is_flat && !tracker->is_exact ? QUEUE(VMEM) : 0)) & tracker->queues;
    if (UNLIKELY(profile->may_be_skipped) && !tracker->is_exact)
        hold_back_twins(tracker, queues);
    ledger_issue(ledger, &tracker->book->capacities, queues);
    if (produces && queues && !(is_flat && tracker->is_exact))
        add_pending(tracker, event, queues);
}

void tracker_step(Tracker *tracker, const Event *event, bool produces) {
    const Profile *profile = event->profile;
    if (tracker->recent.count)
        meet_recent(tracker, event);
    if (profile->classes & tracker->pending_unlinked || sketches_meet(tracker->pending_sketch, profile->named))
        meet_pending(tracker, event);
    if (profile->queues || profile->classes & (IS(WAIT) | IS(VCC_WRITE)))
        count(tracker, event, produces);
    if (!produces)
        return;
    if (can_matter(tracker, profile, STAGE_RECENT))
        *ARRAY_PUSH(&tracker->recent) = (Fact){*event, .stage = STAGE_RECENT};
    if (can_matter(tracker, profile, STAGE_RUN))
        *ARRAY_PUSH(&tracker->recent) = (Fact){*event, .stage = STAGE_RUN};
    if (UNLIKELY(profile->classes & tracker->book->banned))
        match_alone(tracker, event);
}

void tracker_resolve_flat(Tracker *tracker, const Event *event, bool reached_lds, bool reached_memory) {
    const QueueSet memory = reached_memory || !reached_lds ? QUEUE(VMEM) : 0;
    ledger_issue(tracker->ledger, &tracker->book->capacities, memory);
    if (event)
        add_pending(tracker, event, memory | (reached_lds ? QUEUE(FLAT) : 0));
}

void tracker_settle(Tracker *tracker) {
    sweep(tracker, NULL);
    for (size_t i = 0; i < tracker->pending.count; i++)
        tracker->pending.items[i].age = later_operations(tracker, &tracker->pending.items[i]);
}

void tracker_adopt(Tracker *tracker, Fact fact) {
    if (fact.stage >= QUEUE_COUNT) {
        *ARRAY_PUSH(&tracker->recent) = fact;
        return;
    }
    Ledger *ledger = tracker->ledger;
    fact.number = ledger->issued[fact.stage] - fact.age;
    ledger->proved[fact.stage] = MIN(ledger->proved[fact.stage], fact.number - 1);
    ARRAY_RESERVE(&tracker->pending, tracker->pending.count + 1);
    tracker->pending.items[tracker->pending.count] = fact;
    keep_pending(tracker, &fact);
}
