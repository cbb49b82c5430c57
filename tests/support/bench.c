#include "tests/support/bench.h"

#include <check.h>

#include "isa/opcodes/names.h"
#include "isa/opcodes/operands.h"

Bench *bench_create(const char *mcpu, VectorPath path) {
    Bench *bench = g_aligned_alloc0(1, sizeof *bench, _Alignof(Bench));
    Diag diag;
    ck_assert_msg(target_parse(mcpu, &bench->program.target, (Span){0}, &diag), "%s", diag.text);
    bench->dispatch = (Dispatch){.program = &bench->program, .entry = &bench->function, .bare = true};
    bench->group.dispatch = bench->code.dispatch = &bench->dispatch;
    bench->code.blocks = g_ptr_array_new_with_free_func(g_aligned_free);
    bench->code.context = (OpContext){.target = &bench->program.target,
                                      .path = path,
                                      .vgpr_count = BENCH_VGPRS,
                                      .agpr_count = BENCH_AGPRS,
                                      .code = &bench->code};
    bench_reset(bench);
    return bench;
}

void bench_destroy(Bench *bench) {
    g_ptr_array_unref(bench->code.blocks);
    g_aligned_free(bench);
}

void bench_reset(Bench *bench) {
    memset(bench->vector, 0, sizeof bench->vector);
    memset(bench->vector_unset, 0, sizeof bench->vector_unset);
    bench->wave = (Wave){.scalar = {[REG_EXEC] = UINT32_MAX, [REG_EXEC + 1] = UINT32_MAX, [REG_MODE] = BENCH_MODE},
                         .vector = bench->vector,
                         .vector_unset = bench->vector_unset,
                         .vector_count = BENCH_VECTORS,
                         .group = &bench->group};
}

void bench_run(Bench *bench, const Inst *inst) {
    Op op = {.inst = inst};
    bench->code.context.indexes_registers = bench->wave.scalar[REG_MODE] & MODE_GPR_INDEX;
    if (!alu_prepare(&op, &bench->code.context))
        ck_abort_msg("%s has no semantic", opcode_name(&bench->program.target, inst->opcode));
    op.run(&bench->wave, &op);
    g_ptr_array_set_size(bench->code.blocks, 0);
}

static bool is_scalar(const OpInfo *info, const Operand *operand) {
    if (operand->role == ROLE_DST && info->traits & SCALAR_DST)
        return true;
    if (info->traits & IGNORES_EXEC && (operand->role == ROLE_SRC1 || info->traits & MERGES_DST))
        return operand->role != ROLE_DST;
    return info->unit < UNIT_VALU || operand->flags & OPERAND_MASK || operand->role == ROLE_SDST ||
           operand->role >= ROLE_BASE;
}

void inst_give_registers(const Target *target, Inst *inst) {
    inst_lay_out(target, inst);
    for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++)
        if (operand->role != ROLE_IMPLICIT)
            operand->reg = (is_scalar(inst_info(inst), operand) ? REG_S0 : REG_V0) + 8 * (operand->role % 5);
}
