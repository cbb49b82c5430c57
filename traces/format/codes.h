/* The numbers that stand in a trace for gcnsim's own enumerations, which are thus free to change. */
#pragma once

#include "sim/timing/steps.h"

/* A value's code is its place in the list. Stored traces depend on these: add to the end, and change nothing. */
typedef struct CodeList {
    const uint8_t *values;
    unsigned count;
} CodeList;

extern const CodeList cause_codes, pipe_codes, preset_codes, program_kind_codes, region_kind_codes, finding_kind_codes,
    severity_codes, doubt_codes;

uint8_t code_of(const CodeList *list, unsigned value);

/* A code that is not in the list gives its first value. */
static inline unsigned value_of_code(const CodeList *list, unsigned code) {
    return list->values[code < list->count ? code : 0];
}

unsigned register_code(Reg reg);
bool register_of_code(uint64_t code, Reg *reg);

/* Of the wave's registers that are not zero, so it does not depend on how many the wave has room for. */
uint32_t wave_state_hash(const Wave *wave, unsigned vgpr_count);
