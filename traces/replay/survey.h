/* A first execution of the whole trace. It leaves the checkpoints that make every later move quick, and notes the
 * stretches in which a NaN may be made, so that a search need execute no other. */
#pragma once

#include "traces/replay/replay.h"

typedef struct Survey Survey;
typedef struct Stretch Stretch;

/* Borrows `replay`, which must be at position 0, and must move only by survey_advance until it is at the end. */
Survey *survey_create(Replay *replay);
void survey_destroy(Survey *survey); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_destroy)

/* Executes the next stretch, which must exist. Returns its number of issues. */
uint64_t survey_advance(Survey *survey);

/* The survey must have passed the stretch. */
bool survey_saw_nan(const Survey *survey, const Stretch *stretch);
