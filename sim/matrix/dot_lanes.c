#include <float.h>

#include "sim/alu/bits.h"
#include "sim/matrix/dot.h"
#include "sim/matrix/packing.h"

/* Applies op_sel and negation to a source of two halves. */
static const Lanes *arrange(const Lanes *from, unsigned modifiers, Lanes *restrict room) {
    if (!(modifiers & low_bits(DOT_SOURCE_BITS)))
        return from;
    const unsigned first = modifiers & DOT_FIRST_FROM_HIGH ? 16 : 0, second = modifiers & DOT_SECOND_FROM_LOW ? 0 : 16;
    const uint32_t signs =
        (modifiers & DOT_NEGATES_FIRST ? 1u << 15 : 0) | (modifiers & DOT_NEGATES_SECOND ? 1u << 31 : 0);
    FOR_EACH_LANE (lane)
        room->u32[lane] = ((from->u32[lane] >> first & UINT16_MAX) | from->u32[lane] >> second << 16) ^ signs;
    return room;
}

/* Factors below `smallest` count as zero. So do f32 denormals, whatever MODE says. */
ALWAYS_INLINE LaneMask dot_floats(SmallFloat format, float smallest, Lanes *out, const Lanes *a, const Lanes *b,
                                  const Lanes *c, LaneMask flags) {
    Lanes room, x[2], y[2], sums = *c;
    PER_PATH(unpack)(format, arrange(a, flags, &room), 2, x);
    PER_PATH(unpack)(format, arrange(b, flags >> DOT_SOURCE_BITS, &room), 2, y);
    FOR_EACH_LANE (lane) {
        float sum = flush_under(sums.f32[lane], FLT_MIN);
        sum = fmaf(flush_under(x[0].f32[lane], smallest), flush_under(y[0].f32[lane], smallest), sum);
        sum = fmaf(flush_under(x[1].f32[lane], smallest), flush_under(y[1].f32[lane], smallest), sum);
        out->f32[lane] = settle_nan(flush_under(sum, FLT_MIN));
    }
    return 0;
}

ALWAYS_INLINE int32_t item_of(uint32_t dword, unsigned item, unsigned bits, bool is_signed) {
    return is_signed ? sign_extend(dword >> item * bits, bits) : (int32_t)(dword >> item * bits & low_bits(bits));
}

ALWAYS_INLINE int64_t exact_dot(uint32_t a, uint32_t b, uint32_t c, unsigned bits, bool is_signed) {
    const unsigned items = 32 / bits;
    int64_t sum = is_signed ? (int64_t)(int32_t)c : (int64_t)c;
#pragma GCC unroll 8
    for (unsigned item = 0; item < items; item++)
        sum += (int64_t)item_of(a, item, bits, is_signed) * item_of(b, item, bits, is_signed);
    return sum;
}

ALWAYS_INLINE LaneMask dot_integers(unsigned bits, bool is_signed, Lanes *out, const Lanes *a, const Lanes *b,
                                    const Lanes *c, LaneMask flags) {
    const int64_t least = is_signed ? INT32_MIN : 0, most = least + UINT32_MAX;
    Lanes room[2], sums;
    a = arrange(a, flags, &room[0]);
    b = arrange(b, flags >> DOT_SOURCE_BITS, &room[1]);
    if (flags & DOT_SATURATES)
        FOR_EACH_LANE (lane) {
            const int64_t sum = exact_dot(a->u32[lane], b->u32[lane], c->u32[lane], bits, is_signed);
            sums.u32[lane] = CLAMP(sum, least, most);
        }
    else
        FOR_EACH_LANE (lane)
            sums.u32[lane] = exact_dot(a->u32[lane], b->u32[lane], c->u32[lane], bits, is_signed);
    *out = sums;
    return 0;
}

#define DOT(name, method, ...)                                                                                         \
    LaneMask PER_PATH(name)(Lanes * out, const Lanes *a, const Lanes *b, const Lanes *c, LaneMask flags,               \
                            uint32_t mode G_GNUC_UNUSED) {                                                             \
        return method(__VA_ARGS__, out, a, b, c, flags);                                                               \
    }

DOT(dot_f16, dot_floats, FLOAT_F16, 0)
DOT(dot_f16_flushed, dot_floats, FLOAT_F16, F16_SMALLEST_NORMAL)
DOT(dot_bf16, dot_floats, FLOAT_BF16, FLT_MIN)
DOT(dot_i16, dot_integers, 16, true)
DOT(dot_u16, dot_integers, 16, false)
DOT(dot_i8, dot_integers, 8, true)
DOT(dot_u8, dot_integers, 8, false)
DOT(dot_i4, dot_integers, 4, true)
DOT(dot_u4, dot_integers, 4, false)
