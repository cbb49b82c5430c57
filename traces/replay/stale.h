/* What `run --stale` did around one instruction, as the trace has it. */
#pragma once

#include "traces/format/stale_cause.h"
#include "traces/replay/location.h"

/* An earlier instruction that it met. */
typedef struct Encounter {
    StaleCause cause; /* whose `op` exists */
    TraceSpot spot;   /* of the earlier one; no wave if the trace does not say */
} Encounter;

typedef ARRAY(Encounter) EncounterList;

static inline void encounter_list_clear(EncounterList *list) {
    ARRAY_FREE(list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EncounterList, encounter_list_clear)

/* These two leave the replay where it is, and are quickest if that is at the issue. */
EncounterList replay_encounters(Replay *replay, const TraceIssue *issue);

/* Turns the values of a location into those that the instruction gets. Returns whether any is stale. */
bool replay_make_stale(Replay *replay, const TraceIssue *issue, const Location *location, Values *values);

/* The lanes of the location, as Values has them, that are in the cause's register and lanes. */
LaneMask cause_lanes_in(const StaleCause *cause, const Location *location);

/* Whether the instruction misses that result when it reads the location, given that the location is stale. */
bool encounter_withholds(const Encounter *encounter, const Location *location);

/* Of an instruction of this wave with these extras: the lanes of the location in which a result lands just after it,
 * and, if there are any, whose result that is. */
LaneMask landing_among(const Trace *trace, uint32_t wave, Cursor extras, const Location *location, Encounter *landing);
