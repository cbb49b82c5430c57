#include "sim/launch/elements.h"

#include <inttypes.h>

#include "base/bits.h"

static const ElementType types[] = {
    {"i8", 8, ELEMENT_SIGNED, "i1", "char"},
    {"u8", 8, ELEMENT_UNSIGNED, "u1", "uchar"},
    {"i16", 16, ELEMENT_SIGNED, "i2", "short"},
    {"u16", 16, ELEMENT_UNSIGNED, "u2", "ushort"},
    {"i32", 32, ELEMENT_SIGNED, "i4", "int"},
    {"u32", 32, ELEMENT_UNSIGNED, "u4", "uint"},
    {"i64", 64, ELEMENT_SIGNED, "i8", "long"},
    {"u64", 64, ELEMENT_UNSIGNED, "u8", "ulong"},
    {"f32", 32, ELEMENT_F32, "f4", "float"},
    {"f64", 64, ELEMENT_F64, "f8", "double"},
    {"f16", 16, ELEMENT_SMALL_FLOAT, "f2", "half", FLOAT_F16},
    {"bf16", 16, ELEMENT_SMALL_FLOAT, .format = FLOAT_BF16},
    {"e4m3", 8, ELEMENT_SMALL_FLOAT, .format = FLOAT_FP8},
    {"e5m2", 8, ELEMENT_SMALL_FLOAT, .format = FLOAT_BF8},
    {"e4m3fnuz", 8, ELEMENT_SMALL_FLOAT, .format = FLOAT_FP8_FNUZ},
    {"e5m2fnuz", 8, ELEMENT_SMALL_FLOAT, .format = FLOAT_BF8_FNUZ},
    {"e8m0", 8, ELEMENT_SMALL_FLOAT, .format = FLOAT_E8M0},
    {"fp6", 6, ELEMENT_SMALL_FLOAT, .format = FLOAT_FP6},
    {"bf6", 6, ELEMENT_SMALL_FLOAT, .format = FLOAT_BF6},
    {"fp4", 4, ELEMENT_SMALL_FLOAT, .format = FLOAT_FP4},
};

static const struct {
    const char *name;
    DataType type;
} target_types[] = {{"fp8", TYPE_FP8}, {"bf8", TYPE_BF8}};

#define RETURN_TYPE_WHERE(condition)                                                                                   \
    for (const ElementType *type = types; type < types + G_N_ELEMENTS(types); type++)                                  \
        if (condition)                                                                                                 \
    return type

const char **element_type_names(void) {
    const char **names = g_new0(const char *, G_N_ELEMENTS(types) + G_N_ELEMENTS(target_types) + 1), **next = names;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        *next++ = types[i].name;
    for (size_t i = 0; i < G_N_ELEMENTS(target_types); i++)
        *next++ = target_types[i].name;
    return names;
}

const ElementType *element_type(const char *name, const Target *target) {
    RETURN_TYPE_WHERE(strcmp(type->name, name) == 0);
    for (size_t i = 0; i < G_N_ELEMENTS(target_types); i++)
        if (strcmp(target_types[i].name, name) == 0)
            RETURN_TYPE_WHERE(type->format == small_float_of(target_types[i].type, target));
    return NULL;
}

const ElementType *element_type_from_numpy(const char *dtype) {
    RETURN_TYPE_WHERE(type->numpy && strcmp(type->numpy, dtype) == 0);
    return NULL;
}

const ElementType *element_type_from_opencl(const char *name) {
    RETURN_TYPE_WHERE(type->opencl && g_strcmp0(type->opencl, name) == 0);
    return NULL;
}

const ElementType *element_type_from_value_type(const char *name) {
    RETURN_TYPE_WHERE(name && g_ascii_strcasecmp(type->name, name) == 0);
    return NULL;
}

static uint64_t all_bits(const ElementType *type) {
    return UINT64_MAX >> (64 - type->bits);
}

uint64_t element_get(const ElementType *type, const uint8_t *bytes, uint64_t index) {
    const uint64_t bit = index * type->bits, sign = type->class == ELEMENT_SIGNED ? all_bits(type) / 2 + 1 : 0;
    uint64_t word = 0;
    memcpy(&word, bytes + bit / 8, (bit % 8 + type->bits + 7) / 8);
    return ((word >> bit % 8 & all_bits(type)) ^ sign) - sign;
}

void element_set(const ElementType *type, uint8_t *bytes, uint64_t index, uint64_t bits) {
    const uint64_t bit = index * type->bits, size = (bit % 8 + type->bits + 7) / 8;
    uint64_t word = 0;
    if (type->bits < 8)
        memcpy(&word, bytes + bit / 8, size);
    word = (word & ~(all_bits(type) << bit % 8)) | (bits & all_bits(type)) << bit % 8;
    memcpy(bytes + bit / 8, &word, size);
}

double element_to_double(const ElementType *type, uint64_t bits) {
    if (type->class != ELEMENT_F64)
        return type->class == ELEMENT_F32 ? f32_from_bits(bits) : small_float_decode(type->format, bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t element_from_double(const ElementType *type, double value, Rounding rounding) {
    if (type->class == ELEMENT_SMALL_FLOAT)
        return small_float_encode(type->format, f64_round_to_odd(value), (Narrowing){rounding});
    if (type->class == ELEMENT_F32) {
        const float near = (float)value;
        const int step = (rounding == ROUND_UP && near < value) - (rounding == ROUND_DOWN && near > value);
        return f32_to_bits(near) + (signbit(near) ? -step : step); /* nextafterf, with no branch to mispredict */
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool read_float(const Json *json, const cJSON *node, const ElementType *type, uint64_t *bits) {
    double value = node->valuedouble;
    char *end = NULL;
    if (cJSON_IsString(node))
        value = g_ascii_strtod(node->valuestring, &end);
    if (end ? *end || end == node->valuestring : !cJSON_IsNumber(node))
        return json_fail(json, node, "expected a number, \"nan\", \"inf\", \"-inf\" or bits such as \"0x3c00\"");
    *bits = element_from_double(type, value, ROUND_NEAREST_EVEN);
    const double stored = element_to_double(type, *bits);
    const bool saturated = type->class == ELEMENT_SMALL_FLOAT &&
                           float_layouts[type->format].specials == SPECIALS_NONE &&
                           fabs(value) > small_float_decode(type->format, float_layouts[type->format].largest);
    const bool same_class = isnan(value) ? isnan(stored) : isinf(value) ? end && stored == value : isfinite(stored);
    const bool same_sign = value >= 0 || !(stored > 0);
    return (same_class && same_sign && !saturated) || json_fail(json, node, "%g does not fit in %s", value, type->name);
}

bool element_read(const Json *json, const cJSON *node, const ElementType *type, uint64_t *bits) {
    const bool as_bits = cJSON_IsString(node) && g_ascii_strncasecmp(node->valuestring, "0x", 2) == 0;
    if (as_bits || type->class == ELEMENT_UNSIGNED)
        return json_integer(json, node, 0, all_bits(type), bits);
    if (type->class == ELEMENT_SIGNED)
        return json_integer(json, node, -(int64_t)(all_bits(type) / 2) - 1, all_bits(type) / 2, bits);
    return read_float(json, node, type, bits);
}

bool elements_read(const Json *json, const cJSON *list, const ElementType *type, uint8_t *bytes) {
    uint64_t index = 0, bits = 0;
    JSON_FOR_EACH (item, list) {
        if (!element_read(json, item, type, &bits))
            return false;
        element_set(type, bytes, index++, bits);
    }
    return true;
}

char *element_text(const ElementType *type, uint64_t bits) {
    if (element_is_float(type))
        return g_strdup_printf("%.*g", type->class == ELEMENT_F64 ? 17 : 9, element_to_double(type, bits));
    return type->class == ELEMENT_SIGNED ? g_strdup_printf("%" PRId64, (int64_t)bits)
                                         : g_strdup_printf("%" PRIu64, bits);
}
