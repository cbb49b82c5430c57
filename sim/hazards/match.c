#include "sim/hazards/match.h"

#include <string.h>

#include "sim/hazards/rules/conditions.h"

static inline RegisterRange shared_range(RegisterRange a, RegisterRange b) {
    const unsigned first = MAX(a.first, b.first), end = MIN(a.end, b.end);
    return (RegisterRange){first, a.is_guess && b.is_guess ? MIN(first + 1, end) : end, a.is_guess || b.is_guess};
}

/* The registers that both operands of the pair reach; failing that, those that they may. */
static inline RegisterRange link_range(const Pair *pair, const Violation *violation) {
    RegisterRange made = range_of(&violation->fact.event, pair->source),
                  used = range_of(&violation->consumer, pair->use);
    RegisterRange shared = shared_range(made, used);
    if (shared.first < shared.end)
        return shared;
    made.end += operand_unsure_count(pair->first->inst, pair->source);
    used.end += operand_unsure_count(pair->then->inst, pair->use);
    shared = shared_range(made, used);
    shared.is_guess = true;
    return shared;
}

/* Finds operands that share a register and meet the rule's condition. Those that surely do come first. */
static bool find_link(const Rule *rule, Pair *pair, Violation *violation) {
    bool found = false;
    FOR_EACH_OPERAND (source, pair->first->inst) {
        if (!rule_links_through(rule, source))
            continue;
        FOR_EACH_OPERAND (use, pair->then->inst) {
            pair->source = source;
            pair->use = use;
            const RegisterRange link = link_range(pair, violation);
            if (link.first >= link.end || !part_takes(rule->then.part, use) || (rule->when && !rule->when(pair)))
                continue;
            found = true;
            violation->source = source;
            violation->use = use;
            violation->reg = link.first;
            violation->reg_count = link.end - link.first;
            violation->doubt = link.is_guess ? DOUBT_ADDRESSES : DOUBT_NONE;
            if (!violation->doubt)
                return true;
        }
    }
    return found;
}

static Doubt doubt_of(const Tracker *tracker, const Ruling *ruling, const Violation *violation) {
    const Fact *fact = &violation->fact;
    const Rule *rule = ruling->rule;
    const bool is_unsure = fact->stage < QUEUE_COUNT && !(SURE_QUEUES >> fact->stage & 1) && !tracker->is_exact;
    if (violation->consumer.profile->inst->opcode == OP_INLINE_ASM ||
        (fact->event.profile && fact->event.profile->inst->opcode == OP_INLINE_ASM))
        return DOUBT_INLINE_ASSEMBLY;
    if (cell_is_contested(ruling->cell) || violation->passes_cover_it || violation->is_relayed)
        return DOUBT_CONTESTED;
    if (rule->flags & NEEDS_XNACK && tracker->book->target.xnack != SETTING_ON)
        return DOUBT_XNACK;
    return is_unsure || fact->caveats & CAVEAT_SKIPS || rule->flags & NEEDS_ADDRESSES ? DOUBT_ADDRESSES
                                                                                      : violation->doubt;
}

/* Fills in the distances. False if enough has passed. */
static bool is_too_close(const Ruling *ruling, const Fact *fact, Violation *violation) {
    const Profile *producer = fact->event.profile;
    if (fact->stage < QUEUE_COUNT) {
        violation->required = queue_table[fact->stage].in_order ? fact->age : 0;
        violation->elapsed = MIN(violation->required + fact->waited, UINT8_MAX);
        return true;
    }
    const bool is_clause = ruling->rule->flags & NEEDS_XNACK;
    violation->required = cell_waits(ruling->cell, producer->passes);
    violation->elapsed = is_clause ? 0 : fact->age - !!(ruling->rule->flags & AFTER_BRIDGE);
    violation->passes_cover_it = producer->passes && fact->slow_age >= violation->required;
    return violation->elapsed < violation->required;
}

/* The parts of one MIR pseudo are not the recognizer's to pad. */
static bool are_one_pseudo(const Inst *first, const Inst *then) {
    while (then > first && then->flags & INST_FOLLOW_ON)
        if (--then == first)
            return true;
    return false;
}

/* Most pairs whose sketches meet only read the same register. */
static inline bool may_be_linked(const Fact *fact, const Event *consumer) {
    const Profile *first = fact->event.profile;
    if (fact->event.indexed | consumer->indexed || first->inst->format == FORMAT_MIMG ||
        consumer->profile->inst->format == FORMAT_MIMG)
        return true;
    FOR_EACH_OPERAND (source, first->inst) {
        if (!(first->kin->roles[fact->stage] >> source->role & 1))
            continue;
        FOR_EACH_OPERAND (use, consumer->profile->inst)
            if (operands_overlap(use, source) && (source->flags | use->flags) & OPERAND_WRITE)
                return true;
    }
    return false;
}

void match_pair(const Tracker *tracker, const Fact *fact, const Event *consumer) {
    const Profile *first = fact->event.profile, *then = consumer->profile;
    const bool is_pending = fact->stage < QUEUE_COUNT;
    const bool is_linked = may_be_linked(fact, consumer);
    if (!is_linked && !(then->classes & first->kin->unlinked[fact->stage]))
        return;
    const Rule *last = NULL;
    bool register_reported = false, last_was_guess = false;
    for (const Ruling *ruling = first->kin->rulings.items, *end = ruling + first->kin->rulings.count; ruling < end;
         ruling++) {
        const Rule *rule = ruling->rule;
        if (!(ruling->stages >> fact->stage & 1) || !side_takes(&rule->then, then->classes) ||
            (tracker->is_exact && rule->flags & SETTLED_BY_RUN) ||
            ((register_reported || !is_linked) && rule->first.part))
            continue;
        if (fact->stage == STAGE_RECENT && fact->age >= cell_waits(ruling->cell, first->passes))
            continue;
        Violation violation = {rule, *fact, *consumer};
        Pair pair = {&tracker->book->target, first, then, .stage = fact->stage};
        if (!is_too_close(ruling, fact, &violation) ||
            !(rule->first.part ? find_link(rule, &pair, &violation) : !rule->when || rule->when(&pair)))
            continue;
        if (is_pending && violation.reg >= REG_V0 && !(fact->event.lanes & consumer->lanes))
            continue;
        /* A row that may hold must not hide a later one that surely does. */
        const bool is_guess = violation.doubt || rule->flags & NEEDS_ADDRESSES;
        const bool is_decided = last && strcmp(last->id, rule->id) == 0 && (is_guess || !last_was_guess);
        if (is_decided || are_one_pseudo(first->inst, then->inst))
            continue;
        last = rule;
        last_was_guess = is_guess;
        register_reported |= is_pending && rule->first.part && !violation.doubt;
        violation.is_relayed = fact->caveats & CAVEAT_RELAYED && rule->first.part & IN_SGPR;
        violation.doubt = doubt_of(tracker, ruling, &violation);
        tracker->found(&violation, tracker->context);
    }
}

unsigned match_owed(const Target *target, const Ruling *ruling, const Fact *fact) {
    const Rule *rule = ruling->rule;
    const Profile *producer = fact->event.profile;
    bool has_link = !rule->first.part;
    FOR_EACH_OPERAND (source, producer->inst)
        has_link |= rule_links_through(rule, source);
    Violation violation = {rule};
    if (!has_link || rule->kind != KIND_WAIT_STATE || !(ruling->stages >> fact->stage & 1) ||
        !is_too_close(ruling, fact, &violation) ||
        !condition_is_open(rule->when, &(Pair){target, producer, .stage = fact->stage}))
        return 0;
    return violation.required - violation.elapsed;
}

void match_alone(const Tracker *tracker, const Event *event) {
    const Rulebook *book = tracker->book;
    for (size_t i = 0; i < book->bans.count; i++) {
        const Rule *rule = book->bans.items[i].rule;
        if (!side_takes(&rule->then, event->profile->classes) ||
            (rule->when && !rule->when(&(Pair){&book->target, .then = event->profile})))
            continue;
        Violation violation = {rule, {.stage = STAGE_RECENT}, *event};
        violation.doubt = doubt_of(tracker, &book->bans.items[i], &violation);
        tracker->found(&violation, tracker->context);
    }
}
