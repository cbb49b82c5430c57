/* What a lit test's RUN lines ask of llc. They are only parsed, and only options that touch no file are kept. */
#pragma once

#include "base/array.h"

/* The strings are interned, so equal ones are the same pointer. One that the line does not give is empty. */
typedef struct RunLine {
    const char *triple, *cpu, *features;
    const char *passes;  /* with commas, from -run-pass or -passes */
    const char *options; /* with spaces */
} RunLine;

typedef ARRAY(RunLine) RunLines;

RunLine run_line_empty(void);

/* Appends the distinct llc commands for amdgcn that are meant to succeed. Where there is none, a `mcpu:` comment or
 * the IR's "target-cpu" gives one that names no pass. */
void run_lines_read(const char *text, RunLines *lines);

/* The first "target-cpu" in the text, which llc prefers to -mcpu, or NULL. The string is interned. */
const char *attribute_cpu(const char *text);

/* Appends `line` unless it is there already. */
void run_lines_add(RunLines *lines, RunLine line);

/* The line's target as --mcpu spells it: "gfx90a:xnack+". The string is interned. */
const char *run_line_target(const RunLine *line);

/* `line` for another target, which --mcpu spells. */
RunLine run_line_for(RunLine line, const char *target);
