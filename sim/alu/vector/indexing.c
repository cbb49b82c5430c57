/* Registers chosen through M0: v_movrel*, and GPR indexing. */
#include "sim/alu/vector/plan.h"

static bool add_offset(Wave *wave, const Inst *inst, unsigned vgpr_count, uint32_t offset, unsigned dwords,
                       uint16_t *index) {
    const bool in_bounds = *index < vgpr_count
                               ? indexed_in_bounds(wave, inst, REG_V0 + *index, offset, dwords, vgpr_count)
                               : indexed_in_bounds(wave, inst, REG_A0 + *index - vgpr_count, offset, dwords,
                                                   wave->vector_count - vgpr_count);
    *index += in_bounds ? offset : 0;
    return in_bounds;
}

bool index_register(Wave *wave, const Inst *inst, unsigned vgpr_count, unsigned slot, unsigned dwords,
                    uint16_t *index) {
    const uint32_t m0 = wave->scalar[REG_M0];
    if (!(wave->scalar[REG_MODE] & MODE_GPR_INDEX) || !(m0 >> INDEX_MODE_SHIFT >> slot & 1))
        return true;
    return add_offset(wave, inst, vgpr_count, m0 & INDEX_VALUE_BITS, dwords, index);
}

/* A source that is out of range reads v0. */
static void index_source(Wave *wave, const Inst *inst, const Plan *plan, unsigned slot, Source *source) {
    const bool is_result = slot == 2 && inst_info(inst)->traits & (ACCUMULATES | READS_DST);
    const bool in_range =
        plan->semantic.traits & INDEXED_FROM
            ? add_offset(wave, inst, plan->vgpr_count, wave->scalar[REG_M0], source->dwords, &source->index)
            : index_register(wave, inst, plan->vgpr_count, is_result ? RESULT_SLOT : slot, source->dwords,
                             &source->index);
    if (!in_range)
        source->index = 0;
}

/* A result that is out of range is not written. */
static void index_result(Wave *wave, const Inst *inst, Plan *plan) {
    const bool in_range =
        plan->semantic.traits & INDEXED_TO
            ? add_offset(wave, inst, plan->vgpr_count, wave->scalar[REG_M0], plan->result_dwords, &plan->result)
            : index_register(wave, inst, plan->vgpr_count, RESULT_SLOT, plan->result_dwords, &plan->result);
    if (!in_range)
        plan->result_dwords = 0;
}

__attribute__((noinline)) void run_indexed(Wave *wave, const Op *op) {
    const Plan *plan = op->alu.vector.plan->general;
    const bool is_movrel = plan->semantic.traits & (INDEXED_FROM | INDEXED_TO);
    /* With no lane active the index reaches nothing, and compilers leave it unchecked. */
    const LaneMask exec = wave_exec(wave);
    Plan indexed = *plan;
    for (unsigned pass = 0; exec && pass < plan->pass_count; pass++)
        for (unsigned slot = 0; slot < plan->source_count; slot++)
            if (is_vector_source(&plan->sources[pass][slot]))
                index_source(wave, op->inst, plan, slot, &indexed.sources[pass][slot]);
    if (exec && plan->result_dwords)
        index_result(wave, op->inst, &indexed);
    plan->run(wave, &indexed);

    if (wave->scalar_unset[REG_M0] & (is_movrel ? UINT32_MAX : INDEX_VALUE_BITS))
        for (unsigned dword = 0; dword < indexed.result_dwords; dword++)
            wave->vector_unset[indexed.result + dword] |= exec;
}

void run_indexable(Wave *wave, const Op *op) {
    if (wave->scalar[REG_MODE] & MODE_GPR_INDEX)
        run_indexed(wave, op);
    else
        op->alu.vector.plan->unindexed(wave, op);
}
