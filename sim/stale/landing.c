/* Results that a later instruction has overtaken. The register keeps what that wrote until a wait proves the load
 * complete, or the rule's wait states have passed. */
#include <string.h>

#include "sim/stale/state.h"

static Landing *landing_of(const Stale *stale, Reg reg, uint64_t number) {
    for (size_t i = 0; i < stale->landings.count; i++) {
        Landing *landing = &stale->landings.items[i];
        if (landing->reg == reg && landing->write.number == number && !landing->beneath)
            return landing;
    }
    return NULL;
}

static void postpone(Wave *wave, Reg reg, const Write *write, const uint32_t *values, LaneMask lanes) {
    Stale *stale = wave->stale;
    Landing *landing = landing_of(stale, reg, write->number);
    if (!landing) {
        landing = ARRAY_PUSH(&stale->landings);
        *landing = (Landing){reg, *write};
        landing->write.lanes = 0;
        memcpy(landing->values, values, size_of(reg));
    }
    landing->write.lanes |= lanes;
    landing->write.required = MAX(landing->write.required, write->required);
    stale_record_cause(stale, STALE_OVERTAKES, wave, write->inst, write->number, reg, lanes);
}

static bool is_overtaken(const Past *past, uint64_t number) {
    FOR_EACH_WRITE (write, past)
        if (write->number == number && write->is_overtaken)
            return true;
    return false;
}

/* The lanes that `cover` writes get a landing of their own. */
static void put_beneath(Stale *stale, size_t index, const Write *cover) {
    Landing covered = stale->landings.items[index];
    stale->landings.items[index].write.lanes &= ~cover->lanes;
    covered.write.lanes &= cover->lanes;
    covered.beneath = cover->number;
    *ARRAY_PUSH(&stale->landings) = covered;
}

void landings_plan(Wave *wave, Reg reg, Write *write) {
    Stale *stale = wave->stale;
    const Past *past = past_of(stale, reg);
    for (size_t i = 0; i + 1 < past->writes.count; i++) {
        const Write *earlier = past->writes.items[i];
        if (earlier->is_overtaken && earlier->lanes & write->lanes)
            postpone(wave, reg, earlier, past->writes.items[i + 1]->before, earlier->lanes & write->lanes);
    }
    for (size_t i = 0; i < stale->landings.count; i++) {
        const Landing *landing = &stale->landings.items[i];
        if (landing->reg == reg && !landing->beneath && !is_overtaken(past, landing->write.number))
            put_beneath(stale, i, write);
    }
}

/* Only an instruction that misses the later result will see it. */
static void land_beneath(Wave *wave, const Landing *landing) {
    FOR_EACH_WRITE (cover, past_of(wave->stale, landing->reg))
        if (cover->number == landing->beneath)
            copy_lanes(cover->before, landing->values, landing->write.lanes);
}

static void land_on_top(Wave *wave, const Landing *landing) {
    const Write *write = &landing->write;
    uint32_t values[WAVE_LANES];
    memcpy(values, values_of(wave, landing->reg), size_of(landing->reg));
    memcpy(past_add(wave, landing->reg, write)->before, values, size_of(landing->reg));
    copy_lanes(values, landing->values, write->lanes);
    stale_record_cause(wave->stale, STALE_LANDS, wave, write->inst, write->number, landing->reg, write->lanes);
    stale_set_register(wave, landing->reg, values, true);
}

void landings_complete(Wave *wave) {
    Stale *stale = wave->stale;
    Landing *landings = stale->landings.items;
    size_t kept = 0;
    for (size_t i = 0; i < stale->landings.count; i++) {
        const Write *write = &landings[i].write;
        if (!write->lanes)
            continue;
        if (stale->clock >= write->clock + write->required && !write_is_in_flight(wave, write))
            (landings[i].beneath ? land_beneath : land_on_top)(wave, &landings[i]);
        else if (kept++ != i)
            landings[kept - 1] = landings[i];
    }
    stale->landings.count = kept;
}
