#include "traces/record/extras.h"

#include "sim/stale/stale.h"
#include "traces/format/codes.h"

static void share_memory(Outsiders *outsiders, Reached reached, uint64_t moment, Bytes *extras) {
    const Unit unit = inst_info(reached.inst)->unit;
    if (unit != UNIT_SMEM && unit != UNIT_VMEM)
        reached.sector_count = 0;
    if (outsiders && extras)
        outsiders_reveal(outsiders, &reached, moment, extras);
    else if (outsiders)
        outsiders_note(outsiders, &reached);
}

static void add_substitutions(const Issue *issue, const Code *code, Outsiders *outsiders, Bytes *extras) {
    static const ExtraKind kinds[] = {
        [SUBSTITUTE_CAUSE] = EXTRA_TOO_EARLY,
        [SUBSTITUTE_REGISTER] = EXTRA_REGISTER,
        [SUBSTITUTE_LDS] = EXTRA_LDS,
        [SUBSTITUTE_REPEAT] = EXTRA_REPEAT,
    };
    SubstitutionList *log = stale_log(issue->wave);
    for (size_t i = 0; i < log->count; i++) {
        const Substitution *done = &log->items[i];
        Extra extra = {kinds[done->kind], 2 * (done->op - issue->op) + done->after, done->number, done->size,
                       done->bytes};
        if (done->kind == SUBSTITUTE_REGISTER)
            extra.number = register_code(done->number);
        if (done->kind == SUBSTITUTE_REPEAT) {
            share_memory(outsiders, (Reached){code->ops[done->number].inst, done->bytes, done->size / sizeof(uint64_t)},
                         extra.moment, extras);
            extra.size = 0;
        }
        if (extras)
            extra_append(extras, extra);
        g_free(done->bytes);
    }
    log->count = 0;
}

/* What a hardware register or a timer read depends on the machine. */
static void add_probed_result(const Issue *issue, Bytes *extras) {
    const Operand *result = inst_operand(issue->op->inst, ROLE_DST);
    for (Reg reg = result ? result->reg : 0; result && reg < MIN(result->reg + result->count, SCALAR_REG_COUNT); reg++)
        extra_append(extras, (Extra){EXTRA_REGISTER, 1, register_code(reg), sizeof(uint32_t),
                                     (const uint8_t *)&issue->wave->scalar[reg]});
}

void extras_gather(const Issue *issue, const Code *code, Outsiders *outsiders, Bytes *extras) {
    const Footprint *footprint = issue->wave->memory.footprint;
    const bool accesses = issue->step->kind == STEP_SMEM || issue->step->kind == STEP_VMEM;
    if (issue->passage)
        share_memory(outsiders, (Reached){issue->op->inst, footprint->sectors, accesses ? footprint->sector_count : 0},
                     0, extras);
    if (issue->wave->stale)
        add_substitutions(issue, code, outsiders, extras);
    if (extras && issue->step->flags & STEP_PROBES)
        add_probed_result(issue, extras);
}
