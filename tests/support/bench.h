/* One wave on which a test runs single instructions, with no engine around it. */
#pragma once

#include "sim/exec/code.h"

enum { BENCH_VGPRS = 40, BENCH_AGPRS = 8, BENCH_VECTORS = BENCH_VGPRS + BENCH_AGPRS };

/* Rounding to nearest with denormals kept, as compilers ask for. */
enum { BENCH_MODE = 0xf << MODE_DENORM_SHIFT | MODE_DX10_CLAMP | MODE_IEEE };

typedef struct Bench {
    Lanes vector[BENCH_VECTORS];
    LaneMask vector_unset[BENCH_VECTORS];
    Wave wave;
    Workgroup group;
    Dispatch dispatch;
    Program program;
    Function function;
    Code code;
} Bench;

Bench *bench_create(const char *mcpu, VectorPath path);
void bench_destroy(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_destroy)

/* Makes every register zero and set, but for a full EXEC and BENCH_MODE. */
void bench_reset(Bench *bench);

/* Runs an instruction that alu_prepare takes. The test fails on any other. */
void bench_run(Bench *bench, const Inst *inst);

/* Lays out the operands of `inst`, whose opcode and modifiers are set, and gives each registers of its own:
 * below 40 in its file, with the result at 0. */
void inst_give_registers(const Target *target, Inst *inst);
