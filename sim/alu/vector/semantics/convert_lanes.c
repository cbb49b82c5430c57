#include "sim/alu/vector/plan.h"
#include "sim/alu/vector/semantics/reals.h"

ALWAYS_INLINE int32_t f32_to_i32(float value) {
    return value >= 0x1p31f ? INT32_MAX : (int32_t)bounded_f32(value, -0x1p31f, 0x1.fffffep30f);
}

ALWAYS_INLINE int32_t signed_norm(float value) {
    return rint(bounded_f64(value, -1, 1) * INT16_MAX);
}

ALWAYS_INLINE int32_t unsigned_norm(float value) {
    return rint(bounded_f64(value, 0, 1) * UINT16_MAX);
}

ALWAYS_INLINE uint32_t to_f16(float value, Rounding rounding, uint32_t mode) {
    const uint32_t half = small_float_encode(FLOAT_F16, value, (Narrowing){rounding, narrowing_of(mode).saturate});
    return half & 0x7c00 ? half : half & (mode & output_denormal_bit(NUMBER_F16) ? 0xffff : 0x8000);
}

ALWAYS_INLINE uint32_t to_bf16(float value) {
    return small_float_encode(FLOAT_BF16, value, NEAREST_EVEN);
}

ALWAYS_INLINE uint32_t stochastic(SmallFloat format, float value, uint32_t random, uint32_t mode) {
    return small_float_encode(format, value, (Narrowing){ROUND_STOCHASTIC, narrowing_of(mode).saturate, random});
}

ALWAYS_INLINE uint32_t halves(uint32_t low, uint32_t high) {
    return (low & 0xffff) | high << 16;
}

ALWAYS_INLINE uint32_t bytes(uint32_t low, uint32_t high) {
    return (low & 0xff) | (high & 0xff) << 8;
}

ALWAYS_INLINE uint32_t with_byte(uint32_t dword, uint32_t position, int32_t byte) {
    return choose_bits(0xffu << 8 * position, (uint32_t)byte << 8 * position, dword);
}

#define TABLE "sim/alu/vector/semantics/convert.def"
#define FINDER convert_semantic
#define ROW_LOOP FOR_ALL_LANES_COMPACTLY
#include "sim/alu/vector/semantics/rows.h"
