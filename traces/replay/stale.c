#include "traces/replay/stale.h"

#include "traces/format/codes.h"
#include "traces/replay/player.h"

static bool is_before(const Extra *extra) {
    return extra->moment % 2 == 0;
}

static bool encounter_read(const Trace *trace, uint32_t wave, const Extra *extra, Encounter *encounter) {
    const TraceWave *own = &trace->waves.items[wave];
    const StaleCause *cause = &encounter->cause;
    if (!stale_cause_read(extra, &encounter->cause) || cause->op >= trace->jobs.items[own->job].op_count)
        return false;
    const uint64_t other = (uint64_t)wave - own->index + cause->wave;
    const bool exists = other < trace->waves.count && cause->issue < trace->waves.items[other].issue_count;
    encounter->spot = (TraceSpot){exists ? other : TRACE_NONE, cause->issue};
    return exists || cause->effect != STALE_LANDS;
}

/* They last until the replay moves. */
static Cursor extras_of(Replay *replay, const TraceIssue *issue) {
    replay_seek(replay, issue->position);
    const Streak *streak = &replay->schedule.streaks.items[replay->streak];
    Cursor rest = streak_extras(&replay->schedule, streak);
    return extras_take(&rest, streak->first_moment + 2 * replay->done);
}

EncounterList replay_encounters(Replay *replay, const TraceIssue *issue) {
    EncounterList list = {0};
    if (!replay->trace->stale)
        return list;
    const uint64_t position = replay->position;
    Cursor extras = extras_of(replay, issue);
    Encounter encounter;
    for (Extra extra; extra_read(&extras, &extra);) {
        if (encounter_read(replay->trace, issue->wave, &extra, &encounter))
            *ARRAY_PUSH(&list) = encounter;
        /* Where the trace does not give the effect, a repeat shows it. */
        for (size_t i = 0; extra.kind == EXTRA_REPEAT && i < list.count; i++)
            if (list.items[i].cause.issue == UNKNOWN_ISSUE && list.items[i].cause.op == extra.number)
                list.items[i].cause.effect = STALE_REACHES;
    }
    replay_seek(replay, position);
    return list;
}

LaneMask cause_lanes_in(const StaleCause *cause, const Location *location) {
    if (!location_has_any_of(location, cause->reg, 1))
        return 0;
    return location_has_lanes(location) && location->lane != ANY_LANE ? cause->lanes >> location->lane & 1
                                                                      : cause->lanes;
}

bool encounter_withholds(const Encounter *encounter, const Location *location) {
    const StaleCause *cause = &encounter->cause;
    if (cause->effect != STALE_MISSES && (cause->effect != STALE_OVERTAKES || location->storage != IN_LDS))
        return false;
    if (cause->reg != (Reg)STALE_NO_REGISTER)
        return cause_lanes_in(cause, location);
    return location->storage == IN_LDS || cause->issue == UNKNOWN_ISSUE;
}

static bool overlay_register(const Extra *extra, const Location *location, Values *values) {
    Reg reg;
    const size_t skipped = sizeof(uint32_t) * MAX(location->lane, 0),
                 size = sizeof(uint32_t) * location_lane_count(location);
    if (!register_of_code(extra->number, &reg) || !location_has_any_of(location, reg, 1) ||
        extra->size < skipped + size)
        return false;
    uint32_t *lanes = values->dwords[reg - location->address];
    const bool differs = memcmp(lanes, extra->bytes + skipped, size) != 0;
    memcpy(lanes, extra->bytes + skipped, size);
    return differs;
}

/* Returns whether the extra has any byte of the location. `values` may be NULL. */
static bool overlay_lds(const Extra *extra, const Location *location, Values *values) {
    bool meets = false;
    for (unsigned dword = 0; location->storage == IN_LDS && dword < location->dwords; dword++)
        for (unsigned byte = 0; byte < location->width; byte++) {
            const uint64_t offset = location->address + 4 * dword + byte - extra->number;
            meets |= offset < extra->size;
            if (offset < extra->size && values)
                ((uint8_t *)values->dwords[dword])[byte] = extra->bytes[offset];
        }
    return meets;
}

bool replay_make_stale(Replay *replay, const TraceIssue *issue, const Location *location, Values *values) {
    if (!replay->trace->stale)
        return false;
    const uint64_t position = replay->position;
    Cursor extras = extras_of(replay, issue);
    bool is_stale = false;
    StaleCause cause;
    for (Extra extra; extra_read(&extras, &extra) && is_before(&extra);) {
        if (extra.kind == EXTRA_REGISTER)
            is_stale |= overlay_register(&extra, location, values);
        else if (extra.kind == EXTRA_LDS)
            is_stale |= overlay_lds(&extra, location, values);
        else if (stale_cause_read(&extra, &cause))
            is_stale |= cause.effect == STALE_MISSES && cause_lanes_in(&cause, location);
    }
    replay_seek(replay, position);
    return is_stale;
}

/* A landing in LDS is followed by its bytes. */
LaneMask landing_among(const Trace *trace, uint32_t wave, Cursor extras, const Location *location, Encounter *landing) {
    LaneMask landed = 0;
    Encounter latest;
    bool is_landing = false;
    for (Extra extra; extra_read(&extras, &extra);) {
        LaneMask lanes = 0;
        if (extra.kind == EXTRA_LANDING) {
            is_landing = encounter_read(trace, wave, &extra, &latest);
            lanes = is_landing ? cause_lanes_in(&latest.cause, location) : 0;
        } else if (extra.kind == EXTRA_LDS && is_landing) {
            lanes = overlay_lds(&extra, location, NULL);
        }
        if (lanes) {
            landed = lanes;
            *landing = latest;
        }
    }
    return landed;
}
