/* The sentences that the text and SARIF reports share. The caller frees each result. */
#pragma once

#include "base/phrases.h"
#include "cli/formats/formats.h"

extern const char *const kind_meanings[KIND_COUNT];

/* Why a warning is only a warning, in a few words. */
extern const char *const doubt_labels[];

/* The producer if there is one, the path, and the consumer. */
size_t finding_step_count(const Finding *finding);
const Place *finding_step(const Finding *finding, size_t index);

/* All that there is to say beside the message and the instructions, a line each. */
char **finding_remarks(const Finding *finding);

char *buffer_sentence(const BufferResult *buffer);
char *skipped_sentence(const Skipped *skipped);

/* "saxpy (gfx906)". Either may be NULL. */
void append_function(GString *text, const char *function, const char *mcpu);
