/* Stretches of code whose length must not change, because a number in the program measures them. */
#pragma once

#include "isa/program.h"

/* Nothing may be put before an instruction that starts in [start, end), and none of them may be removed. */
typedef struct Pin {
    uint64_t start, end;
    uint32_t line;      /* of what measures it */
    const char *reason; /* what a change would do, up to the words "at line N" */
} Pin;

typedef ARRAY(Pin) PinList;

/* Sorts the pins and cuts their overlaps away, as pins_find needs. */
void pins_settle(PinList *pins);

/* NULL if the instruction is free. */
const Pin *pins_find(const PinList *pins, uint64_t address);

/* Whether every address of `wanted` is pinned. */
bool pins_cover(const PinList *pins, Pin wanted);
