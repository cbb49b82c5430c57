/* What the name of a MIR instruction says: its opcode, and through its suffixes its encoding and addressing. */
#pragma once

#include "isa/inst.h"
#include "isa/mir/slice.h"

typedef enum Form {
    FORM_NO_ADDRESS = 1 << 0, /* scratch with neither a scalar nor a vector address */
    FORM_GFX9 = 1 << 1,
    FORM_DONE = 1 << 2,
} Form;

typedef struct Spelling {
    Opcode opcode;
    Format format;
    uint32_t flags; /* InstFlag */
    unsigned form;  /* Form */
} Spelling;

/* False where the name is no machine instruction of a supported target. Slow: keep the result. */
bool spelling_read(const Target *target, const char *name, Spelling *spelling);

/* LLVM 11 calls the additions that carry V_ADD_I32 and so on, as later releases call those that do not. */
Spelling spelling_with_results(Spelling spelling, unsigned result_count);
