/* A GPU, as a machine file describes it. */
#pragma once

#include "isa/target.h"

typedef struct Machine {
    const char *name; /* interned */
#define FIGURE(figure, least, most) uint32_t figure;
#include "sim/timing/figures.def"
#undef FIGURE
} Machine;

/* `name` is a built-in machine, with or without ".json", or a path. NULL gives the usual part for `target`. */
bool machine_load(const char *name, const Target *target, Machine *machine, Diag *diag);

/* The files of configs/machines/, ending in a row of NULLs. */
typedef struct BuiltInMachine {
    const char *name, *mcpu, *text;
} BuiltInMachine;

extern const BuiltInMachine built_in_machines[];
