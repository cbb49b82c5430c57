/* A region is a set of functions that are checked together, since control passes between them. */
#pragma once

#include "sim/check/check.h"
#include "sim/check/feasible.h"

/* One thread's means to check regions, one after another. All zero but for the first two members to begin with. */
typedef struct CodeRegion {
    const Program *program;
    const CheckOptions *options;
    Rulebook *book;
    InstList insts, scratch;
    Dataflow dataflow;
    ViolationList violations;
    JumpList taken;
} CodeRegion;

/* Reads the functions, given by their ascending places in the program, and builds `dataflow.flow`. */
void region_read(CodeRegion *region, const uint32_t *functions, size_t count);

/* Adds the findings of what was last read, and what could not be followed. */
void region_check(CodeRegion *region, Report *report);

void region_clear(CodeRegion *region);
