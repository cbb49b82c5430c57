/* Buffer contents that are worked out: `iota` and `random`. */
#include "base/bits.h"
#include "sim/launch/file/reader.h"

static bool read_float_iota(const Json *json, const cJSON *start, const cJSON *step, const Buffer *buffer) {
    double first = 0, increment = 1;
    if (!json_number(json, start, -DBL_MAX, DBL_MAX, &first) || !json_number(json, step, -DBL_MAX, DBL_MAX, &increment))
        return false;
    for (uint64_t i = 0; i < buffer->count; i++)
        element_set(buffer->type, buffer->region->bytes, i,
                    element_from_double(buffer->type, first + increment * (double)i, ROUND_NEAREST_EVEN));
    return true;
}

bool read_iota(const Json *json, const cJSON *iota, const Buffer *buffer) {
    static const char *const keys[] = {"start", "step", NULL};
    const bool spelled_out = cJSON_IsObject(iota);
    if (spelled_out && !json_object(json, iota, keys))
        return false;
    const cJSON *start = spelled_out ? json_get(iota, "start") : cJSON_IsTrue(iota) ? NULL : iota;
    const cJSON *step = json_get(iota, "step");
    if (element_is_float(buffer->type))
        return read_float_iota(json, start, step, buffer);
    uint64_t first = 0, increment = 1;
    if ((start && !element_read(json, start, buffer->type, &first)) ||
        !json_integer(json, step, INT64_MIN, UINT64_MAX, &increment))
        return false;
    for (uint64_t i = 0; i < buffer->count; i++)
        element_set(buffer->type, buffer->region->bytes, i, first + increment * i);
    return true;
}

static bool fail_with_empty_range(const Json *json, const cJSON *range, const ElementType *type) {
    return json_fail(json, range, "no %s is at least the first number and below the second", type->name);
}

/* Rounding down keeps each value below the range's end. */
static bool fill_floats(const Json *json, const cJSON *range, GRand *random, const Buffer *buffer) {
    const ElementType *type = buffer->type;
    double low = -1, high = 1;
    if (range && (!json_number(json, range->child, -DBL_MAX, DBL_MAX, &low) ||
                  !json_number(json, range->child->next, -DBL_MAX, DBL_MAX, &high)))
        return false;
    const double least = element_to_double(type, element_from_double(type, low, ROUND_UP)), most = nextafter(high, low);
    if (!(least < high))
        return fail_with_empty_range(json, range, type);
    for (uint64_t i = 0; i < buffer->count; i++) {
        const double share = g_rand_double(random), value = low * (1 - share) + high * share;
        element_set(type, buffer->region->bytes, i, element_from_double(type, CLAMP(value, least, most), ROUND_DOWN));
    }
    return true;
}

static bool fill_integers(const Json *json, const cJSON *range, GRand *random, const Buffer *buffer) {
    const ElementType *type = buffer->type;
    const bool is_signed = type->class == ELEMENT_SIGNED;
    const uint64_t largest = UINT64_MAX >> (64 - type->bits + is_signed);
    const int64_t smallest = is_signed ? -(int64_t)largest - 1 : 0;
    uint64_t low = 0, high = 0;
    if (range && (!json_integer(json, range->child, smallest, largest, &low) ||
                  !json_integer(json, range->child->next, smallest, largest + (type->bits < 64), &high)))
        return false;
    if (range && (is_signed ? (int64_t)low >= (int64_t)high : low >= high))
        return fail_with_empty_range(json, range, type);
    for (uint64_t i = 0; i < buffer->count; i++) {
        const uint64_t upper = g_rand_int(random), bits = upper << 32 | g_rand_int(random);
        element_set(type, buffer->region->bytes, i, range ? low + bits % (high - low) : bits);
    }
    return true;
}

bool read_random(const Json *json, const cJSON *seed, const cJSON *range, const Buffer *buffer) {
    uint64_t number;
    if (!json_integer(json, seed, 0, UINT64_MAX, &number) || !json_array(json, range, 2, 2))
        return false;
    g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32[]){(guint32)number, number >> 32}, 2);
    return (element_is_float(buffer->type) ? fill_floats : fill_integers)(json, range, random, buffer);
}
