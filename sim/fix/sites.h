/* Where the text of a program can be changed. */
#pragma once

#include "sim/fix/manuscript.h"
#include "sim/fix/pins.h"

typedef struct Sites {
    const Program *program;
    const Inst *insts; /* all of the program's */
    const Manuscript *manuscript;
    const PinList *pins;
} Sites;

/* Whether a line can be put before the instruction. */
bool site_is_open(const Sites *sites, uint32_t index);

/* Whether it is an s_nop or s_waitcnt whose operand can be changed. */
bool site_can_rewrite(const Sites *sites, uint32_t index);

/* Whether such a one can be removed too. */
bool site_can_remove(const Sites *sites, uint32_t index);

/* Why a site is not open, as advice. The caller frees it. */
char *site_explain(const Sites *sites, uint32_t index);
