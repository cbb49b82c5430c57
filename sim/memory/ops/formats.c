/* The conversions of formatted buffer instructions. */
#include <math.h>

#include "base/bits.h"
#include "sim/memory/ops/descriptor.h"
#include "sim/numbers/small_float.h"

typedef enum NumberFormat {
    NUMBER_UNORM,
    NUMBER_SNORM,
    NUMBER_USCALED,
    NUMBER_SSCALED,
    NUMBER_UINT,
    NUMBER_SINT,
    NUMBER_SNORM_OGL, /* gfx6 to gfx8: has no zero */
    NUMBER_FLOAT,
} NumberFormat;

enum { SELECT_ONE = 1, SELECT_X = 4, F16_MAGNITUDE_BITS = 15, F16_INFINITY = 0x7c00 };

/* The bits of each component, lowest first. The names have them highest first. */
static const uint8_t component_bits[16][4] = {
    [1] = {8},
    [2] = {16},
    [3] = {8, 8},
    [4] = {32},
    [5] = {16, 16},
    [6] = {11, 11, 10},
    [7] = {10, 11, 11},
    [8] = {2, 10, 10, 10},
    [9] = {10, 10, 10, 2},
    [10] = {8, 8, 8, 8},
    [11] = {32, 32},
    [12] = {16, 16, 16, 16},
    [13] = {32, 32, 32},
    [14] = {32, 32, 32, 32},
};

unsigned format_size(BufferFormat format) {
    const uint8_t *bits = component_bits[format.data];
    return (bits[0] + bits[1] + bits[2] + bits[3]) / 8;
}

static bool is_integer(NumberFormat number) {
    return number == NUMBER_UINT || number == NUMBER_SINT;
}

/* A float of 10 or 11 bits is the top of an f16's magnitude. */
static uint32_t decode(NumberFormat number, unsigned bits, uint32_t field) {
    const double most = field_mask(bits), with_sign = sign_extend(field, bits);
    switch (number) {
    case NUMBER_UNORM: return f32_to_bits((float)(field / most));
    case NUMBER_SNORM: return f32_to_bits((float)fmax(with_sign / (field_mask(bits) >> 1), -1));
    case NUMBER_SNORM_OGL: return f32_to_bits((float)((2 * with_sign + 1) / most));
    case NUMBER_USCALED: return f32_to_bits((float)field);
    case NUMBER_SSCALED: return f32_to_bits((float)with_sign);
    case NUMBER_SINT: return sign_extend(field, bits);
    case NUMBER_UINT: return field;
    default:
        if (bits == 32)
            return field;
        return f32_to_bits(small_float_decode(FLOAT_F16, bits == 16 ? field : field << (F16_MAGNITUDE_BITS - bits)));
    }
}

static uint32_t encode_float(unsigned bits, float value) {
    if (bits == 16)
        return small_float_encode(FLOAT_F16, value, NEAREST_EVEN);
    if (isnan(value))
        return field_mask(bits);
    const uint32_t half = small_float_encode(FLOAT_F16, value, (Narrowing){ROUND_TO_ZERO});
    return half > F16_INFINITY ? 0 : half >> (F16_MAGNITUDE_BITS - bits);
}

/* NaN becomes 0. */
static uint32_t nearest_within(double value, double low, double high) {
    return isnan(value) ? 0 : (uint32_t)(int64_t)nearbyint(CLAMP(value, low, high));
}

static uint32_t encode(NumberFormat number, unsigned bits, uint32_t channel) {
    const double most = field_mask(bits), most_signed = field_mask(bits) >> 1, value = f32_from_bits(channel);
    switch (number) {
    case NUMBER_UNORM: return nearest_within(value * most, 0, most);
    case NUMBER_SNORM: return nearest_within(value * most_signed, -most_signed, most_signed);
    case NUMBER_SNORM_OGL: return nearest_within((value * most - 1) / 2, -most_signed - 1, most_signed);
    case NUMBER_USCALED: return nearest_within(value, 0, most);
    case NUMBER_SSCALED: return nearest_within(value, -most_signed - 1, most_signed);
    case NUMBER_SINT: return nearest_within((int32_t)channel, -most_signed - 1, most_signed);
    case NUMBER_UINT: return MIN(channel, field_mask(bits));
    default: return bits == 32 ? channel : encode_float(bits, f32_from_bits(channel));
    }
}

static unsigned bits_before(BufferFormat format, unsigned component) {
    unsigned sum = 0;
    for (unsigned i = 0; i < component; i++)
        sum += component_bits[format.data][i];
    return sum;
}

/* A component that the format lacks is 0, or 1 if it is the fourth. */
static uint32_t selected(BufferFormat format, unsigned select, const Lanes *element, unsigned lane) {
    const unsigned component = select % 4, bits = select >= SELECT_X ? component_bits[format.data][component] : 0;
    if (bits) {
        const unsigned start = bits_before(format, component);
        return decode(format.number, bits, element[start / 32].u32[lane] >> start % 32 & field_mask(bits));
    }
    const bool is_one = select == SELECT_ONE || (select == SELECT_X + 3 && format_size(format));
    return !is_one ? 0 : is_integer(format.number) ? 1 : f32_to_bits(1);
}

void format_unpack(BufferFormat format, bool d16, const Lanes *element, Lanes channels[4]) {
    for (unsigned channel = 0; channel < 4; channel++)
        FOR_EACH_LANE (lane) {
            const uint32_t value = selected(format, format.selects >> 3 * channel & 7, element, lane);
            channels[channel].u32[lane] =
                d16 && !is_integer(format.number) ? encode_float(16, f32_from_bits(value)) : value;
        }
}

static uint32_t widened(NumberFormat number, uint32_t half) {
    return decode(is_integer(number) ? number : NUMBER_FLOAT, 16, half & 0xffff);
}

/* Where several channels select one component, the first is stored. */
void format_pack(BufferFormat format, bool d16, const Lanes channels[4], Lanes *element) {
    for (unsigned i = 0; i < MAX_LANE_DWORDS; i++)
        element[i] = zero_lanes;
    for (unsigned channel = 0, packed = 0; channel < 4; channel++) {
        const unsigned select = format.selects >> 3 * channel & 7, component = select % 4;
        const unsigned bits = component_bits[format.data][component], start = bits_before(format, component);
        if (select < SELECT_X || !bits || packed >> component & 1)
            continue;
        packed |= 1u << component;
        FOR_EACH_LANE (lane) {
            const uint32_t value =
                d16 ? widened(format.number, channels[channel].u32[lane]) : channels[channel].u32[lane];
            element[start / 32].u32[lane] |= (encode(format.number, bits, value) & field_mask(bits)) << start % 32;
        }
    }
}
