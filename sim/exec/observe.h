/* How a running instruction says what it found. */
#pragma once

#include "sim/exec/wave.h"

/* Gathers what waves observe in `report`, which must outlive it and which nothing else may add to meanwhile. */
Observations *observations_create(Report *report);
void observations_destroy(Observations *observations); /* NULL is allowed */

/* Counts one occurrence of `rule` (a string constant) between the two instructions; `producer` may be NULL.
 * The first time, it returns an error with its places, cycle, workgroup and wave filled in, for the caller to finish
 * before it observes anything else. After that it returns NULL, and costs one look-up. */
Finding *observe_finding(Wave *wave, FindingKind kind, const char *rule, const Inst *producer, const Inst *consumer);

/* The same where occurrences differ in how grave they are. One that is graver than all before it is returned too, and
 * report_settle joins the two. */
Finding *observe_graded_finding(Wave *wave, FindingKind kind, const char *rule, const Inst *producer,
                                const Inst *consumer, int gravity);

/* The instruction's result is not the hardware's. `reason` is a string constant. */
void observe_approximation(Wave *wave, const Inst *inst, const char *reason);

/* A new export with its place and wave filled in, for the caller to finish. */
Export *observe_export(Wave *wave, const Inst *inst);

/* The wave has made an export again: the latest of `again` takes the place of its last one of that instruction. */
void observe_amended_export(Wave *wave, const Observations *again);

/* For a replay, in which they would pile up unread. */
void observations_forget_exports(Observations *observations);

/* The instruction cannot be simulated. Ends the wave and lists it under `skipped`. */
void observe_failure(Wave *wave, const Inst *inst, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* An unset value in these lanes (0 for a scalar) has reached `use`: "an address", "a branch", "buffer y". */
void observe_unset(Wave *wave, const Inst *inst, LaneMask lanes, const char *use);

/* The same for the unset bits of EXEC. They then count as set, or all that those lanes go on to do would be reported.
 */
void observe_unset_exec(Wave *wave, const Inst *inst, const char *use);
