#include "sim/memory/atomics.h"

#include "sim/numbers/small_float.h"

/* The fields of a floating-point type, as masks. */
typedef struct FloatFields {
    uint64_t sign, exponent, quiet;
} FloatFields;

static const FloatFields float_fields[] = {
    [TYPE_V2F16] = {0x8000, 0x7c00, 0x200},
    [TYPE_V2BF16] = {0x8000, 0x7f80, 0x40},
    [TYPE_F32] = {0x80000000, 0x7f800000, 0x400000},
    [TYPE_F64] = {UINT64_C(1) << 63, UINT64_C(0x7ff) << 52, UINT64_C(1) << 51},
};

static bool is_nan(const FloatFields *fields, uint64_t bits) {
    return (bits & ~fields->sign) > fields->exponent;
}

static uint64_t flushed(const FloatFields *fields, uint64_t bits, bool flush) {
    return flush && !(bits & fields->exponent) ? bits & fields->sign : bits;
}

/* Rises with the value, with -0 below +0. */
static int64_t float_rank(const FloatFields *fields, uint64_t bits) {
    return bits & fields->sign ? ~(int64_t)(bits & ~fields->sign) : (int64_t)bits;
}

ALWAYS_INLINE uint64_t rounded_sum(DataType type, uint64_t a, uint64_t b) {
    if (type == TYPE_F32)
        return f32_to_bits(f32_from_bits(a) + f32_from_bits(b));
    if (type == TYPE_F64) {
        union {
            uint64_t bits;
            double value;
        } left = {a}, right = {b}, sum = {.value = left.value + right.value};
        return sum.bits;
    }
    const SmallFloat format = type == TYPE_V2F16 ? FLOAT_F16 : FLOAT_BF16;
    return small_float_encode(format, small_float_decode(format, a) + small_float_decode(format, b), NEAREST_EVEN);
}

ALWAYS_INLINE uint64_t add_floats(const Atomic *atomic, uint64_t old, uint64_t data) {
    const FloatFields *fields = &float_fields[atomic->type];
    if (is_nan(fields, old) || is_nan(fields, data))
        return (is_nan(fields, old) ? old : data) | fields->quiet;
    const uint64_t sum = rounded_sum(atomic->type, flushed(fields, old, atomic->flushes_inputs),
                                     flushed(fields, data, atomic->flushes_inputs));
    return is_nan(fields, sum) ? fields->exponent | fields->quiet : flushed(fields, sum, atomic->flushes_result);
}

/* A signalling NaN wins, and a quiet one loses. */
static uint64_t choose_float(const Atomic *atomic, uint64_t old, uint64_t data) {
    const FloatFields *fields = &float_fields[atomic->type];
    if (is_nan(fields, old) && !(old & fields->quiet))
        return old | fields->quiet;
    if (is_nan(fields, data))
        return data & fields->quiet ? old : data | fields->quiet;
    if (is_nan(fields, old))
        return data;
    const int64_t old_rank = float_rank(fields, flushed(fields, old, atomic->flushes_inputs));
    const int64_t data_rank = float_rank(fields, flushed(fields, data, atomic->flushes_inputs));
    return (atomic->kind == ATOMIC_MIN ? data_rank < old_rank : data_rank > old_rank) ? data : old;
}

ALWAYS_INLINE uint64_t combine_floats(const Atomic *atomic, uint64_t old, uint64_t data, uint64_t second) {
    if (atomic->kind == ATOMIC_ADD)
        return add_floats(atomic, old, data);
    if (atomic->kind != ATOMIC_CMPSWAP)
        return choose_float(atomic, old, data);
    const FloatFields *fields = &float_fields[atomic->type];
    old = flushed(fields, old, atomic->flushes_inputs);
    second = flushed(fields, second, atomic->flushes_inputs);
    const bool equal = !is_nan(fields, old) && (old == second || !((old | second) & ~fields->sign));
    return equal ? flushed(fields, data, atomic->flushes_inputs) : old;
}

ALWAYS_INLINE bool is_less(DataType type, uint64_t a, uint64_t b) {
    return type == TYPE_I32 ? (int32_t)a < (int32_t)b : type == TYPE_I64 ? (int64_t)a < (int64_t)b : a < b;
}

/* Each dword of `data` whose top bit is set is written, without that bit. */
static uint64_t exchange_marked(uint64_t old, uint64_t data) {
    const uint64_t marks = data & 0x8000000080000000u, written = (marks >> 31) * UINT32_MAX;
    return (old & ~written) | (data & written & ~marks);
}

ALWAYS_INLINE uint64_t combine_integers(const Atomic *atomic, uint64_t old, uint64_t data, uint64_t second) {
    switch (atomic->kind) {
    case ATOMIC_CMPSWAP: return old == second ? data : old;
    case ATOMIC_ADD: return old + data;
    case ATOMIC_SUB: return old - data;
    case ATOMIC_RSUB: return data - old;
    case ATOMIC_MIN: return is_less(atomic->type, data, old) ? data : old;
    case ATOMIC_MAX: return is_less(atomic->type, old, data) ? data : old;
    case ATOMIC_AND: return old & data;
    case ATOMIC_OR: return old | data;
    case ATOMIC_XOR: return old ^ data;
    case ATOMIC_MSKOR: return (old & ~data) | second;
    case ATOMIC_INC: return old >= data ? 0 : old + 1;
    case ATOMIC_DEC: return old == 0 || old > data ? data : old - 1;
    case ATOMIC_WRAP: return old >= data ? old - data : old + second;
    case ATOMIC_CONDXCHG: return exchange_marked(old, data);
    default: return data;
    }
}

/* The new value. */
ALWAYS_INLINE uint64_t combine(const Atomic *atomic, uint64_t old, uint64_t data, uint64_t second) {
    switch (atomic->type) {
    case TYPE_F32:
    case TYPE_F64: return combine_floats(atomic, old, data, second);
    case TYPE_V2F16:
    case TYPE_V2BF16:
        return add_floats(atomic, old & 0xffff, data & 0xffff) | add_floats(atomic, old >> 16, data >> 16) << 16;
    default: return combine_integers(atomic, old, data, second);
    }
}

__attribute__((noinline)) static uint64_t combine_any(const Atomic *atomic, uint64_t old, uint64_t data,
                                                      uint64_t second) {
    return combine(atomic, old, data, second);
}

#define UPDATE(Word)                                                                                                   \
    Word old = __atomic_load_n((Word *)bytes, __ATOMIC_RELAXED), new;                                                  \
    do                                                                                                                 \
        new = (Word)combine_any(atomic, old, data, second);                                                            \
    while (new != old &&                                                                                               \
           !__atomic_compare_exchange_n((Word *)bytes, &old, new, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));          \
    return old

uint64_t atomic_update(const Atomic *atomic, void *bytes, unsigned size, uint64_t data, uint64_t second) {
    if (size == sizeof(uint32_t)) {
        UPDATE(uint32_t);
    }
    UPDATE(uint64_t);
}

ALWAYS_INLINE uint64_t lane_value(const Lanes *values, unsigned lane, unsigned size) {
    return values->u32[lane] | (size == 8 ? (uint64_t)values[1].u32[lane] << 32 : 0);
}

/* An atomic ignores the low bits of its address. */
ALWAYS_INLINE void update_lane(const Update *update, uint8_t *bytes, size_t lane) {
    const unsigned size = update->size;
    const uint64_t data = lane_value(update->data, lane, size);
    const uint64_t second = update->second ? lane_value(update->second, lane, size) : 0;
    bytes -= (uintptr_t)bytes & (size - 1);
    uint64_t old;
    if (update->shared) {
        old = atomic_update(&update->atomic, bytes, size, data, second);
    } else if (size == 4) {
        old = *(uint32_t *)bytes;
        *(uint32_t *)bytes = combine(&update->atomic, old, data, second);
    } else {
        old = *(uint64_t *)bytes;
        *(uint64_t *)bytes = combine(&update->atomic, old, data, second);
    }
    for (unsigned i = 0; update->results && i < size / 4; i++)
        update->results[i].u32[lane] = old >> 32 * i;
}

/* Its callers give constants where they can, which leaves a loop of a few instructions. */
ALWAYS_INLINE void update_each(Update update, Reach reach) {
    FOR_EACH_ACTIVE_LANE (lane, reach.lanes)
        update_lane(&update, reach.host + reach.offsets->u32[lane], lane);
}

ALWAYS_INLINE void reduce(const Update *update, const Reach *reach, AtomicKind kind, DataType type) {
    const Atomic atomic = {kind, type, update->atomic.flushes_inputs, update->atomic.flushes_result};
    const Update known = {atomic, type == TYPE_U64 ? 8 : 4, .data = update->data};
    uint8_t *host = reach->host;
    const uint32_t *offsets = reach->offsets->u32;
    if (reach->lanes != ALL_LANES || type == TYPE_F32) {
        update_each(known, *reach);
        return;
    }
#pragma GCC unroll 4
    FOR_EACH_LANE (lane)
        update_lane(&known, host + offsets[lane], lane);
}

/* Most atomics are one of a few reductions, and return nothing. */
void atomic_update_lanes(const Update *update, const Reach *reach) {
#define REDUCTION(kind, type)                                                                                          \
    case (kind) << CHAR_BIT | (type): reduce(update, reach, kind, type); return;
    if (!update->shared && !update->results)
        switch (update->atomic.kind << CHAR_BIT | update->atomic.type) {
            REDUCTION(ATOMIC_ADD, TYPE_U32)
            REDUCTION(ATOMIC_ADD, TYPE_U64)
            REDUCTION(ATOMIC_ADD, TYPE_F32)
            REDUCTION(ATOMIC_MIN, TYPE_U32)
            REDUCTION(ATOMIC_MIN, TYPE_I32)
            REDUCTION(ATOMIC_MAX, TYPE_U32)
            REDUCTION(ATOMIC_MAX, TYPE_I32)
            REDUCTION(ATOMIC_OR, TYPE_U32)
        default: break;
        }
    update_each(*update, *reach);
}
