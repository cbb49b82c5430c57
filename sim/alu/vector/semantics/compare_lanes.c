/* v_cmp and v_cmpx. The upper half of a family's tests are the opposites of the lower half, in reverse order. */
#include "sim/alu/vector/elements.h"
#include "sim/alu/vector/semantics/tables.h"

#define COMPARISON(name, A, B, test)                                                                                   \
    __attribute__((noinline)) LANE_KERNEL(name) {                                                                      \
        Lanes holds;                                                                                                   \
        FOR_ALL_LANES (lane) {                                                                                         \
            const Element_##A a = load_##A(in_a, lane);                                                                \
            const Element_##B b = load_##B(in_b, lane);                                                                \
            holds.i32[lane] = (test) ? -1 : 0;                                                                         \
        }                                                                                                              \
        return lanes_signs(&holds);                                                                                    \
    }

#define COMPARISON_F32(name, test) COMPARISON(name, F32, F32, test)
#define COMPARISON_F64(name, test)                                                                                     \
    __attribute__((noinline)) LANE_KERNEL(name) {                                                                      \
        Lanes holds[2];                                                                                                \
        UNROLLED FOR_ALL_DOUBLES(d.i64[i] = (test) ? -1 : 0, split(holds, first, d)) return lanes_signs(holds);        \
    }

#define OPPOSITE(name)                                                                                                 \
    LANE_KERNEL(not_##name) {                                                                                          \
        return ~name(out, in_a, in_b, in_c, flags, mode);                                                              \
    }

#define BOTH_WAYS(name, T, test) COMPARISON(name, T, T, test) OPPOSITE(name)

LANE_KERNEL(never) {
    return 0;
}
OPPOSITE(never)

#define INTEGER_FAMILY(T, E, less, equal, greater)                                                                     \
    BOTH_WAYS(lt_##T, E, less)                                                                                         \
    BOTH_WAYS(eq_##T, E, equal)                                                                                        \
    BOTH_WAYS(gt_##T, E, greater)                                                                                      \
    static LaneKernel *const tests_##T[] = {never,  lt_##T,     eq_##T,     not_gt_##T,                                \
                                            gt_##T, not_eq_##T, not_lt_##T, not_never};

#define FLOAT_TEST(name, T, test) COMPARISON_##T(name##_##T, test) OPPOSITE(name##_##T)

#define FLOAT_FAMILY(T)                                                                                                \
    FLOAT_TEST(lt, T, a < b)                                                                                           \
    FLOAT_TEST(eq, T, a == b)                                                                                          \
    FLOAT_TEST(le, T, a <= b)                                                                                          \
    FLOAT_TEST(gt, T, a > b)                                                                                           \
    FLOAT_TEST(lg, T, (a < b) | (a > b))                                                                               \
    FLOAT_TEST(ge, T, a >= b)                                                                                          \
    FLOAT_TEST(o, T, (a == a) & (b == b))                                                                              \
    static LaneKernel *const tests_##T[] = {never,      lt_##T,     eq_##T,     le_##T,     gt_##T,     lg_##T,        \
                                            ge_##T,     o_##T,      not_o_##T,  not_ge_##T, not_lg_##T, not_gt_##T,    \
                                            not_le_##T, not_eq_##T, not_lt_##T, not_never};

ALWAYS_INLINE bool pair_less(DwordPair a, DwordPair b, bool is_signed) {
    const bool high_less = is_signed ? (int32_t)a.high < (int32_t)b.high : a.high < b.high;
    return high_less | ((a.high == b.high) & (a.low < b.low));
}

INTEGER_FAMILY(U32, U32, (a < b), a == b, (a > b))
INTEGER_FAMILY(I32, I32, (a < b), a == b, (a > b))
INTEGER_FAMILY(U64, PAIR, pair_less(a, b, false), (a.low == b.low) & (a.high == b.high), pair_less(b, a, false))
INTEGER_FAMILY(I64, PAIR, pair_less(a, b, true), (a.low == b.low) & (a.high == b.high), pair_less(b, a, true))
FLOAT_FAMILY(F32)
FLOAT_FAMILY(F64)

/* The bit of v_cmp_class's mask: signalling NaN, quiet NaN, then from minus infinity up to plus infinity.
 * `top` is the float's leading 32 bits, with the last one set if any after it is. */
ALWAYS_INLINE uint32_t class_bit(uint32_t top, int exponent_bits) {
    const int32_t size = top & INT32_MAX, smallest_normal = 1 << (31 - exponent_bits);
    const int32_t infinity = INT32_MAX & -smallest_normal;
    const uint32_t rank = (size > 0) + (size >= smallest_normal) + (size >= infinity);
    return size > infinity ? size >= infinity + smallest_normal / 2 : top >> 31 ? 5 - rank : 6 + rank;
}

COMPARISON(class_f16, U32, U32, b >> class_bit(a << 16, 5) & 1)
COMPARISON(class_f32, U32, U32, b >> class_bit(a, 8) & 1)
COMPARISON(class_f64, PAIR, U32, b >> class_bit(a.high | (a.low != 0), 11) & 1)

Semantic PER_PATH(compare_semantic)(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    if (info->format != FORMAT_VOPC)
        return (Semantic){0};
    const DataType type = shape_type(info->shapes[1]);
    if (type != shape_type(info->shapes[2]))
        return (Semantic){type == TYPE_F16 ? class_f16 : type == TYPE_F32 ? class_f32 : class_f64, RAW};
    const unsigned number = info->numbers[info->isas >> ISA_GFX8 & 1];
    switch (type) {
    case TYPE_F16:
    case TYPE_F32: return (Semantic){tests_F32[number % 16]};
    case TYPE_F64: return (Semantic){tests_F64[number % 16]};
    case TYPE_I64: return (Semantic){tests_I64[number % 8]};
    case TYPE_U64: return (Semantic){tests_U64[number % 8]};
    case TYPE_U32: return (Semantic){tests_U32[number % 8]};
    default: return (Semantic){tests_I32[number % 8]};
    }
}
