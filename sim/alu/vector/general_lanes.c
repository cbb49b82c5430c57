/* Runs a vector operation whatever its modifiers, MODE and marks. */
#include <fenv.h>

#include "sim/alu/vector/stages.h"

/* One instruction on its way through the stages. */
typedef struct Execution {
    Wave *wave;
    const Plan *plan;
    const Lanes *constants;
    Inputs inputs;
    LaneMask active;     /* the lanes that it writes */
    LaneMask has_source; /* those whose DPP source is there */
    LaneMask flags, any_unset;
    LaneMask unset[MAX_DWORDS];
    Lanes result[MAX_DWORDS];
    Lanes scratch[MAX_SOURCES][MAX_DWORDS];
} Execution;

static void permute(Lanes *restrict to, const Lanes *from, const Dpp *dpp, LaneMask has_source) {
#ifdef __AVX2__
    /* Eight neighbours read from at most two groups of eight: those of the first and of the last of them. */
    const __m256i *groups = (const __m256i *)from;
    for (int lane = 0; lane < WAVE_LANES; lane += 8) {
        const unsigned first = dpp->from.u32[lane] / 8, last = dpp->from.u32[lane + 7] / 8;
        const __m256i index = _mm256_load_si256((const __m256i *)&dpp->from.u32[lane]);
        const __m256i in_first = _mm256_cmpeq_epi32(_mm256_srli_epi32(index, 3), _mm256_set1_epi32(first));
        *(__m256i *)&to->u32[lane] = _mm256_blendv_epi8(_mm256_permutevar8x32_epi32(groups[last], index),
                                                        _mm256_permutevar8x32_epi32(groups[first], index), in_first);
    }
#else
    FOR_EACH_LANE (lane)
        to->u32[lane] = from->u32[dpp->from.u32[lane]];
#endif
    if (has_source == ALL_LANES)
        return;
    Lanes keep;
    lanes_from_mask(&keep, has_source);
    FOR_ALL_LANES (lane)
        to->u32[lane] &= keep.u32[lane];
}

/* Moves each lane's bit as its value moves. A lane with no source gets 0. */
static LaneMask permute_mask(const Dpp *dpp, LaneMask mask) {
    if (mask == 0 || mask == ALL_LANES)
        return mask & dpp->has_from;
    Lanes bits, moved;
    lanes_from_mask(&bits, mask);
    permute(&moved, &bits, dpp, ALL_LANES);
    return lanes_signs(&moved) & dpp->has_from;
}

static bool goes_through_dpp(const Plan *plan, const Source *source, unsigned slot) {
    return plan->dpp && slot == 0 && is_vector_source(source);
}

static const Lanes *fetch_through_dpp(Execution *run, const Source *source) {
    Lanes *scratch = run->scratch[0];
    for (unsigned dword = 0; dword < source->dwords; dword++)
        permute(&scratch[dword], &run->wave->vector[source->index + dword], run->plan->dpp, run->has_source);
    if (source->kind == SOURCE_VECTOR)
        return scratch;
    return PER_PATH(shape_vector)(source, run->plan->semantic.traits, scratch, scratch);
}

/* Says whether any source has an unset lane, active or not. */
static bool fetch_inputs(Execution *run, const Source *sources) {
    LaneMask any_unset = 0;
    for (unsigned slot = 0; slot < run->plan->source_count; slot++) {
        const Source *source = &sources[slot];
        const Lanes *lanes = goes_through_dpp(run->plan, source, slot)
                                 ? fetch_through_dpp(run, source)
                                 : fetch_source(run->wave, run->plan, run->constants, source, source->kind,
                                                source->index, source->dwords, run->scratch[slot]);
        if (~run->inputs.mode & input_denormal_bit(source->number)) {
            PER_PATH(flush_denormals)(run->scratch[slot], lanes, source->number);
            lanes = run->scratch[slot];
        }
        run->inputs.lanes[slot] = lanes;
        for (unsigned dword = 0; dword < source->dwords; dword++)
            any_unset |= source_unset(run->wave, source->kind, source->index, dword);
    }
    return any_unset;
}

static void mark_pass(Execution *run, unsigned pass) {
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
        (plan, &run->inputs, unset, &run->result[pass], plan->pass_count > 1 ? 1 : plan->result_dwords,
         &run->unset[pass]);
}

static LaneMask call_kernel(const Plan *plan, const Inputs *in, Lanes *out) {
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

/* Leaves the pass's result and marks from `dword` on. */
static void run_pass(Execution *run, unsigned pass) {
    const Plan *plan = run->plan;
    const bool any_unset = fetch_inputs(run, plan->sources[pass]);
    run->flags = call_kernel(plan, &run->inputs, &run->result[pass]);
    if (any_unset)
        mark_pass(run, pass);
    if (plan->number != NUMBER_BITS)
        PER_PATH(finish_float)(plan, &run->result[pass], run->inputs.mode);
}

/* A dword has one mark, so writing part of it leaves the mark only if the rest had one too. */
static void place_result(Execution *run) {
    const Plan *plan = run->plan;
    place(run->result, run->result, &run->wave->vector[plan->result], plan->placings[0]);
    if (plan->placings[0].kept)
        run->unset[0] &= run->wave->vector_unset[plan->result];
    if (plan->pass_count > 1) {
        place(run->result, &run->result[1], run->result, plan->placings[1]);
        run->unset[0] |= run->unset[1];
    }
}

/* `control_unset` has the lanes whose EXEC bit or flag is unset. */
static void write_results(Execution *run, LaneMask control_unset) {
    Wave *wave = run->wave;
    const Plan *plan = run->plan;
    const LaneMask active = run->active;
    for (unsigned dword = 0; dword < plan->result_dwords; dword++) {
        LaneMask *unset = &wave->vector_unset[plan->result + dword];
        merge_result(&wave->vector[plan->result + dword], &run->result[dword], active);
        *unset = (*unset & ~active) | ((run->unset[dword] | control_unset) & active);
    }
    const LaneMask flags_unset = (run->any_unset | control_unset) & active;
    if (plan->flags_out != NO_FLAGS)
        set_scalar_pair(wave, plan->flags_out, run->flags & active, flags_unset);
    if (plan->writes_exec)
        set_scalar_pair(wave, REG_EXEC, run->flags & active, flags_unset);
}

/* Gives their marks. */
static LaneMask read_flags(const Wave *wave, const Plan *plan, LaneMask *flags) {
    const Reg reg = plan->flags_in;
    if (reg < REG_SCC) {
        *flags = pair_at(wave->scalar, reg);
        return pair_at(wave->scalar_unset, reg);
    }
    *flags = reg == NO_FLAGS ? plan->fixed_flags : is_derived(reg) ? derived_value(wave, reg) : wave->scalar[reg];
    return reg == NO_FLAGS ? 0 : source_unset(wave, SOURCE_SHAPED_SCALAR, reg, 0) & 1;
}

void PER_PATH(plan_run)(Wave *wave, const Plan *plan, const Lanes *constants) {
    Execution run; /* its lanes are left as they are: clearing them would cost more than the operation */
    run.wave = wave;
    run.plan = plan;
    run.constants = constants;
    run.inputs = (Inputs){{run.result, run.result, run.result},
                          .mode = (wave->scalar[REG_MODE] & ~plan->mode_clear) | plan->mode_set};
    run.active = wave_exec(wave);
    run.any_unset = run.flags = 0;
    memset(run.unset, 0, sizeof run.unset);
    if (plan->dpp) {
        run.has_source = permute_mask(plan->dpp, run.active);
        run.active &= plan->dpp->enabled & (plan->dpp->reads_zero ? ALL_LANES : run.has_source);
    }
    const LaneMask control_unset = read_flags(wave, plan, &run.inputs.flags) | pair_at(wave->scalar_unset, REG_EXEC);
    for (unsigned pass = 0; pass < plan->pass_count; pass++)
        run_pass(&run, pass);
    if (plan->is_placed)
        place_result(&run);
    write_results(&run, control_unset);
}
