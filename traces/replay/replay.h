/* The values at any point of a trace, found by executing its schedule again from the nearest checkpoint. */
#pragma once

#include "traces/trace.h"

typedef struct Replay Replay;

/* Borrows `trace`. Starts at position 0, having executed nothing. NULL if the run's memory cannot be had. */
Replay *replay_create(const Trace *trace, Diag *diag);
void replay_destroy(Replay *replay); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_destroy)

/* Goes to just before the issue at `position`, or to the end for the trace's issue_count. Going further than ever
 * before costs somewhat more than the run did, and leaves checkpoints; any other move takes some tens of milliseconds.
 */
void replay_seek(Replay *replay, uint64_t position);
uint64_t replay_position(const Replay *replay);

/* A register of a wave of the present job that has an issue at or after this position, until the replay next moves:
 * WAVE_LANES values for a vector register, and one for a scalar. NULL for a register that the wave does not have. */
const uint32_t *replay_register(Replay *replay, uint32_t wave, Reg reg);

/* Whether what has been executed so far disagreed with the recording, as it may if a semantic has been corrected since.
 * If so, values may differ from `*cycle` on. */
bool replay_diverged(const Replay *replay, uint64_t *cycle);
