/* D = A * B + C, as a chain of fused multiply-adds in the order of k. */
#include <float.h>

#include "sim/alu/vector/loops.h"
#include "sim/exec/observe.h"
#include "sim/matrix/host_floats.h"
#include "sim/matrix/packing.h"
#include "sim/matrix/product.h"

enum { XF32_DROPPED_BITS = 13, F64_DEPTH = 4, LONG_RUN = 4 };

typedef union Items {
    Lanes lanes[MOST_ITEMS];
    float f32[MOST_ITEMS * WAVE_LANES];
    int32_t i32[MOST_ITEMS * WAVE_LANES];
} Items;

typedef struct Factors {
    Items a, b;
    Items b_at; /* for each item of a sparse A, where its k lies in B */
} Factors;

static const Lanes zeros[MOST_RESULT_REGISTERS];

/* Returns the number of items. Sums of i8 products stay below 2^24, so f32 is exact for them too. */
static unsigned widen(const Factor *factor, const Lanes *restrict from, Lanes *restrict to) {
    const unsigned registers = factor->source.registers;
    if (factor->type == TYPE_I8) {
        for (unsigned item = 0; item < 4 * registers; item++)
            FOR_ALL_LANES (lane)
                to[item].f32[lane] = (float)((int32_t)(from[item / 4].u32[lane] << (24 - item % 4 * 8)) >> 24);
        return 4 * registers;
    }
    if (factor->type == TYPE_F32) {
        for (unsigned item = 0; item < registers; item++)
            FOR_ALL_LANES (lane)
                to[item].u32[lane] = from[item].u32[lane];
        return registers;
    }
    if (factor->type == TYPE_XF32) {
        for (unsigned item = 0; item < registers; item++)
            FOR_EACH_LANE (lane)
                to[item].u32[lane] = f32_to_bits(settle_nan(from[item].f32[lane])) >> XF32_DROPPED_BITS
                                                                                          << XF32_DROPPED_BITS;
        return registers;
    }
    const unsigned items = registers * 32 / float_layouts[factor->format].bits;
    PER_PATH(unpack)(factor->format, from, items, to);
    return items;
}

static void load_factor(const Wave *wave, const Factor *factor, const uint8_t *groups, bool flushes, Lanes *to) {
    Lanes room[MOST_FACTOR_REGISTERS], permuted[MOST_FACTOR_REGISTERS];
    const Lanes *from = wide_source_fetch(wave, &factor->source, room);
    for (unsigned i = 0; groups && i < factor->source.registers; i++)
        for (unsigned group = 0; group < WAVE_LANES / LANE_GROUP; group++)
            memcpy(&permuted[i].u32[group * LANE_GROUP], &from[i].u32[groups[group] * LANE_GROUP],
                   LANE_GROUP * sizeof(uint32_t));
    const unsigned items = widen(factor, groups ? permuted : from, to);
    if (flushes)
        PER_PATH(flush_items)(to, items, factor->type == TYPE_F16 ? F16_SMALLEST_NORMAL : FLT_MIN, to);
}

/* Each pair of A's items lies among four consecutive k, which are consecutive items of B. */
static void load_indices(const Wave *wave, const Product *product, Items *restrict b_at) {
    Lanes room;
    const Lanes *indices = wide_source_fetch(wave, &product->indices, &room);
    for (unsigned kept = 0; kept < product->shape.k / 2u; kept++) {
        const unsigned at = product->a.at[kept], shift = product->index_shift + at / WAVE_LANES * 2;
        const int32_t first = product->b.at[kept / 2 * 4];
        for (unsigned row = 0; row < product->shape.m; row++)
            b_at->i32[at + row] = first + (indices->u32[at % WAVE_LANES + row] >> shift & 3) * WAVE_LANES;
    }
}

/* A tile's sums stay in the host's registers for all of k, which goes `run` consecutive items at a time.
 * Returns a sum that is NaN if any of them is. */
ALWAYS_INLINE HostFloats multiply_wide_tile(const Product *product, const Factors *factors, Tile tile, size_t first_k,
                                            size_t end_k, const float *c, float *d, const size_t run,
                                            const bool sparse) {
    enum { PARTS = WIDE_TILE / HOST_LANES, SUMS = TILE_HEIGHT * PARTS };
    HostFloats sums[SUMS], total = {0};
    c += tile.d;
    d += tile.d;
#pragma GCC unroll 16
    for (size_t i = 0; i < SUMS; i++)
        sums[i] = ((const HostFloats *)(c + i / PARTS * WAVE_LANES))[i % PARTS];
    for (size_t k = first_k; k < end_k; k += run) {
        const size_t at = tile.a + product->a.at[k];
        const float *a = factors->a.f32 + at, *b = factors->b.f32 + tile.b + (sparse ? 0 : product->b.at[k]);
        UNROLLED for (size_t item = 0; item < run * WAVE_LANES; item += WAVE_LANES)
#pragma GCC unroll 16
            for (size_t i = 0; i < SUMS; i++) {
            const float *b_row = b + (sparse ? (size_t)factors->b_at.i32[at + item + i / PARTS] : item);
            sums[i] = host_fma(a[item + i / PARTS], ((const HostFloats *)b_row)[i % PARTS], sums[i]);
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < SUMS; i++) {
        ((HostFloats *)(d + i / PARTS * WAVE_LANES))[i % PARTS] = sums[i];
        total = i ? total + sums[i] : sums[i];
    }
    return total;
}

ALWAYS_INLINE bool multiply_wide_tiles(const Product *product, const Factors *factors, size_t first_k, size_t end_k,
                                       const float *c, float *d, const size_t run, const bool sparse) {
    HostFloats total = {0};
    for (const Tile *tile = product->tiles, *end = tile + product->tile_count; tile < end; tile++)
        total += multiply_wide_tile(product, factors, *tile, first_k, end_k, c, d, run, sparse);
    return host_any_nan(total);
}

static void multiply_narrow_tile(const Product *product, const Factors *factors, Tile tile, const float *c, float *d) {
    float sums[TILE_HEIGHT][NARROW_TILE];
#pragma GCC unroll 4
    for (size_t row = 0; row < TILE_HEIGHT; row++)
        memcpy(sums[row], c + tile.d + row * WAVE_LANES, sizeof sums[row]);
    for (size_t k = 0; k < product->shape.k; k++) {
        const float *a = &factors->a.f32[tile.a + product->a.at[k]], *b = &factors->b.f32[tile.b + product->b.at[k]];
#pragma GCC unroll 4
        for (size_t row = 0; row < TILE_HEIGHT; row++)
            for (size_t column = 0; column < NARROW_TILE; column++)
                sums[row][column] = fmaf(a[row], b[column], sums[row][column]);
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < TILE_HEIGHT; row++)
        memcpy(d + tile.d + row * WAVE_LANES, sums[row], sizeof sums[row]);
}

static void multiply(const Product *product, const Factors *factors, unsigned first_k, unsigned end_k, const Lanes *c,
                     Lanes *d) {
    const float *addends = (const float *)c;
    float *sums = (float *)d;
    bool may_have_nan = true;
    if (product->tile_width == NARROW_TILE)
        for (const Tile *tile = product->tiles; tile < product->tiles + product->tile_count; tile++)
            multiply_narrow_tile(product, factors, *tile, addends, sums);
    else if (product->shape.sparse)
        may_have_nan = multiply_wide_tiles(product, factors, first_k / 2, end_k / 2, addends, sums, 1, true);
    else if (product->a.run % LONG_RUN == 0)
        may_have_nan = multiply_wide_tiles(product, factors, first_k, end_k, addends, sums, LONG_RUN, false);
    else
        may_have_nan = multiply_wide_tiles(product, factors, first_k, end_k, addends, sums, 1, false);
    if (may_have_nan)
        settle_nans(d, product->c.registers);
}

static void load_scales(const Wave *wave, const Factor *factor, double *restrict scales) {
    Lanes room;
    const Lanes *from = wide_source_fetch(wave, &factor->scale, &room);
    FOR_EACH_LANE (lane)
        scales[lane] = small_float_decode(FLOAT_E8M0, from->u32[lane] >> factor->scale_shift);
}

/* Each block's sum is scaled in f64, where two scales cannot overflow. */
static void multiply_scaled(const Wave *wave, const Product *product, const Factors *factors, const Lanes *c,
                            Items *restrict d) {
    double a_scales[WAVE_LANES], b_scales[WAVE_LANES];
    load_scales(wave, &product->a, a_scales);
    load_scales(wave, &product->b, b_scales);
    memcpy(d, c, product->c.registers * sizeof *c);
    Items sums;
    for (unsigned k = 0, lane = 0; k < product->shape.k; k += SCALE_BLOCK, lane += product->shape.m) {
        multiply(product, factors, k, k + SCALE_BLOCK, zeros, sums.lanes);
        for (const Tile *tile = product->tiles; tile < product->tiles + product->tile_count; tile++)
            for (size_t row = 0, at = tile->d; row < TILE_HEIGHT; row++, at += WAVE_LANES) {
                const double a_scale = a_scales[lane + tile->a + row], *b_scale = &b_scales[lane + tile->b];
                for (size_t column = 0; column < WIDE_TILE; column++)
                    d->f32[at + column] =
                        settle_nan((float)(d->f32[at + column] + sums.f32[at + column] * a_scale * b_scale[column]));
            }
    }
}

static void add_integers(const Lanes *restrict c, unsigned count, bool saturates, Lanes *restrict sums) {
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_LANE (lane) {
            const uint32_t old = c[i].u32[lane], added = (int32_t)sums[i].f32[lane], sum = old + added;
            sums[i].u32[lane] = saturates & ((sum ^ old) & (sum ^ added)) >> 31 ? INT32_MAX + (old >> 31) : sum;
        }
}

static void saturate_floats(const Lanes *restrict c, unsigned count, Lanes *restrict d) {
    for (unsigned i = 0; i < count; i++)
        FOR_EACH_LANE (lane)
            d[i].u32[lane] -= (fabsf(d[i].f32[lane]) == INFINITY) & (fabsf(c[i].f32[lane]) < INFINITY);
}

static void run_32(Wave *wave, const Product *product) {
    const uint32_t mode = wave->scalar[REG_MODE];
    const Flushing flushing = product->flushing;
    const bool flushes_factors = flushing == FLUSH_ALL || (flushing != FLUSH_NOTHING && !(mode & MODE_KEEP_F32_INPUTS));
    const bool flushes_d = flushing == FLUSH_ALL || (flushing == FLUSH_ALL_BY_MODE && !(mode & MODE_KEEP_F32_RESULTS));
    const bool saturates = product->may_saturate && mode & MODE_FP16_OVERFLOW,
               integer = product->shape.d_type == TYPE_I32;
    const unsigned count = product->c.registers;

    Factors factors;
    load_factor(wave, &product->a, NULL, flushes_factors, factors.a.lanes);
    load_factor(wave, &product->b, product->permutes_b ? product->b_groups : NULL, flushes_factors, factors.b.lanes);
    if (product->shape.sparse)
        load_indices(wave, product, &factors.b_at);
    Items c_room, d_room;
    const Lanes *c = wide_source_fetch(wave, &product->c, c_room.lanes);
    if (flushes_factors && flushing != FLUSH_FACTORS_BY_MODE) {
        PER_PATH(flush_items)(c, count, FLT_MIN, c_room.lanes);
        c = c_room.lanes;
    }

    Lanes *result = &wave->vector[product->result];
    Lanes *d = product->in_place && !saturates && !integer && !product->a.scale.file ? result : d_room.lanes;
    if (product->a.scale.file)
        multiply_scaled(wave, product, &factors, c, &d_room);
    else
        multiply(product, &factors, 0, product->shape.k, integer ? zeros : c, d);
    if (integer)
        add_integers(c, count, saturates, d);
    else if (saturates)
        saturate_floats(c, count, d);
    if (flushes_d)
        PER_PATH(flush_items)(d, count, FLT_MIN, result);
    else if (d != result)
        memcpy(result, d, count * sizeof *d);
}

typedef union Doubles {
    double f64[MOST_FACTOR_REGISTERS / 2 * WAVE_LANES];
    uint64_t u64[MOST_FACTOR_REGISTERS / 2 * WAVE_LANES];
} Doubles;

static void load_doubles(const Wave *wave, const WideSource *source, bool negated, Doubles *restrict to) {
    Lanes room[MOST_FACTOR_REGISTERS];
    const Lanes *from = wide_source_fetch(wave, source, room);
    for (size_t item = 0; item < source->registers / 2u; item++)
        FOR_EACH_LANE (lane)
            to->u64[item * WAVE_LANES + lane] =
                (uint64_t)(from[2 * item + 1].u32[lane] ^ (uint32_t)negated << 31) << 32 | from[2 * item].u32[lane];
}

ALWAYS_INLINE void multiply_doubles(const Product *product, const Doubles *a, const Doubles *b, Doubles *restrict d,
                                    const size_t width) {
    const double *a_at[F64_DEPTH], *b_at[F64_DEPTH];
#pragma GCC unroll 4
    for (size_t k = 0; k < F64_DEPTH; k++) {
        a_at[k] = a->f64 + product->a.at[k];
        b_at[k] = b->f64 + product->b.at[k];
    }
    for (const Tile *next = product->tiles, *end = next + product->tile_count; next < end; next++) {
        const Tile tile = *next;
        double *sums = d->f64 + tile.d;
        LANES_ARE_INDEPENDENT for (size_t column = 0; column < width; column++) {
            double sum = sums[column];
#pragma GCC unroll 4
            for (size_t k = 0; k < F64_DEPTH; k++)
                sum = fma(a_at[k][tile.a], b_at[k][tile.b + column], sum);
            sums[column] = isunordered(sum, sum) ? (double)NAN : sum;
        }
    }
}

static void run_64(Wave *wave, const Product *product) {
    Doubles a, b, d;
    load_doubles(wave, &product->a.source, product->negated & 1, &a);
    load_doubles(wave, &product->b.source, product->negated & 2, &b);
    load_doubles(wave, &product->c, product->negated & 4, &d);
    if (product->tile_width == WIDE_TILE)
        multiply_doubles(product, &a, &b, &d, WIDE_TILE);
    else
        multiply_doubles(product, &a, &b, &d, NARROW_TILE);
    Lanes *result = &wave->vector[product->result];
    for (size_t item = 0; item < product->c.registers / 2u; item++)
        FOR_EACH_LANE (lane) {
            const uint64_t bits = d.u64[item * WAVE_LANES + lane];
            result[2 * item].u32[lane] = (uint32_t)bits;
            result[2 * item + 1].u32[lane] = bits >> 32;
        }
}

void PER_PATH(product_run)(Wave *wave, const Op *op) {
    const Product *product = op->alu.details;
    wide_source_note_indexing(wave, op->inst);
    if (product->undefined)
        observe_approximation(wave, op->inst, "cbsz and abid name blocks that the instruction does not have");
    if (product->shape.d_type == TYPE_F64)
        run_64(wave, product);
    else
        run_32(wave, product);
    product_carry_unset(wave, product);
}
