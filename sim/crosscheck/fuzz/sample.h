/* A small MIR function, in a form that is easy to edit. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum LineKind {
    LINE_ACTOR,  /* an instruction from the seeds */
    LINE_META,   /* emits no code */
    LINE_FILLER, /* one wait state, and no other effect */
    LINE_NOP,
    LINE_LABEL,
    LINE_BRANCH, /* this and the kinds after it end a block */
    LINE_JUMP,
    LINE_END,
} LineKind;

typedef struct SampleLine {
    LineKind kind;
    unsigned number;  /* a nop's operand; the name of a label, or of the one to go to */
    const char *text; /* of an actor or a meta instruction; borrowed */
} SampleLine;

enum { MOST_SAMPLE_LINES = 64 };

typedef struct Sample {
    SampleLine lines[MOST_SAMPLE_LINES];
    unsigned count;
} Sample;

/* Appends it as a MIR document. */
void sample_print(GString *out, const Sample *sample, const char *name);

/* What it has besides two instructions side by side: "plain", "far", "join", "loop-third-meta". The caller frees it. */
char *sample_shape(const Sample *sample);

/* The ways to make it smaller are numbered from 0. False where one does not apply. */
unsigned sample_edit_count(const Sample *sample);
bool sample_edit(const Sample *sample, unsigned edit, Sample *smaller);
