/* Operands that are not plain registers: constants, sources worked out from other state, and indexed registers. */
#pragma once

#include "sim/exec/op.h"

/* Whether the operand is the same on every run, as a constant or an aperture is. If so, gives its value. */
bool operand_fixed_value(const Inst *inst, const Operand *operand, uint64_t *value);

/* Whether it works one register against itself, as `x ^ x` does, so that any value there gives the same result. */
bool sources_cancel(const Inst *inst);

/* src_vccz, src_execz and lds_direct. */
static inline bool is_derived(Reg reg) {
    return reg == REG_VCCZ || reg == REG_EXECZ || reg == REG_LDS_DIRECT;
}

uint32_t derived_value(const Wave *wave, Reg reg);
bool derived_is_unset(const Wave *wave, Reg reg);

/* Whether the `count` registers that lie `offset` past `first` are ones that the kernel declares. */
bool indexed_is_declared(const Wave *wave, Reg first, uint32_t offset, unsigned count);

/* Whether they are also among the `room` that the wave has of their file. If not, reports it. */
bool indexed_in_bounds(Wave *wave, const Inst *inst, Reg first, uint32_t offset, unsigned count, unsigned room);

static inline void set_scalar(Wave *wave, Reg reg, uint32_t value, uint32_t unset) {
    wave->scalar[reg] = value;
    wave->scalar_unset[reg] = unset;
}

/* A pair may start at an odd register in code that no assembler wrote. */
typedef uint64_t __attribute__((aligned(4))) RegisterPair;

static inline uint64_t pair_at(const uint32_t *registers, Reg first) {
    return *(const RegisterPair *)&registers[first];
}

static inline void set_scalar_pair(Wave *wave, Reg first, uint64_t value, uint64_t unset) {
    *(RegisterPair *)&wave->scalar[first] = value;
    *(RegisterPair *)&wave->scalar_unset[first] = unset;
}
