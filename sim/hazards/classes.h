/* The classes of instruction that the rules speak of. */
#pragma once

#include "isa/inst.h"

typedef uint64_t Classes;

// clang-format off
#define CLASS_LIST(X)                                                                                                  \
    X(SALU) X(SMEM) X(VALU) X(VMEM) X(DS) X(EXPORT)                                                                    \
    X(OTHER)        /* any other instruction that takes a wait state, and is neither s_nop nor a jump */               \
    X(JUMP) X(NOP) X(WAIT)                                                                                             \
    /* By what they write. */                                                                                          \
    X(SGPR_WRITE)   /* VCC too, but not EXEC */                                                                        \
    X(EXEC_WRITE) X(M0_WRITE) X(VCC_WRITE) X(HALF_VCC_WRITE)                                                           \
    X(VCC_ALIAS)    /* names the SGPRs that hold VCC by their numbers */                                               \
    /* Scalar. */                                                                                                      \
    X(SETREG) X(GETREG) X(SETVSKIP) X(RFE) X(SCALAR_MOVREL) X(SENDMSG) X(TTRACEDATA) X(ICACHE_INV) X(BARRIER)          \
    X(VCC_BRANCH) X(END) X(INDEX_ON)                                                                                   \
    X(RETURN)       /* to a caller that is not in the program */                                                       \
    /* VALU. */                                                                                                        \
    X(READ_LANE) X(LANE_SELECT) X(DIV_FMAS) X(INTERP) X(DPP) X(TRANS) X(PERMLANE) X(FMA64) X(DOT) X(SHIFT64)           \
    X(SPECIAL_SOURCE) /* src_vccz, src_execz or src_lds_direct */                                                      \
    X(PARTIAL)      /* places its result in part of a register */                                                      \
    X(NARROWING) X(FP4_STOCHASTIC) X(ACC_READ) X(ACC_WRITE) X(XDL) X(SGEMM) X(DGEMM16) X(DGEMM4)                       \
    /* Memory. */                                                                                                      \
    X(LOAD)         /* whatever returns a result through a counter */                                                  \
    X(STORE)        /* atomics too */                                                                                  \
    X(WIDE_STORE) X(FLAT) X(GDS) X(GWS) X(ADDTID)                                                                      \
    X(LDS_TRANSFER) /* between memory and LDS */                                                                       \
    X(LDS_ACCESS)   /* a DS instruction that reads or writes bytes of LDS */                                           \
    X(WBL2)                                                                                                            \
    X(OWN_MEMORY)   /* a scalar load of the kernel's arguments, or a buffer store to its scratch */                    \
    /* At fault alone. */                                                                                              \
    X(SELF_OVERWRITE) X(LAST_SHIFT_AMOUNT) X(UNEXPANDED) X(INVALID)

#define AS_NUMBER(name) CLASS_##name,
enum { CLASS_LIST(AS_NUMBER) CLASS_COUNT };
#undef AS_NUMBER
// clang-format on

#define IS(name) ((Classes)1 << CLASS_##name)

#define ANY_DGEMM (IS(DGEMM16) | IS(DGEMM4))
#define ANY_MFMA (IS(XDL) | IS(SGEMM) | ANY_DGEMM)
#define ANY_VECTOR_MEMORY (IS(VMEM) | IS(DS) | IS(EXPORT))
#define ANY_VECTOR (IS(VALU) | ANY_VECTOR_MEMORY)
#define MODE_WRITES (IS(INDEX_ON) | IS(SETVSKIP) | IS(SETREG))
#define ANY_WORK (ANY_VECTOR | IS(SALU) | IS(SMEM) | IS(OTHER))

/* Those that follow from the opcode alone. */
Classes opcode_classes(Opcode opcode);

/* Those that its modifiers and the shapes of its operands add. */
Classes form_classes(const Target *target, const Inst *inst, Classes known);
