/* One number for every 32-bit register, the same on every target. */
#pragma once

#include <stdint.h>

typedef uint16_t Reg;

enum {
    REG_S0 = 0,
    SGPR_LIMIT = 106,
    REG_VCC = 106, /* pairs are low half first */
    REG_TTMP0 = 108,
    REG_M0 = 124,
    REG_EXEC = 126,
    REG_FLAT_SCRATCH = 128,
    REG_XNACK_MASK = 130,
    REG_TBA = 132,
    REG_TMA = 134,
    REG_SCC = 136,
    REG_MODE = 137,
    SCALAR_REG_COUNT = 138,

    /* Sources that can only be read, and are worked out from other state. */
    REG_VCCZ = 138,
    REG_EXECZ,
    REG_LDS_DIRECT,
    REG_SHARED_BASE,
    REG_SHARED_LIMIT,
    REG_PRIVATE_BASE,
    REG_PRIVATE_LIMIT,
    REG_POPS_EXITING_WAVE_ID,

    REG_V0 = 256,
    REG_A0 = 512,
    REG_COUNT = 768,
};

enum { VECTOR_FILE_SIZE = REG_A0 - REG_V0 };

/* The calling convention keeps the return address in s[30:31]. */
enum { REG_RETURN_ADDRESS = REG_S0 + 30 };
