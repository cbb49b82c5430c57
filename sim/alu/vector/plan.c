/* Works out a vector operation's plan from its operands and modifiers. */
#include "sim/alu/vector/plan.h"
#include "base/bits.h"

#include "isa/constants.h"

/* Part of a dword. */
typedef struct Part {
    uint8_t shift, width;
} Part;

static const Part selected_parts[] = {
    [SEL_BYTE0] = {0, 8},  [SEL_BYTE1] = {8, 8},   [SEL_BYTE2] = {16, 8}, [SEL_BYTE3] = {24, 8},
    [SEL_WORD0] = {0, 16}, [SEL_WORD1] = {16, 16}, [SEL_DWORD] = {0, 32},
};

/* What the kernel sees of an operand in one pass. */
typedef struct Element {
    uint8_t width, number;
    bool is_signed;
} Element;

/* The plan so far, and the values of its constants, which go after it. */
typedef struct Planner {
    const Inst *inst;
    const OpContext *context;
    Plan *plan;
    uint32_t constants[MAX_PASSES * MAX_SOURCES * MAX_DWORDS];
    unsigned constant_count;
} Planner;

static bool is_packed(const Inst *inst) {
    return inst_info(inst)->flags & OPF_PACKED;
}

static Element element_of(const Planner *planner, DataType type) {
    const unsigned traits = planner->plan->semantic.traits;
    const bool packed = planner->plan->pass_count > 1;
    Element element = {32, NUMBER_BITS};
    if (type == TYPE_F16 || (type == TYPE_V2F16 && packed))
        element = (Element){16, NUMBER_F16};
    else if (type == TYPE_F32 || (type == TYPE_V2F32 && packed))
        element.number = NUMBER_F32;
    else if (type == TYPE_F64)
        element.number = NUMBER_F64;
    else if (type == TYPE_U16 || type == TYPE_I16 || type == TYPE_BF16 || (type == TYPE_V2I16 && packed))
        element = (Element){16, NUMBER_BITS, type == TYPE_I16};
    if (traits & RAW)
        element.number = NUMBER_BITS;
    return element;
}

/* op_sel for the first pass, op_sel_hi for the second. A packed VOP2 has neither, and takes the halves in order. */
static bool selects_high(const Inst *inst, unsigned slot, unsigned pass) {
    if (is_packed(inst) && inst->format != FORMAT_VOP3P)
        return pass;
    return (pass ? inst->op_sel_hi : inst->op_sel) >> slot & 1;
}

static Field source_field(const Inst *inst, const Operand *operand, Element element, unsigned slot, unsigned pass) {
    Part part = {element.width == 16 && selects_high(inst, slot, pass) ? 16 : 0, element.width};
    if (inst->flags & INST_SDWA && slot < 2)
        part = selected_parts[MIN(inst->sdwa.src_sel[slot], SEL_DWORD)];
    part.width = MIN(part.width, element.width);
    const bool extends = part.width == element.width || operand->flags & OPERAND_SEXT;
    Field field = {32 - part.shift - part.width, 32 - part.width, field_mask(part.width)};
    if (extends)
        field.keep = element.is_signed ? UINT32_MAX : field_mask(element.width);

    const uint32_t sign = 1u << (element.width - 1);
    if (operand->flags & OPERAND_ABS)
        field.keep &= sign - 1;
    if (operand->flags & (pass ? OPERAND_NEG_HI : OPERAND_NEG))
        field.flip = element.is_signed ? -sign : sign;
    if (field.keep <= field_mask(part.width)) /* no sign is extended, so one shift does */
        field.left = 0, field.right = part.shift;
    return field;
}

static Field both_halves_field(const Inst *inst, const Operand *operand, unsigned slot) {
    const Element half = {16, NUMBER_BITS};
    const Field low = source_field(inst, operand, half, slot, 0), high = source_field(inst, operand, half, slot, 1);
    return (Field){.keep = low.keep | high.keep << 16,
                   .flip = low.flip | high.flip << 16,
                   .swapped = (low.right ? 0xffff : 0) | (high.right ? 0 : 0xffff0000)};
}

static void add_constant(Planner *planner, Source *source, uint64_t value) {
    source->kind = SOURCE_CONSTANT;
    source->index = planner->constant_count;
    for (unsigned dword = 0; dword < source->dwords; dword++, value >>= 32)
        planner->constants[planner->constant_count++] =
            dword + 1 == source->dwords ? shape_uniform(source, value) : value;
}

static unsigned dwords_of(const Operand *operand) {
    return CLAMP(operand->count, type_is_64_bit(operand->type) ? 2 : 1, MAX_DWORDS);
}

static Source plan_source(Planner *planner, Operand operand, unsigned slot, unsigned pass, bool high_dword) {
    const Inst *inst = planner->inst;
    const Element element = element_of(planner, operand.type);
    Source source = {.dwords = is_packed(inst) ? 1 : dwords_of(&operand),
                     .number = element.number,
                     .denormal_bit = input_denormal_bit(element.number),
                     .field = planner->plan->semantic.traits & BOTH_HALVES
                                  ? both_halves_field(inst, &operand, slot)
                                  : source_field(inst, &operand, element, slot, pass)};
    const bool is_shaped = source.field.right | source.field.flip | ~source.field.keep | source.field.swapped ||
                           operand.flags & (OPERAND_NEG | OPERAND_NEG_HI); /* both passes are of one kind */
    const bool cancels = !planner->context->indexes_registers && sources_cancel(inst);
    uint64_t value;
    if (operand_fixed_value(inst, &operand, &value)) {
        add_constant(planner, &source, high_dword ? value >> 32 : value);
    } else if (cancels || (high_dword && operand.reg >= REG_SCC && operand.reg < REG_V0)) {
        add_constant(planner, &source, 0);
    } else if (operand.reg >= REG_V0) {
        source.kind = is_shaped ? SOURCE_SHAPED_VECTOR : SOURCE_VECTOR;
        source.index = vector_index(operand.reg, planner->context->vgpr_count) + high_dword;
    } else {
        source.kind = is_shaped || operand.reg >= REG_SCC ? SOURCE_SHAPED_SCALAR : SOURCE_SCALAR;
        source.index = operand.reg + high_dword;
    }
    return source;
}

static void add_source(Planner *planner, const Operand *operand) {
    Plan *plan = planner->plan;
    const unsigned slot = plan->source_count++;
    for (unsigned pass = 0; pass < plan->pass_count; pass++) {
        const bool high_dword = operand->type == TYPE_V2F32 && selects_high(planner->inst, slot, pass);
        plan->sources[pass][slot] = plan_source(planner, *operand, slot, pass, high_dword);
    }
}

static void plan_flags_in(Planner *planner, const Operand *operand) {
    if (!operand_fixed_value(planner->inst, operand, &planner->plan->fixed_flags))
        planner->plan->flags_in = operand->reg;
}

static void plan_sources(Planner *planner) {
    const Inst *inst = planner->inst;
    Plan *plan = planner->plan;
    if (inst->opcode == OP_V_PK_MOV_B32) { /* each pass copies its own source, and op_sel alone picks the dword */
        plan->source_count = 1;
        for (unsigned pass = 0; pass < MAX_PASSES; pass++)
            plan->sources[pass][0] =
                plan_source(planner, *inst_operand(inst, ROLE_SRC0 + pass), pass, 0, inst->op_sel >> pass & 1);
        return;
    }
    for (Role role = ROLE_SRC0; role <= ROLE_SRC2; role++) {
        const Operand *operand = inst_operand(inst, role);
        if (operand && operand->flags & OPERAND_MASK)
            plan_flags_in(planner, operand);
        else if (operand)
            add_source(planner, operand);
    }
    if (inst_info(inst)->traits & READS_DST && plan->source_count < MAX_SOURCES)
        add_source(planner, inst_operand(inst, ROLE_DST));
    if (inst_info(inst)->traits & READS_VCC && plan->flags_in == NO_FLAGS)
        plan->flags_in = REG_VCC;
    if (plan->semantic.traits & TRUTH_TABLE)
        plan->fixed_flags = inst->truth_table;
}

static Placing placing_at(Part part, bool keeps_rest) {
    const uint32_t written = field_mask(part.width) << part.shift;
    return (Placing){.shift = part.shift, .written = written, .kept = keeps_rest ? ~written : 0};
}

static Placing sdwa_placing(const Inst *inst, Element element) {
    const Part part = selected_parts[MIN(inst->sdwa.dst_sel, SEL_DWORD)];
    if (part.width == 32)
        return placing_at((Part){0, element.width}, false);
    if (inst->sdwa.dst_unused == UNUSED_SEXT)
        return (Placing){32 - part.width, 32 - part.width, part.shift, UINT32_MAX};
    return placing_at(part, inst->sdwa.dst_unused == UNUSED_PRESERVE);
}

/* The 16-bit operations that gfx9 added keep the other half. Those from gfx8 clear the high one. */
static Placing result_placing(const Planner *planner, Element element) {
    const Inst *inst = planner->inst;
    if (inst->flags & INST_SDWA)
        return sdwa_placing(inst, element);
    if (element.width == 32)
        return placing_at((Part){0, 32}, false);
    if (is_packed(inst))
        return placing_at((Part){0, 16}, false);
    const bool high = inst->op_sel >> RESULT_SLOT & 1 || planner->plan->semantic.traits & HIGH_HALF;
    return placing_at((Part){16 * high, 16}, high || inst_info(inst)->traits & (HAS_OP_SEL | MERGES_DST));
}

static void plan_results(Planner *planner) {
    const Inst *inst = planner->inst;
    Plan *plan = planner->plan;
    const Operand *result = inst_operand(inst, ROLE_DST), *flags = inst_operand(inst, ROLE_SDST);
    plan->writes_exec = inst_info(inst)->flags & OPF_CMPX;
    if (result->reg < REG_V0) {
        plan->flags_out = result->reg;
        return;
    }
    const Element element = element_of(planner, result->type);
    plan->flags_out = flags ? flags->reg : NO_FLAGS;
    plan->result = vector_index(result->reg, plan->vgpr_count);
    plan->result_dwords = result->count;
    plan->number = element.number;
    plan->omod = element.number == NUMBER_BITS ? 0 : inst->omod;
    plan->clamp = element.number != NUMBER_BITS && inst->flags & INST_CLAMP;
    plan->placing = result_placing(planner, element);
    const uint32_t filled = element.number == NUMBER_F16 ? UINT16_MAX : UINT32_MAX; /* narrowing clears the rest */
    plan->is_placed = plan->placing.written != filled || plan->placing.right || plan->placing.kept ||
                      (plan->pass_count > 1 && element.width == 16);
}

static void plan_denormals(Plan *plan, const Inst *inst, const Target *target) {
    const unsigned traits = plan->semantic.traits;
    const Number working = inst_info(inst)->traits & MIXED ? NUMBER_F32 : plan->number;
    const uint32_t denormal_bits = input_denormal_bit(working) | output_denormal_bit(working);
    if (traits & FLUSHES && working == NUMBER_F32 && !plan->omod)
        plan->mode_set = denormal_bits; /* the kernel leaves nothing to flush */
    else if (traits & FLUSHES)
        plan->mode_clear = denormal_bits;
    if (traits & KEEPS_INPUTS)
        plan->mode_set = input_denormal_bit(plan->number);
    if (traits & CHOOSES && !target_in(target, SINCE(GFX9)))
        plan->mode_set = PLAIN_MODE;
}

/* Two operations pack halves together only in some forms. */
static unsigned packing_traits(const Inst *inst) {
    if (inst->opcode == OP_V_OR_B32 && inst->flags & INST_SDWA)
        return PACKS_AB;
    uint64_t shift;
    if (inst->opcode == OP_V_LSHL_OR_B32 && operand_fixed_value(inst, inst_operand(inst, ROLE_SRC1), &shift))
        return shift == 16 ? PACKS_AC : 0;
    return 0;
}

static Plan *make_plan(const Inst *inst, const OpContext *context, Semantic semantic) {
    Plan draft = {.semantic = {semantic.kernel, semantic.traits | packing_traits(inst)},
                  .fixed_flags = semantic.flags,
                  .pass_count = is_packed(inst) && !(semantic.traits & BOTH_HALVES) ? 2 : 1,
                  .flags_in = NO_FLAGS,
                  .vgpr_count = context->vgpr_count};
    Planner planner = {inst, context, &draft};
    plan_sources(&planner);
    plan_results(&planner);
    plan_denormals(&draft, inst, context->target);
    if (inst->flags & INST_DPP) {
        Dpp *dpp = op_allocate(context, sizeof *dpp);
        dpp_describe(inst, dpp);
        draft.dpp = dpp;
    }

    Plan *plan = op_allocate(context, sizeof *plan + planner.constant_count * sizeof(Lanes));
    *plan = draft;
    plan->general = plan;
    for (unsigned i = 0; i < planner.constant_count; i++)
        FOR_EACH_LANE (lane)
            plan->constants[i].u32[lane] = planner.constants[i];
    return plan;
}

/* The host converts f16 quickest as they lie, so the common case of a packed operation takes its sources whole. */
static Plan *common_plan(Plan *plan, const Inst *inst, const OpContext *context) {
    if (plan->pass_count == 1 || plan->number != NUMBER_F16 || plan->omod ||
        inst->flags & (INST_CLAMP | INST_DPP | INST_SDWA))
        return plan;
    Plan *whole = make_plan(inst, context, (Semantic){plan->semantic.kernel, plan->semantic.traits | BOTH_HALVES});
    whole->general = plan;
    return whole;
}

static uint8_t mode_bits_of(const Plan *plan) {
    unsigned bits = output_denormal_bit(plan->number);
    if (plan->semantic.traits & ROUNDS || plan->number == NUMBER_F16)
        bits |= rounding_bits(plan->number);
    for (unsigned slot = 0; slot < plan->source_count; slot++)
        bits |= plan->sources[0][slot].denormal_bit;
    return bits & ~plan->mode_set;
}

static VectorOp summarise(const Plan *plan) {
    VectorOp vector = {.kernel = plan->semantic.kernel,
                       .plan = plan,
                       .mode_bits = mode_bits_of(plan->general),
                       .result = plan->result,
                       .flags_in = plan->flags_in,
                       .flags_out = plan->flags_out};
    for (unsigned slot = 0; slot < plan->source_count; slot++) {
        vector.source[slot] = plan->sources[0][slot].index;
        vector.kind[slot] = plan->sources[0][slot].kind;
        if (plan->pass_count > 1)
            vector.step[slot] = plan->sources[1][slot].index - plan->sources[0][slot].index;
    }
    return vector;
}

void vector_prepare(Op *op, const OpContext *context, Semantic semantic) {
    Plan *plan = make_plan(op->inst, context, semantic);
    const bool is_movrel = semantic.traits & (INDEXED_FROM | INDEXED_TO);
    const bool reads_lds =
        plan->sources[0][0].kind == SOURCE_SHAPED_SCALAR && plan->sources[0][0].index == REG_LDS_DIRECT;
    plan->run = FOR_PATH(context->path, plan_runner)(plan);
    Plan *common = common_plan(plan, op->inst, context);
    common->unindexed = FOR_PATH(context->path, plan_handler)(common);
    op->alu.vector = summarise(common);
    op->run = is_movrel ? run_indexed : context->indexes_registers ? run_indexable : common->unindexed;
    op->is_private = !is_movrel && !context->indexes_registers && !reads_lds;
}
