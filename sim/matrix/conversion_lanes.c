#include <float.h>

#include "sim/alu/vector/loops.h"
#include "sim/matrix/conversion.h"
#include "sim/matrix/packing.h"

static void read_values(Conversion conversion, const Lanes *const *in, uint32_t mode, Lanes *restrict values) {
    if (conversion.from != FLOAT_F32) {
        PER_PATH(unpack)(conversion.from, in[0], conversion.count, values);
        settle_nans(values, conversion.count);
        return;
    }
    const unsigned sources = value_sources(conversion);
    for (unsigned i = 0; i < conversion.count; i++)
        FOR_ALL_LANES (lane)
            values[i].u32[lane] = in[i % sources][i / sources].u32[lane];
    if (!(mode & MODE_KEEP_F32_INPUTS))
        PER_PATH(flush_items)(values, conversion.count, FLT_MIN, values);
}

/* Only the exponent of the scale counts. Widening multiplies by it, and narrowing divides. */
static void apply_scale(Conversion conversion, const Lanes *scale, Lanes *restrict values) {
    const bool divides = value_bits(conversion.to) < value_bits(conversion.from);
    Lanes factors;
    FOR_EACH_LANE (lane) {
        const uint32_t exponent = scale->u32[lane] >> F32_MANTISSA_BITS;
        factors.f32[lane] = small_float_decode(FLOAT_E8M0, divides ? 2 * F32_BIAS - exponent : exponent);
    }
    for (unsigned i = 0; i < conversion.count; i++)
        FOR_EACH_LANE (lane) {
            const float value = values[i].f32[lane];
            values[i].f32[lane] = isunordered(value, value) ? value : settle_nan(value * factors.f32[lane]);
        }
}

LaneMask PER_PATH(convert_values)(Lanes *out, const Lanes *a, const Lanes *b, const Lanes *c, LaneMask flags,
                                  uint32_t mode) {
    const Conversion conversion = {.flags = flags};
    const Lanes *const in[MAX_SOURCES] = {a, b, c};
    const bool has_seed = conversion.traits & WITH_SEED;
    Lanes values[MOST_CONVERTED];
    read_values(conversion, in, mode, values);
    if (conversion.traits & WITH_SCALE)
        apply_scale(conversion, has_seed || conversion.traits & TWO_SOURCES ? c : b, values);
    if (conversion.to == FLOAT_F32)
        memcpy(out, values, conversion.count * sizeof *out);
    else
        PER_PATH(pack)(conversion.to, values, conversion.count, mode & MODE_FP16_OVERFLOW, has_seed ? b : NULL, out);
    return 0;
}

/* A register of the result is unset where all the values in it are, or the seed or the scale is. */
static LaneMask result_unset(const Wave *wave, const WideConversion *wide, unsigned index) {
    const Conversion conversion = wide->conversion;
    const unsigned sources = value_sources(conversion), from = value_bits(conversion.from),
                   to = value_bits(conversion.to);
    LaneMask unset = ALL_LANES;
    for (unsigned i = 32 * index / to; i * to < 32 * (index + 1); i++)
        unset &= wide_source_unset(wave, &wide->sources[i % sources], i / sources * from / 32);
    for (unsigned slot = sources; slot < MAX_SOURCES; slot++)
        unset |= wide_source_unset(wave, &wide->sources[slot], 0);
    return unset;
}

void PER_PATH(convert_wide)(Wave *wave, const Op *op) {
    const WideConversion *wide = op->alu.details;
    const LaneMask exec = wave_exec(wave);
    Lanes room[MAX_SOURCES][MOST_CONVERTED], result[MOST_CONVERTED];
    const Lanes *in[MAX_SOURCES];
    LaneMask unset[MOST_CONVERTED];
    wide_source_note_indexing(wave, op->inst);
    for (unsigned slot = 0; slot < MAX_SOURCES; slot++)
        in[slot] = wide_source_fetch(wave, &wide->sources[slot], room[slot]);
    PER_PATH(convert_values)(result, in[0], in[1], in[2], wide->conversion.flags, wave->scalar[REG_MODE]);
    for (unsigned i = 0; i < wide->result.registers; i++)
        unset[i] = result_unset(wave, wide, i);
    for (unsigned i = 0, at = wide->result.first; i < wide->result.registers; i++, at++) {
        lanes_merge(&wave->vector[at], &result[i], exec);
        wave->vector_unset[at] = (wave->vector_unset[at] & ~exec) | (unset[i] & exec);
    }
}
