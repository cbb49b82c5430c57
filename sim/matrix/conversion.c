#include "sim/matrix/conversion.h"

#include "sim/alu/vector/vector.h"

/* clang-format off */
static const struct {
    uint8_t from, to; /* DataType */
    uint8_t count, traits;
} conversions[OPCODE_COUNT] = {
    [OP_V_CVT_F32_FP8] =                    {TYPE_FP8,  TYPE_F32,   1},
    [OP_V_CVT_F32_BF8] =                    {TYPE_BF8,  TYPE_F32,   1},
    [OP_V_CVT_PK_F32_FP8] =                 {TYPE_FP8,  TYPE_F32,   2},
    [OP_V_CVT_PK_F32_BF8] =                 {TYPE_BF8,  TYPE_F32,   2},
    [OP_V_CVT_PK_FP8_F32] =                 {TYPE_F32,  TYPE_FP8,   2, TWO_SOURCES},
    [OP_V_CVT_PK_BF8_F32] =                 {TYPE_F32,  TYPE_BF8,   2, TWO_SOURCES},
    [OP_V_CVT_SR_FP8_F32] =                 {TYPE_F32,  TYPE_FP8,   1, WITH_SEED},
    [OP_V_CVT_SR_BF8_F32] =                 {TYPE_F32,  TYPE_BF8,   1, WITH_SEED},
    [OP_V_CVT_SCALEF32_PK_FP8_F32] =        {TYPE_F32,  TYPE_FP8,   2, TWO_SOURCES | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF8_F32] =        {TYPE_F32,  TYPE_BF8,   2, TWO_SOURCES | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_FP8_F32] =        {TYPE_F32,  TYPE_FP8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_BF8_F32] =        {TYPE_F32,  TYPE_BF8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F32_FP8] =        {TYPE_FP8,  TYPE_F32,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F32_BF8] =        {TYPE_BF8,  TYPE_F32,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_F32_FP8] =           {TYPE_FP8,  TYPE_F32,   1, WITH_SCALE},
    [OP_V_CVT_SCALEF32_F32_BF8] =           {TYPE_BF8,  TYPE_F32,   1, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_FP4_F32] =        {TYPE_F32,  TYPE_FP4,   2, TWO_SOURCES | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK_FP4_F32] =     {TYPE_F32,  TYPE_FP4,   2, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F32_FP4] =        {TYPE_FP4,  TYPE_F32,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_FP8_F16] =        {TYPE_F16,  TYPE_FP8,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF8_F16] =        {TYPE_F16,  TYPE_BF8,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_FP8_F16] =        {TYPE_F16,  TYPE_FP8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_BF8_F16] =        {TYPE_F16,  TYPE_BF8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_FP8_BF16] =       {TYPE_BF16, TYPE_FP8,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF8_BF16] =       {TYPE_BF16, TYPE_BF8,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_FP8_BF16] =       {TYPE_BF16, TYPE_FP8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_BF8_BF16] =       {TYPE_BF16, TYPE_BF8,   1, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F16_FP8] =        {TYPE_FP8,  TYPE_F16,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F16_BF8] =        {TYPE_BF8,  TYPE_F16,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_F16_FP8] =           {TYPE_FP8,  TYPE_F16,   1, WITH_SCALE},
    [OP_V_CVT_SCALEF32_F16_BF8] =           {TYPE_BF8,  TYPE_F16,   1, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_FP4_F16] =        {TYPE_F16,  TYPE_FP4,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_FP4_BF16] =       {TYPE_BF16, TYPE_FP4,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK_FP4_F16] =     {TYPE_F16,  TYPE_FP4,   2, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK_FP4_BF16] =    {TYPE_BF16, TYPE_FP4,   2, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_F16_FP4] =        {TYPE_FP4,  TYPE_F16,   2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF16_FP4] =       {TYPE_FP4,  TYPE_BF16,  2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_2XPK16_FP6_F32] =    {TYPE_F32,  TYPE_FP6,  32, TWO_SOURCES | WITH_SCALE},
    [OP_V_CVT_SCALEF32_2XPK16_BF6_F32] =    {TYPE_F32,  TYPE_BF6,  32, TWO_SOURCES | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_FP6_F32] =   {TYPE_F32,  TYPE_FP6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_BF6_F32] =   {TYPE_F32,  TYPE_BF6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_F32_FP6] =      {TYPE_FP6,  TYPE_F32,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_F32_BF6] =      {TYPE_BF6,  TYPE_F32,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_FP6_F16] =      {TYPE_F16,  TYPE_FP6,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_FP6_BF16] =     {TYPE_BF16, TYPE_FP6,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_BF6_F16] =      {TYPE_F16,  TYPE_BF6,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_BF6_BF16] =     {TYPE_BF16, TYPE_BF6,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_FP6_F16] =   {TYPE_F16,  TYPE_FP6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_FP6_BF16] =  {TYPE_BF16, TYPE_FP6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_BF6_F16] =   {TYPE_F16,  TYPE_BF6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_SR_PK32_BF6_BF16] =  {TYPE_BF16, TYPE_BF6,  32, WITH_SEED | WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_F16_FP6] =      {TYPE_FP6,  TYPE_F16,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_BF16_FP6] =     {TYPE_FP6,  TYPE_BF16, 32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_F16_BF6] =      {TYPE_BF6,  TYPE_F16,  32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK32_BF16_BF6] =     {TYPE_BF6,  TYPE_BF16, 32, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF16_FP8] =       {TYPE_FP8,  TYPE_BF16,  2, WITH_SCALE},
    [OP_V_CVT_SCALEF32_PK_BF16_BF8] =       {TYPE_BF8,  TYPE_BF16,  2, WITH_SCALE},
};
/* clang-format on */

enum { RESULT_BYTE_SHIFT = 2, RESULT_HALF_SHIFT = 3 }; /* in op_sel */

static unsigned format_of(DataType type, const Target *target) {
    return type == TYPE_F32 ? FLOAT_F32 : small_float_of(type, target);
}

static Select part_of(unsigned bits, unsigned byte, unsigned half) {
    return bits == 8 ? SEL_BYTE0 + (byte & 3) : bits == 16 ? SEL_WORD0 + (half & 1) : SEL_DWORD;
}

/* Says with SDWA's fields, which the plan of a vector operation knows, what op_sel picks and what it overwrites. */
static void select_parts(Inst *inst, Conversion conversion) {
    unsigned chosen = inst->op_sel;
    if (inst->flags & INST_SDWA) { /* its other fields are ignored */
        const Select select = inst->sdwa.src_sel[0];
        chosen = conversion.count > 1 ? select == SEL_WORD1 : select <= SEL_BYTE3 ? select : SEL_BYTE0;
        inst->flags &= ~INST_CLAMP;
        inst->omod = 0;
    }
    inst->flags |= INST_SDWA;
    inst->sdwa.src_sel[0] = part_of(conversion.count * value_bits(conversion.from), chosen, chosen);
    inst->sdwa.src_sel[1] = SEL_DWORD;
    inst->sdwa.dst_sel = part_of(conversion.count * value_bits(conversion.to), inst->op_sel >> RESULT_BYTE_SHIFT,
                                 inst->op_sel >> RESULT_HALF_SHIFT);
    inst->sdwa.dst_unused = UNUSED_PRESERVE;
    inst->op_sel = 0;
}

static void prepare_narrow(Op *op, const OpContext *context, Conversion conversion) {
    const Inst *inst = op->inst;
    Inst plain = *inst;
    if (!(inst->flags & INST_DPP))
        select_parts(&plain, conversion);
    for (Operand *operand = plain.operands; operand < plain.operands + plain.operand_count; operand++)
        if (operand->type == TYPE_U32)
            operand->flags &= ~(OPERAND_NEG | OPERAND_ABS | OPERAND_SEXT);
    const unsigned traits = (conversion.traits ? RAW : 0) | (conversion.traits & TWO_SOURCES ? PACKS_AB : 0);
    op->inst = &plain;
    vector_prepare(op, context, (Semantic){FOR_PATH(context->path, convert_values), traits, .flags = conversion.flags});
    op->inst = inst;
}

static bool prepare_wide(Op *op, const OpContext *context, Conversion conversion) {
    const Shape *shapes = inst_info(op->inst)->shapes;
    WideConversion *wide = op_allocate(context, sizeof *wide);
    wide->conversion = conversion;
    for (unsigned slot = 0; slot < MAX_SOURCES && shapes[1 + slot]; slot++)
        if (!wide_source_resolve(op->inst, ROLE_SRC0 + slot, shape_count(shapes[1 + slot]), context,
                                 &wide->sources[slot]))
            return false;
    op->alu.details = wide;
    op->run = FOR_PATH(context->path, convert_wide);
    op->is_private = !context->indexes_registers;
    return wide_source_resolve(op->inst, ROLE_DST, shape_count(shapes[0]), context, &wide->result);
}

/* No manual says which values of such a source the modifiers touch. */
static bool modifies_several_values(const Inst *inst, Conversion conversion) {
    const unsigned sources = value_sources(conversion);
    for (unsigned slot = 0; slot < sources && conversion.count > sources && value_bits(conversion.from) >= 16; slot++)
        if (inst_operand(inst, ROLE_SRC0 + slot)->flags & (OPERAND_NEG | OPERAND_ABS))
            return true;
    return false;
}

bool conversion_prepare(Op *op, const OpContext *context) {
    const Opcode opcode = op->inst->opcode;
    const Conversion conversion = {{format_of(conversions[opcode].from, context->target),
                                    format_of(conversions[opcode].to, context->target), conversions[opcode].count,
                                    conversions[opcode].traits}};
    if (!conversion.count || modifies_several_values(op->inst, conversion))
        return false;
    if (conversion.count == MOST_CONVERTED)
        return prepare_wide(op, context, conversion);
    prepare_narrow(op, context, conversion);
    return true;
}
