/* The layouts are those of "General input and output layout" in the CDNA4 manual. Where it and AMD's Matrix
 * Instruction Calculator differ, on D of the 4x4x4 f64 product, this follows the calculator. */
#include "sim/matrix/product.h"

enum { RUN_BITS = 128, F32_EXPONENT_SHIFT = 23 };

static unsigned type_bits(DataType type, const Target *target) {
    switch (type) {
    case TYPE_F64: return 64;
    case TYPE_I8: return 8;
    case TYPE_F32:
    case TYPE_XF32:
    case TYPE_I32: return 32;
    default: return float_layouts[small_float_of(type, target)].bits;
    }
}

/* A lane holds a run of consecutive k, and the next run is `M * blocks` lanes on. Operands of eight registers are two
 * such operands of four, one after the other. */
static bool lay_out_factor(const Inst *inst, Role role, const Product *product, unsigned depth,
                           const OpContext *context, Factor *factor) {
    const unsigned bits = type_bits(factor->type, context->target), stride = product->shape.m * product->shape.blocks;
    const unsigned runs = WAVE_LANES / stride, items = depth / runs;
    const unsigned run = factor->run = items * bits == 2 * RUN_BITS ? items / 2 : items;
    for (unsigned k = 0; k < depth; k++)
        factor->at[k] = (k / (run * runs) * run + k % run) * WAVE_LANES + k / run % runs * stride;
    factor->format = small_float_of(factor->type, context->target);
    return wide_source_resolve(inst, role, items * bits / 32, context, &factor->source);
}

static void lay_out_tiles(Product *product, unsigned broadcast_mask, unsigned broadcast_block) {
    const unsigned size = product->shape.m, blocks = product->shape.blocks;
    const bool f64 = product->shape.d_type == TYPE_F64;
    const unsigned height = product->tile_height = f64 ? F64_TILE_HEIGHT : TILE_HEIGHT;
    const unsigned width = product->tile_width = size < WIDE_TILE ? NARROW_TILE : WIDE_TILE;
    const unsigned blocks_across = MAX(WAVE_LANES * height / (size * size), 1),
                   rows_across = WAVE_LANES / size / blocks_across;
    for (unsigned block = 0; block < blocks; block++)
        for (unsigned row = 0; row < size / height; row++)
            for (unsigned column = 0; column < size; column += width) {
                const unsigned item =
                    (block / blocks_across * (size / height / rows_across) + row / rows_across) * height;
                const unsigned lane = (row % rows_across * blocks_across + block % blocks_across) * size + column;
                const unsigned a_block = ((block & ~broadcast_mask) | (broadcast_block & broadcast_mask)) % blocks;
                product->tiles[product->tile_count++] =
                    (Tile){item * WAVE_LANES + lane, a_block * size + row * height, block * size + column};
            }
}

static void choose_b_groups(Product *product, unsigned blgp) {
    static const uint8_t patterns[8][WAVE_LANES / LANE_GROUP] = {
        {0, 1, 2, 3}, {0, 1, 0, 1}, {2, 3, 2, 3}, {1, 2, 3, 0}, {0, 0, 0, 0}, {1, 1, 1, 1}, {2, 2, 2, 2}, {3, 3, 3, 3}};
    memcpy(product->b_groups, patterns[blgp % 8], sizeof product->b_groups);
    product->permutes_b = blgp != 0;
}

static bool prepare_scale(const Inst *inst, Role role, unsigned which, const OpContext *context, Factor *factor) {
    if (!inst_operand(inst, role))
        return true;
    const bool ok = wide_source_resolve(inst, role, 1, context, &factor->scale);
    const unsigned byte = (inst->op_sel >> which & 1) | (inst->op_sel_hi >> which & 1) << 1;
    factor->scale_shift = factor->scale.file == FROM_CONSTANT ? F32_EXPONENT_SHIFT : 8 * byte;
    return ok;
}

/* cbsz, abid and blgp have four sets of meanings. */
static bool apply_modifiers(const Inst *inst, const OpContext *context, Product *product) {
    const MatrixShape *shape = &product->shape;
    const unsigned cbsz = inst->matrix.cbsz, abid = inst->matrix.abid, blgp = inst->matrix.blgp;
    const bool choose_types = inst_info(inst)->traits & CHOSEN_TYPES;
    const bool broadcast = !shape->sparse && !choose_types && shape->d_type != TYPE_F64;
    lay_out_tiles(product, broadcast ? (1u << cbsz) - 1 : 0, abid);
    choose_b_groups(product, broadcast ? blgp : 0);
    product->undefined = broadcast && cbsz && (1u << cbsz > shape->blocks || abid >> cbsz);
    product->negated = shape->d_type == TYPE_F64 ? blgp : 0;
    if (!shape->sparse)
        return prepare_scale(inst, ROLE_SRC3, 0, context, &product->a) &&
               prepare_scale(inst, ROLE_SRC4, 1, context, &product->b);
    const unsigned set_bits = shape->k * shape->m / WAVE_LANES; /* two for each of the half that are kept */
    product->index_shift = cbsz & 3 ? 0 : abid * set_bits % 32;
    return wide_source_resolve(inst, ROLE_SRC3, 1, context, &product->indices);
}

/* From the lists of MFMA instructions in the CDNA2 manual, and "Floating-point handling details" in the later ones. */
static Flushing flushing_of(DataType type, const Target *target) {
    if (type == TYPE_F32)
        return target_in(target, SINCE(GFX942)) ? FLUSH_FACTORS_BY_MODE : FLUSH_ALL_BY_MODE;
    return (type == TYPE_F16 || type == TYPE_BF16) && target_in(target, ONLY(GFX90A)) ? FLUSH_ALL : FLUSH_NOTHING;
}

bool product_prepare(Op *op, const OpContext *context) {
    const Inst *inst = op->inst;
    const MatrixShape shape = matrix_shape(context->target, inst);
    Product *product = op_allocate(context, sizeof *product);
    *product = (Product){shape,
                         {.type = shape.a_type},
                         {.type = shape.b_type},
                         .flushing = flushing_of(shape.a_type, context->target),
                         .may_saturate = target_in(context->target, SINCE(GFX942))};
    const unsigned registers =
        shape.m * shape.n * shape.blocks * type_bits(shape.d_type, context->target) / (32 * WAVE_LANES);
    WideSource d;
    if (!lay_out_factor(inst, ROLE_SRC0, product, shape.sparse ? shape.k / 2 : shape.k, context, &product->a) ||
        !lay_out_factor(inst, ROLE_SRC1, product, shape.k, context, &product->b) ||
        !wide_source_resolve(inst, ROLE_SRC2, registers, context, &product->c) ||
        !wide_source_resolve(inst, ROLE_DST, registers, context, &d) || d.file != FROM_VECTOR ||
        !apply_modifiers(inst, context, product))
        return false;
    const unsigned apart = ABS(product->c.first - d.first);
    product->in_place = product->c.file != FROM_VECTOR || apart == 0 || apart >= registers;
    product->result = d.first;
    op->alu.details = product;
    op->run = FOR_PATH(context->path, product_run);
    op->is_private = !product->undefined && !context->indexes_registers;
    return true;
}

static LaneMask unset_lanes(const Wave *wave, const WideSource *source) {
    LaneMask lanes = 0;
    for (unsigned i = 0; i < source->registers; i++)
        lanes |= wide_source_unset(wave, source, i);
    return lanes;
}

static LaneMask permute_groups(LaneMask lanes, const Product *product) {
    LaneMask permuted = 0;
    for (unsigned group = 0; group < G_N_ELEMENTS(product->b_groups); group++)
        permuted |= (lanes >> product->b_groups[group] * LANE_GROUP & ((1u << LANE_GROUP) - 1)) << group * LANE_GROUP;
    return permuted;
}

/* Gathers the marks of every k into the lanes of k = 0. */
static LaneMask fold_depth(LaneMask lanes, const MatrixShape *shape) {
    for (unsigned half = WAVE_LANES / 2; half >= shape->m * shape->blocks; half /= 2)
        lanes |= lanes >> half;
    return lanes;
}

void product_carry_unset(Wave *wave, const Product *product) {
    const LaneMask a = unset_lanes(wave, &product->a.source) | unset_lanes(wave, &product->a.scale) |
                       unset_lanes(wave, &product->indices);
    const LaneMask b = unset_lanes(wave, &product->b.source) | unset_lanes(wave, &product->b.scale);
    LaneMask *d = &wave->vector_unset[product->result];
    if (product->c.file != FROM_VECTOR)
        memset(d, 0, product->c.registers * sizeof *d);
    else if (product->c.first != product->result)
        memmove(d, &wave->vector_unset[product->c.first], product->c.registers * sizeof *d);
    if (!(a | b) && product->shape.d_type != TYPE_F64)
        return;

    const LaneMask rows = fold_depth(a, &product->shape),
                   columns = fold_depth(permute_groups(b, product), &product->shape);
    const LaneMask whole_row = (1u << product->tile_width) - 1;
    const unsigned dwords = product->shape.d_type == TYPE_F64 ? 2 : 1;
    for (const Tile *tile = product->tiles; a | b && tile < product->tiles + product->tile_count; tile++)
        for (unsigned row = 0; row < product->tile_height; row++) {
            const LaneMask marks = rows >> (tile->a + row) & 1 ? whole_row : columns >> tile->b & whole_row;
            d[(tile->d / WAVE_LANES + row) * dwords] |= marks << tile->d % WAVE_LANES;
        }
    for (unsigned i = 0; dwords == 2 && i < product->c.registers; i += 2)
        d[i] = d[i + 1] |= d[i];
}
