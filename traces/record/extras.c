#include "traces/record/extras.h"

#include "traces/format/codes.h"
#include "traces/format/stale_cause.h"

unsigned extras_kinds(bool stale, bool has_outsiders) {
    if (stale)
        return UINT_MAX;
    return 1 << STEP_PROBE | 1 << STEP_FIXED_LATENCY | (has_outsiders ? 1 << STEP_SMEM | 1 << STEP_VMEM : 0);
}

static void share_memory(const ExtraSink *sink, const Inst *inst, const uint64_t *sectors, size_t sector_count,
                         uint64_t moment) {
    if (!sink->outsiders)
        return;
    const Unit unit = inst_info(inst)->unit;
    const Reached reached = {inst, sectors, unit == UNIT_SMEM || unit == UNIT_VMEM ? sector_count : 0};
    if (sink->extras) {
        inputs_reach(sink->inputs, sectors, reached.sector_count);
        outsiders_catch_up(sink->outsiders, sink->backlog);
        outsiders_reveal(sink->outsiders, &reached, sink->rank, moment, sink->extras);
    } else {
        outsiders_note(sink->outsiders, sink->backlog, &reached);
    }
}

static void add_substitutions(const Code *code, const Wave *wave, const Op *first, const ExtraSink *sink) {
    static const ExtraKind kinds[] = {
        [SUBSTITUTE_REGISTER] = EXTRA_REGISTER,
        [SUBSTITUTE_LDS] = EXTRA_LDS,
        [SUBSTITUTE_REPEAT] = EXTRA_REPEAT,
    };
    SubstitutionList *log = stale_log(wave);
    for (size_t i = 0; i < log->count; i++) {
        const Substitution *done = &log->items[i];
        Extra extra = {kinds[done->kind], sink->moment + 2 * (done->op - first) + done->after, done->number, done->size,
                       done->bytes};
        if (done->kind == SUBSTITUTE_REGISTER)
            extra.number = register_code(done->number);
        if (done->kind == SUBSTITUTE_REPEAT) {
            share_memory(sink, code->ops[done->number].inst, done->bytes, done->size / sizeof(uint64_t), extra.moment);
            extra.size = 0;
        }
        if (sink->extras && done->kind == SUBSTITUTE_CAUSE)
            stale_cause_append(sink->extras, extra.moment, done->bytes);
        else if (sink->extras)
            extra_append(sink->extras, extra);
        g_free(done->bytes);
    }
    log->count = 0;
}

/* What a hardware register or a timer read depends on the machine. */
static void add_probed_result(const Wave *wave, const Inst *inst, const ExtraSink *sink) {
    const Operand *result = inst_operand(inst, ROLE_DST);
    if (!result || !result->count || result->reg + result->count > SCALAR_REG_COUNT)
        return;
    extra_append(sink->extras, (Extra){EXTRA_REGISTER, sink->moment + 1, register_code(result->reg),
                                       result->count * sizeof(uint32_t), (const uint8_t *)&wave->scalar[result->reg]});
}

void extras_gather(const Job *job, const Wave *wave, uint32_t op, const ExtraSink *sink) {
    const Footprint *footprint = wave->memory.footprint;
    const Step *step = &job->steps[op];
    const Op *first = &job->code->ops[op];
    const bool accesses = step->kind == STEP_SMEM || step->kind == STEP_VMEM;
    const bool is_outsiders_load = !sink->extras && accesses && !(step->flags & STEP_WRITES);
    if (kind_has_passage(step->kind) && !is_outsiders_load)
        share_memory(sink, first->inst, footprint->sectors, accesses ? footprint->sector_count : 0, sink->moment);
    if (wave->stale)
        add_substitutions(job->code, wave, first, sink);
    if (sink->extras && step->flags & STEP_PROBES)
        add_probed_result(wave, first->inst, sink);
}
