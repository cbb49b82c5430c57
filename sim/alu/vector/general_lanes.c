/* Runs a vector operation whatever its modifiers, MODE and marks. */
#include <fenv.h>

#include "sim/alu/vector/stages.h"

/* What a runner knows beforehand of its plans. */
typedef struct Outline {
    unsigned pass_count;
    bool is_narrow; /* each source is one dword */
} Outline;

/* One instruction on its way through the stages. */
typedef struct Execution {
    Wave *wave;
    const Plan *plan;
    Inputs inputs;
    LaneMask active;     /* the lanes that it writes */
    LaneMask has_source; /* those whose DPP source is there */
    LaneMask flags, any_unset;
    LaneMask unset[MAX_DWORDS];
    Lanes result[MAX_DWORDS];
    Lanes scratch[MAX_SOURCES][MAX_DWORDS];
} Execution;

/* Moves each lane's bit as its value moves. A lane with no source gets 0. */
static LaneMask permute_mask(const Dpp *dpp, LaneMask mask) {
    if (mask == 0 || mask == ALL_LANES)
        return mask & dpp->has_from;
    Lanes bits, moved;
    signs_from_mask(&bits, mask);
    PER_PATH(permute)(&moved, &bits, dpp, 0);
    return lanes_signs(&moved) & dpp->has_from;
}

static bool goes_through_dpp(const Plan *plan, const Source *source, unsigned slot) {
    return plan->dpp && slot == 0 && is_vector_source(source);
}

static const Lanes *fetch_through_dpp(Execution *run, const Source *source, const Lanes *from) {
    Lanes *scratch = run->scratch[0];
    for (unsigned dword = 0; dword < source->dwords; dword++)
        PER_PATH(permute)(&scratch[dword], &from[dword], run->plan->dpp, run->active & ~run->has_source);
    if (source->kind == SOURCE_SHAPED_VECTOR)
        PER_PATH(shape_vector)(scratch, scratch, source, run->plan->semantic.traits);
    return scratch;
}

/* Says whether any source has an unset lane, active or not. */
ALWAYS_INLINE bool fetch_inputs(Execution *run, const Wave *wave, const Plan *plan, const Source *sources,
                                Outline outline) {
    LaneMask any_unset = 0;
    for (unsigned slot = 0; slot < plan->source_count; slot++) {
        const Source *source = &sources[slot];
        const unsigned dwords = outline.is_narrow ? 1 : source->dwords;
        const Lanes *lanes =
            goes_through_dpp(plan, source, slot)
                ? fetch_through_dpp(run, source,
                                    find_source(wave, plan, SOURCE_VECTOR, source->index, dwords, &any_unset))
                : fetch_source(wave, plan->general, source, source->kind, source->index, dwords, run->scratch[slot],
                               &any_unset);
        if (UNLIKELY(~run->inputs.mode & source->denormal_bit)) {
            PER_PATH(flush_denormals)(run->scratch[slot], lanes, source->number);
            lanes = run->scratch[slot];
        }
        run->inputs.lanes[slot] = lanes;
    }
    return any_unset;
}

static __attribute__((noinline)) void mark_pass(Execution *run, unsigned pass) {
    const Plan *plan = run->plan;
    LaneMask unset[MAX_SOURCES][MAX_DWORDS] = {0}, any_unset = 0;
    for (unsigned slot = 0; slot < plan->source_count; slot++) {
        const Source *source = &plan->sources[pass][slot];
        for (unsigned dword = 0; dword < source->dwords; dword++) {
            LaneMask lanes = source_unset(run->wave, source->kind, source->index, dword);
            if (goes_through_dpp(plan, source, slot))
                lanes = permute_mask(plan->dpp, lanes) & run->has_source;
            any_unset |= unset[slot][dword] = lanes & run->active;
        }
    }
    run->any_unset |= any_unset;
    if (any_unset && plan->result_dwords)
        PER_PATH(carry_marks)
    (plan, &run->inputs, unset, &run->result[pass], plan->pass_count > 1 ? 1 : plan->result_dwords, &run->unset[pass]);
}

ALWAYS_INLINE LaneMask call_kernel(const Plan *plan, const Inputs *in, Lanes *out) {
    static const int host_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const unsigned rounding =
        plan->semantic.traits & ROUNDS ? (in->mode & rounding_bits(plan->number)) >> mode_shift(plan->number) : 0;
    if (rounding)
        fesetround(host_roundings[rounding]);
    const LaneMask flags = plan->semantic.kernel(out, in->lanes[0], in->lanes[1], in->lanes[2], in->flags, in->mode);
    if (rounding)
        fesetround(FE_TONEAREST);
    return flags;
}

/* Runs each pass, and gives where the results are: in their registers already, if nothing stands in the way. */
ALWAYS_INLINE Lanes *run_passes(Execution *run, const Wave *wave, const Plan *plan, Outline outline) {
    Lanes *results = run->result;
    for (unsigned pass = 0; pass < outline.pass_count; pass++) {
        const bool any_unset = fetch_inputs(run, wave, plan, plan->sources[pass], outline);
        if (outline.pass_count == 1 && run->active == ALL_LANES && plan->result_dwords && !plan->is_placed &&
            !any_unset)
            results = &wave->vector[plan->result];
        run->flags = call_kernel(plan, &run->inputs, &results[pass]);
        if (UNLIKELY(any_unset))
            mark_pass(run, pass);
        if (plan->number != NUMBER_BITS)
            PER_PATH(finish_float)(plan, &results[pass], run->inputs.mode);
    }
    return results;
}

/* A dword has one mark, so writing part of it leaves the mark only if the rest had one too. */
ALWAYS_INLINE Lanes *place_result(Execution *run, const Wave *wave, const Plan *plan, Outline outline) {
    Lanes *old = &wave->vector[plan->result],
          *to = run->active == ALL_LANES && plan->result_dwords == 1 ? old : run->result;
    PER_PATH(place_results)(plan, to, run->result, old);
    if (outline.pass_count > 1)
        run->unset[0] |= run->unset[1];
    else if (plan->placing.kept)
        run->unset[0] &= wave->vector_unset[plan->result];
    return to;
}

/* `control_unset` has the lanes whose EXEC bit or flag is unset. */
ALWAYS_INLINE void write_marks_and_flags(const Execution *run, Wave *wave, const Plan *plan, LaneMask control_unset) {
    const LaneMask active = run->active;
    for (unsigned dword = 0; dword < plan->result_dwords; dword++) {
        LaneMask *unset = &wave->vector_unset[plan->result + dword];
        *unset = (*unset & ~active) | ((run->unset[dword] | control_unset) & active);
    }
    const LaneMask flags_unset = (run->any_unset | control_unset) & active;
    if (plan->flags_out != NO_FLAGS)
        set_scalar_pair(wave, plan->flags_out, run->flags & active, flags_unset);
    if (plan->writes_exec)
        set_scalar_pair(wave, REG_EXEC, run->flags & active, flags_unset);
}

/* Gives their marks. */
ALWAYS_INLINE LaneMask read_flags(const Wave *wave, const Plan *plan, LaneMask *flags) {
    const Reg reg = plan->flags_in;
    if (reg < REG_SCC) {
        *flags = pair_at(wave->scalar, reg);
        return pair_at(wave->scalar_unset, reg);
    }
    *flags = reg == NO_FLAGS ? plan->fixed_flags : is_derived(reg) ? derived_value(wave, reg) : wave->scalar[reg];
    return reg == NO_FLAGS ? 0 : source_unset(wave, SOURCE_SHAPED_SCALAR, reg, 0) & 1;
}

ALWAYS_INLINE void run_plan(Wave *wave, const Plan *plan, Outline outline) {
    Execution run; /* its lanes are left as they are: clearing them would cost more than the operation */
    run.wave = wave;
    run.plan = plan;
    run.inputs = (Inputs){{run.result, run.result, run.result},
                          .mode = (wave->scalar[REG_MODE] & ~plan->mode_clear) | plan->mode_set};
    run.active = wave_exec(wave);
    run.any_unset = run.flags = 0;
    memset(run.unset, 0, sizeof run.unset);
    if (plan->dpp) {
        run.has_source = permute_mask(plan->dpp, run.active);
        run.active = dpp_active(plan->dpp, run.active, run.has_source);
    }
    const LaneMask control_unset = read_flags(wave, plan, &run.inputs.flags) | pair_at(wave->scalar_unset, REG_EXEC);
    const Lanes *results = run_passes(&run, wave, plan, outline);
    if (plan->is_placed)
        results = place_result(&run, wave, plan, outline);
    if (results == run.result)
        PER_PATH(merge_result)(&wave->vector[plan->result], results, plan->result_dwords, run.active);
    write_marks_and_flags(&run, wave, plan, control_unset);
}

static void run_narrow(Wave *wave, const Plan *plan) {
    run_plan(wave, plan, (Outline){1, true});
}

static void run_wide(Wave *wave, const Plan *plan) {
    run_plan(wave, plan, (Outline){1, false});
}

static void run_packed(Wave *wave, const Plan *plan) {
    run_plan(wave, plan, (Outline){MAX_PASSES, true});
}

PlanRunner *PER_PATH(plan_runner)(const Plan *plan) {
    if (plan->pass_count > 1)
        return run_packed;
    for (unsigned slot = 0; slot < plan->source_count; slot++)
        if (plan->sources[0][slot].dwords > 1)
            return run_wide;
    return run_narrow;
}
