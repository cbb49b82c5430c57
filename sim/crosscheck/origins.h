/* Where each instruction of llc's output was in its input, so that findings can point into the user's file. */
#pragma once

#include "sim/report/report.h"

typedef struct Origin {
    uint32_t line; /* of the input. For a new instruction, that of the one that it stands before */
    bool is_new;   /* llc inserted or changed it */
} Origin;

/* One for each instruction of `after`, which is what llc made of `before`. Both are MIR. The caller frees them. */
Origin *origins_find(const Program *input, const Function *before, const Function *after);

static inline size_t mir_index(const Function *function, uint64_t address) {
    return (address - function->address) / 4;
}

/* Moves the places of a finding in `after` to the lines of `input`. */
void origins_apply(const Origin *origins, const Program *input, const Function *after, Finding *finding);
