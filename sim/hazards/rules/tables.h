/* What the tables of rules share. */
#pragma once

#include "sim/hazards/rules/conditions.h"

extern const RuleTable general_rules, clause_rules, matrix_rules, counter_rules, run_rules;

/* The columns are gfx6, gfx7, gfx8, gfx9, gfx908, gfx90a, gfx942 and gfx950. Q is a contested cell. */
#define Q CONTESTED
#define EVERYWHERE(cell)                                                                                               \
    { cell, cell, cell, cell, cell, cell, cell, cell }
#define FROM_GFX8(cell)                                                                                                \
    { 0, 0, cell, cell, cell, cell, cell, cell }
#define FROM_GFX9(cell)                                                                                                \
    { 0, 0, 0, cell, cell, cell, cell, cell }
#define ON_GFX908(cell)                                                                                                \
    { [GFX908] = cell }
#define FROM_GFX90A(gfx90a, gfx942, gfx950)                                                                            \
    { [GFX90A] = gfx90a, gfx942, gfx950 }
#define FROM_GFX942(cell)                                                                                              \
    { [GFX942] = cell, cell }

#define VALU_WRITES_VGPR                                                                                               \
    { "a VALU writes a VGPR", IS(VALU), WRITES | IN_VECTOR }
#define VALU_WRITES_EXEC                                                                                               \
    { "a VALU writes EXEC", IS(EXEC_WRITE), .also = IS(VALU) }

#define SETS_EXEC "v_cmpx_eq_u32 vcc, v8, v9\n"
