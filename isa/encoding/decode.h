#pragma once

#include "isa/inst.h"

/* Decodes the instruction at the start of `bytes`. What is none gives OP_INVALID, of size 4 and with the word in
 * `literal`. Safe on any bytes and from any thread. */
void inst_decode(const Target *target, const uint8_t *bytes, size_t size, uint64_t address, Inst *inst);

/* Appends every instruction of `bytes` to `list`. */
void code_decode(const Target *target, const uint8_t *bytes, size_t size, uint64_t address, InstList *list);
