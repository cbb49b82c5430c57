#include "sim/alu/vector/stages.h"

#include "sim/alu/vector/elements.h"

#define SIGN_BIT 0x80000000u

ALWAYS_INLINE void pick_field(Lanes *to, const Lanes *from, Field field) {
    FOR_ALL_LANES (lane)
        to->u32[lane] = field_of(field, from->u32[lane]);
}

static __attribute__((noinline)) void widen_f16_exactly(Lanes *to, const Lanes *from, const Field *field) {
    const Field copy = *field;
    FOR_ALL_LANES_COMPACTLY(lane)
    to->f32[lane] = small_float_decode(FLOAT_F16, field_of(copy, from->u32[lane]));
}

/* The host's instruction makes signalling NaNs quiet, which only an operation that CHOOSES can tell. */
ALWAYS_INLINE void widen_f16(Lanes *to, const Lanes *from, const Field *field, G_GNUC_UNUSED unsigned traits) {
#ifdef __F16C__
    if (LIKELY(!field->left && field->right % 16 == 0 && !(traits & CHOOSES && has_f16_nan(from)))) {
        const __m256i *groups = (const __m256i *)from, right = _mm256_set1_epi32(field->right),
                      keep = _mm256_set1_epi32(field->keep), flip = _mm256_set1_epi16(field->flip);
        UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += 16, groups += 2) {
            const __m256i packed = _mm256_packus_epi32(_mm256_srlv_epi32(groups[0], right) & keep,
                                                       _mm256_srlv_epi32(groups[1], right) & keep);
            const __m256i halves = _mm256_permute4x64_epi64(packed, 0xd8) ^ flip;
            _mm256_store_ps(&to->f32[lane], _mm256_cvtph_ps(_mm256_castsi256_si128(halves)));
            _mm256_store_ps(&to->f32[lane + 8], _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1)));
        }
        return;
    }
#endif
    widen_f16_exactly(to, from, field);
}

/* Each branch leaves out the steps that its fields do not need. */
void PER_PATH(shape_vector)(Lanes *to, const Lanes *from, const Source *source, unsigned traits) {
    const Field *field = &source->field;
    for (unsigned dword = source->dwords; dword > 1; dword--)
        pick_field(to++, from++, (Field){.keep = UINT32_MAX});
    if (source->number == NUMBER_F16)
        widen_f16(to, from, field, traits);
    else if (field->right)
        pick_field(to, from, (Field){field->left, field->right, field->keep, field->flip});
    else if (field->swapped)
        pick_field(to, from, (Field){0, 0, field->keep, field->flip, field->swapped});
    else
        pick_field(to, from, (Field){0, 0, field->keep, field->flip});
}

void PER_PATH(permute)(Lanes *restrict to, const Lanes *from, const Dpp *dpp, LaneMask zeroed) {
#ifdef __AVX2__
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += DPP_GROUP) {
        const uint8_t *groups = dpp->groups[lane / DPP_GROUP];
        const __m256i index = _mm256_load_si256((const __m256i *)&dpp->from.u32[lane]);
        const __m256 first = _mm256_permutevar8x32_ps(_mm256_load_ps(&from->f32[groups[0]]), index);
        const __m256 second = _mm256_permutevar8x32_ps(_mm256_load_ps(&from->f32[groups[1]]), index);
        _mm256_store_ps(&to->f32[lane], _mm256_blendv_ps(first, second, _mm256_castsi256_ps(index)));
    }
#else
    FOR_EACH_LANE (lane)
        to->u32[lane] = from->u32[dpp->from.u32[lane] % WAVE_LANES];
#endif
    static const Lanes zeros;
    if (zeroed)
        merge_registers(to, &zeros, 1, zeroed);
}

static uint32_t scalar_dword(const Wave *wave, Reg reg, unsigned dword) {
    if (reg >= REG_SCC && dword)
        return 0;
    return is_derived(reg) ? derived_value(wave, reg) : wave->scalar[reg + dword];
}

LaneMask PER_PATH(shape_scalar)(Lanes *to, const Wave *wave, const Source *source) {
    LaneMask unset = 0;
    for (unsigned dword = 0; dword < source->dwords; dword++) {
        const uint32_t value = scalar_dword(wave, source->index, dword);
        unset |= source_unset(wave, SOURCE_SHAPED_SCALAR, source->index, dword);
        broadcast(&to[dword], dword + 1 == source->dwords ? shape_uniform(source, value) : value);
    }
    return unset;
}

/* To the low half of each lane. */
ALWAYS_INLINE void narrow_to_f16(Lanes *to, const Lanes *from, Narrowing how) {
#ifdef __F16C__
    if (how.rounding == ROUND_NEAREST_EVEN && !how.saturate) {
#pragma GCC unroll 8
        for (int lane = 0; lane < WAVE_LANES; lane += 8) {
            const __m128i halves = _mm256_cvtps_ph(_mm256_load_ps(&from->f32[lane]), _MM_FROUND_TO_NEAREST_INT);
            _mm256_store_si256((__m256i *)&to->u32[lane], _mm256_cvtepu16_epi32(halves));
        }
        return;
    }
#endif
    const Lanes copy = *from;
    FOR_EACH_LANE (lane)
        to->u32[lane] = small_float_encode(FLOAT_F16, copy.f32[lane], how);
}

ALWAYS_INLINE void flush_below(Lanes *to, const Lanes *from, uint32_t sign, int32_t smallest_normal) {
    FOR_ALL_LANES (lane)
        to->u32[lane] = from->u32[lane] & ((int32_t)(from->u32[lane] & (sign - 1)) < smallest_normal ? sign : ~0u);
}

void PER_PATH(flush_denormals)(Lanes *to, const Lanes *from, Number number) {
    if (number != NUMBER_F64) {
        flush_below(to, from, SIGN_BIT, f32_to_bits(number == NUMBER_F16 ? 0x1p-14f : 0x1p-126f));
        return;
    }
    FOR_ALL_LANES (lane) {
        const uint32_t low = from[0].u32[lane], high = from[1].u32[lane], keep = high & 0x7ff00000 ? ~0u : 0;
        to[0].u32[lane] = low & keep;
        to[1].u32[lane] = high & (keep | SIGN_BIT);
    }
}

/* Minus zero comes out of both as plus zero. */
#define SCALED_BY(value, factor) ((value) == 0 ? 0 : (value) * (factor))
#define CLAMPED_TO_UNIT(value, keeps_nan) ((value) > 1 ? 1 : (value) > 0 || ((keeps_nan) && isnan(value)) ? (value) : 0)

static void scale_result(Lanes *result, Number number, unsigned omod) {
    static const float factors[] = {1, 2, 4, 0.5f};
    const float factor = factors[omod & 3];
    if (number == NUMBER_F64)
        FOR_EACH_LANE (lane)
            store_F64(result, lane, SCALED_BY(load_F64(result, lane), factor));
    else
        FOR_EACH_LANE (lane)
            result->f32[lane] = SCALED_BY(result->f32[lane], factor);
}

static void clamp_result(Lanes *result, Number number, bool keeps_nan) {
    if (number == NUMBER_F64)
        FOR_EACH_LANE (lane)
            store_F64(result, lane, CLAMPED_TO_UNIT(load_F64(result, lane), keeps_nan));
    else
        FOR_EACH_LANE (lane)
            result->f32[lane] = CLAMPED_TO_UNIT(result->f32[lane], keeps_nan);
}

void PER_PATH(finish_float)(const Plan *plan, Lanes *result, uint32_t mode) {
    const Number number = plan->number;
    const bool flushes = !(mode & output_denormal_bit(number));
    if (plan->omod && flushes && !(mode & MODE_IEEE))
        scale_result(result, number, plan->omod);
    if (plan->clamp)
        clamp_result(result, number, !(mode & MODE_DX10_CLAMP));
    if (number == NUMBER_F16) {
        narrow_to_f16(result, result, narrowing_of(mode));
        if (flushes)
            flush_below(result, result, 0x8000, 0x400);
    } else if (flushes) {
        PER_PATH(flush_denormals)(result, result, number);
    }
}

ALWAYS_INLINE void place(Lanes *to, const Lanes *result, const Lanes *old, Placing placing) {
    FOR_ALL_LANES (lane) {
        const uint32_t extended = (int32_t)(result->u32[lane] << placing.left) >> placing.right;
        to->u32[lane] = (extended << placing.shift & placing.written) | (old->u32[lane] & placing.kept);
    }
}

void PER_PATH(place_results)(const Plan *plan, Lanes *to, const Lanes *results, const Lanes *old) {
    const Placing placing = plan->placing;
    if (plan->pass_count > 1)
        place(to, &results[1], &results[0], (Placing){.shift = 16, .written = UINT32_MAX, .kept = UINT16_MAX});
    else if (placing.right | placing.kept)
        place(to, results, old, placing);
    else
        place(to, results, old, (Placing){.shift = placing.shift, .written = placing.written});
}

void PER_PATH(merge_result)(Lanes *to, const Lanes *from, unsigned dwords, LaneMask active) {
    if (active != ALL_LANES)
        merge_registers(to, from, dwords, active);
    else
        for (unsigned dword = 0; dword < dwords; dword++)
            FOR_ALL_LANES (lane)
                to[dword].u32[lane] = from[dword].u32[lane];
}
