#include "isa/mir/instruction.h"

#include "isa/constants.h"
#include "isa/mir/layout.h"
#include "isa/opcodes/operands.h"

/* The bits of LLVM's source modifiers. Sign extension shared the first until it got its own. */
enum { MODIFIER_NEG = 1, MODIFIER_ABS = 2, MODIFIER_OP_SEL = 4, MODIFIER_OP_SEL_HI = 8, MODIFIER_SEXT = 16 };
enum { POLICY_GLC = 1, POLICY_SLC = 2, POLICY_SCC = 16 };
enum { SOURCE_COUNT = ROLE_SRC4 - ROLE_SRC0 + 1 };

typedef struct Build {
    const Target *target;
    Inst *inst;
    const MirOperand *by_role[ROLE_IMPLICIT];
    uint8_t modifiers[SOURCE_COUNT];
    unsigned sources, scales;
    bool has_literal;
    Span at;
    Diag *diag;
} Build;

bool mir_fail_on(const MirOperand *operand, Span at, Diag *diag) {
    if (operand->kind == MIR_VIRTUAL)
        return diag_fail(diag, at, "%.*s is a virtual register: gcnsim reads MIR after register allocation",
                         SLICE_FORMAT(operand->text));
    return diag_fail(diag, at, "the operand `%.*s` is unknown, or does not belong here", SLICE_FORMAT(operand->text));
}

static uint32_t flag_if(int64_t value, InstFlag flag) {
    return value ? flag : 0;
}

static void set_memory_field(const Build *build, MirField field, int64_t value) {
    Inst *inst = build->inst;
    switch (field) {
    case FIELD_SECOND_OFFSET: inst->immediate = (uint8_t)inst->immediate | (uint8_t)value << 8; break;
    case FIELD_CACHE_POLICY:
        inst->flags |= flag_if(value & POLICY_GLC, INST_GLC) | flag_if(value & POLICY_SLC, INST_SLC) |
                       flag_if(value & POLICY_SCC, INST_SCC);
        break;
    case FIELD_GLC: inst->flags |= flag_if(value, INST_GLC); break;
    case FIELD_SLC: inst->flags |= flag_if(value, INST_SLC); break;
    case FIELD_TFE: inst->flags |= flag_if(value, INST_TFE); break;
    case FIELD_GDS: inst->flags |= flag_if(value, INST_GDS); break;
    case FIELD_PROBE_MODE: inst->probe_mode = value; break;
    case FIELD_BUFFER_FORMAT:
        inst->typed.data_format = value & 15;
        inst->typed.number_format = value >> 4 & 7;
        break;
    case FIELD_DMASK: inst->image.dmask = value & 15; break;
    case FIELD_UNORM: inst->image.unorm = value; break;
    case FIELD_R128: *(target_in(build->target, SINCE(GFX9)) ? &inst->image.a16 : &inst->image.r128) = value; break;
    case FIELD_LWE: inst->image.lwe = value; break;
    case FIELD_DA: inst->image.da = value; break;
    case FIELD_D16: inst->image.d16 = value; break;
    case FIELD_EXPORT_TARGET: inst->export.target = value & 63; break;
    case FIELD_VALID_MASK: inst->export.valid_mask = value; break;
    case FIELD_COMPRESSED: inst->export.compressed = value; break;
    case FIELD_ENABLE: inst->export.enable = value & 15; break;
    default: break;
    }
}

/* Values are cut to the width of their field, as the encoding would cut them. */
static void set_field(Build *build, MirField field, int64_t value) {
    Inst *inst = build->inst;
    switch (field) {
    case FIELD_MODIFIERS: build->modifiers[build->sources] = value; break;
    case FIELD_THIRD_MODIFIERS: build->modifiers[2] = value; break;
    case FIELD_SCALE_MODIFIERS: build->modifiers[build->scales++] = value; break;
    case FIELD_CLAMP: inst->flags |= flag_if(value, INST_CLAMP); break;
    case FIELD_OMOD: inst->omod = value & 3; break;
    case FIELD_IMMEDIATE: inst->immediate = (int32_t)value; break;
    case FIELD_SDWA_DST_SELECT: inst->sdwa.dst_sel = MIN(value & 7, SEL_DWORD); break;
    case FIELD_SDWA_UNUSED: inst->sdwa.dst_unused = MIN(value & 3, UNUSED_PRESERVE); break;
    case FIELD_SDWA_SELECT0:
    case FIELD_SDWA_SELECT1: inst->sdwa.src_sel[field == FIELD_SDWA_SELECT1] = MIN(value & 7, SEL_DWORD); break;
    case FIELD_DPP_CONTROL: inst->dpp.control = value & 511; break;
    case FIELD_DPP_ROWS: inst->dpp.row_mask = value & 15; break;
    case FIELD_DPP_BANKS: inst->dpp.bank_mask = value & 15; break;
    case FIELD_DPP_BOUND: inst->dpp.bound_ctrl = value; break;
    case FIELD_CBSZ: inst->matrix.cbsz = value & 7; break;
    case FIELD_ABID: inst->matrix.abid = value & 15; break;
    case FIELD_BLGP: inst->matrix.blgp = value & 7; break;
    case FIELD_TRUTH_TABLE: inst->truth_table = value; break;
    case FIELD_ATTRIBUTE: inst->interp.attribute = value & 63; break;
    case FIELD_CHANNEL: inst->interp.channel = value & 3; break;
    case FIELD_PARAMETER: inst->interp.parameter = value & 3; break;
    case FIELD_HIGH: inst->interp.high = value; break;
    default: set_memory_field(build, field, value); break;
    }
}

static Role role_of(Build *build, MirField field) {
    switch (field) {
    case FIELD_DST: return ROLE_DST;
    case FIELD_SDST: return ROLE_SDST;
    case FIELD_INDEX: return ROLE_SRC3;
    case FIELD_ADDEND: return ROLE_SRC2;
    case FIELD_ADDRESS: return ROLE_ADDRESS;
    case FIELD_DATA: return ROLE_DATA;
    case FIELD_DATA1: return ROLE_DATA1;
    case FIELD_BASE: return ROLE_BASE;
    case FIELD_SAMPLER: return ROLE_SAMPLER;
    case FIELD_SOFFSET: return ROLE_OFFSET;
    default: return ROLE_SRC0 + build->sources++;
    }
}

static bool take_field(Build *build, MirField field, const MirOperand *operand) {
    if (field == FIELD_TARGET) {
        build->inst->target = operand->value;
        const bool is_call = inst_info(build->inst)->flags & OPF_CALL;
        if (operand->kind != MIR_BLOCK && !(is_call && operand->kind == MIR_SYMBOL))
            return mir_fail_on(operand, build->at, build->diag);
    } else if (!g_ascii_isupper(field)) {
        if (operand->kind == MIR_NUMBER)
            set_field(build, field, operand->value);
        else if (operand->kind != MIR_SYMBOL)
            return mir_fail_on(operand, build->at, build->diag);
    } else if (field != FIELD_TIED) {
        build->by_role[role_of(build, field)] = operand;
    }
    return true;
}

static bool take_fields(Build *build, const Layout *layout, const MirOperands *operands) {
    for (size_t i = 0; i < layout->count; i++) {
        if (i >= operands->count && g_ascii_isupper(layout->fields[i]))
            return diag_fail(build->diag, build->at, "too few operands");
        if (i < operands->count && !take_field(build, layout->fields[i], &operands->items[i]))
            return false;
    }
    return true;
}

static void settle_immediate(const Build *build) {
    Inst *inst = build->inst;
    const OpInfo *info = inst_info(inst);
    if (info->unit == UNIT_SMEM && !target_in(build->target, SINCE(GFX8)))
        inst->immediate = (int32_t)(4u * inst->immediate);
    else if (info->immediate == IMMEDIATE_SIGNED)
        inst->immediate = (int16_t)inst->immediate;
    else if (info->unit != UNIT_SMEM && info->unit != UNIT_VMEM)
        inst->immediate = (uint16_t)inst->immediate;
}

/* A stack slot that stands for an address register is one more offset. */
static void fold_slot(Build *build, Role role, InstFlag presence) {
    const MirOperand *operand = build->by_role[role];
    if (operand && operand->kind == MIR_NUMBER) {
        build->inst->immediate = (int32_t)(build->inst->immediate + (uint64_t)operand->value);
        build->inst->flags &= ~presence;
    }
}

static void settle_selects(const Build *build) {
    Inst *inst = build->inst;
    for (unsigned source = 0; source < 3; source++) {
        inst->op_sel |= !!(build->modifiers[source] & MODIFIER_OP_SEL) << source;
        if (inst->format == FORMAT_VOP3P)
            inst->op_sel_hi |= !!(build->modifiers[source] & MODIFIER_OP_SEL_HI) << source;
    }
    if (inst->format == FORMAT_VOP3 && build->modifiers[0] & MODIFIER_OP_SEL_HI)
        inst->op_sel |= 8;
    /* LLVM gives the dot products of small integers no such modifier, and always sets the bits. */
    if (inst->format == FORMAT_VOP3P && inst_info(inst)->flags & OPF_DOT &&
        inst_info(inst)->shapes[1] == SHAPE(TYPE_U32, 1))
        inst->op_sel_hi = 7;
}

/* Everything that decides which operands there are. */
static void settle_form(Build *build) {
    static const MirOperand vcc = {.kind = MIR_REGISTER, .reg = REG_VCC, .count = 2};
    Inst *inst = build->inst;
    const OpInfo *info = inst_info(inst);
    const MirOperand **by_role = build->by_role;
    settle_immediate(build);
    if (info->flags & OPF_ATOMIC && info->unit != UNIT_LDS)
        inst->flags = (inst->flags & ~INST_GLC) | flag_if(by_role[ROLE_DST] != NULL, INST_GLC);
    if (info->format == FORMAT_MUBUF || info->format == FORMAT_SCRATCH)
        fold_slot(build, ROLE_ADDRESS, INST_OFFEN);
    if (info->format == FORMAT_SCRATCH)
        fold_slot(build, ROLE_BASE, INST_SCALAR_ADDRESS);
    if (info->unit == UNIT_EXPORT && inst->export.compressed) {
        by_role[ROLE_SRC2] = by_role[ROLE_SRC3] = by_role[ROLE_SRC1];
        by_role[ROLE_SRC1] = by_role[ROLE_SRC0];
    }
    if (info->unit != UNIT_VALU)
        return;
    settle_selects(build);
    if (info->traits & ACCUMULATES)
        by_role[ROLE_SRC2] = by_role[ROLE_DST];
    static const Role short_form_masks[] = {ROLE_DST, ROLE_SDST, ROLE_SRC2};
    for (size_t i = 0; i < G_N_ELEMENTS(short_form_masks); i++)
        if (!by_role[short_form_masks[i]])
            by_role[short_form_masks[i]] = &vcc;
}

static unsigned type_bits(DataType type) {
    return type >= TYPE_U16 && type <= TYPE_BF16 ? 16 : type_is_64_bit(type) ? 64 : 32;
}

static Reg inline_constant(const Target *target, DataType type, int64_t value) {
    const unsigned unused_bits = 64 - type_bits(type);
    const uint64_t top = (uint64_t)value << unused_bits;
    return inline_constant_for(target, type, (int64_t)top >> unused_bits, top >> unused_bits);
}

static bool bind_constant(Build *build, const MirOperand *written, Operand *operand) {
    Inst *inst = build->inst;
    const bool is_number = written->kind == MIR_NUMBER;
    const bool always_literal =
        operand->role <= ROLE_SRC2 && inst_info(inst)->traits & LITERAL_SRC0 << (operand->role - ROLE_SRC0);
    operand->count = 0;
    operand->reg =
        is_number && !always_literal ? inline_constant(build->target, operand->type, written->value) : CONSTANT_LITERAL;
    if (operand->reg != CONSTANT_LITERAL)
        return true;
    const uint64_t bits = is_number ? written->value : 0;
    const uint32_t literal = operand->type == TYPE_F64 && bits >> 32 ? bits >> 32
                             : type_bits(operand->type) == 16        ? (uint16_t)bits
                                                                     : bits;
    if (build->has_literal && inst->literal != literal)
        return diag_fail(build->diag, build->at, "an instruction has room for only one literal");
    build->has_literal = true;
    inst->literal = literal;
    return true;
}

typedef enum Allowed {
    ALLOW_SCALAR = 1,
    ALLOW_VECTOR = 2,
    ALLOW_VALUE = 4 /* a constant or a derived source */
} Allowed;

static unsigned allowed_for(const Inst *inst, const Operand *operand) {
    const OpInfo *info = inst_info(inst);
    const Role role = operand->role;
    const bool written = operand->flags & OPERAND_WRITE;
    if (role == ROLE_OFFSET || (info->unit < UNIT_SMEM && !written) || operand->flags & OPERAND_MASK)
        return ALLOW_SCALAR | ALLOW_VALUE;
    if (info->unit < UNIT_VALU || role == ROLE_BASE || role == ROLE_SAMPLER || role == ROLE_SDST ||
        (role == ROLE_DST && info->traits & SCALAR_DST))
        return ALLOW_SCALAR;
    if (info->unit != UNIT_VALU || written || (role == ROLE_SRC0 && inst->flags & INST_DPP) ||
        (info->flags & OPF_MATRIX && role < ROLE_SRC2))
        return ALLOW_VECTOR;
    if (info->traits & IGNORES_EXEC && role == ROLE_SRC1)
        return ALLOW_SCALAR | ALLOW_VALUE;
    return ALLOW_VECTOR | ALLOW_VALUE | (info->flags & OPF_MATRIX && role == ROLE_SRC2 ? 0 : ALLOW_SCALAR);
}

static unsigned class_of(const MirOperand *operand) {
    if (operand->kind != MIR_REGISTER)
        return operand->kind == MIR_NUMBER || operand->kind == MIR_SYMBOL || operand->kind == MIR_BLOCK ? ALLOW_VALUE
                                                                                                        : 0;
    return operand->reg >= REG_V0 ? ALLOW_VECTOR : operand->reg >= REG_SCC ? ALLOW_VALUE : ALLOW_SCALAR;
}

/* MIR states how many address registers an image takes. LLVM 11 pads a global offset to a pair, and up to 21 an
 * f8f6f4 source may have the room of a wider type. A buffer compare-and-swap names all its data as its result.
 * From gfx90a on, GWS data must be in an even register, which LLVM ensures by naming a pair. */
static bool may_be_wider(const Inst *inst, const Operand *operand) {
    return inst->format == FORMAT_MIMG || inst_info(inst)->flags & OPF_GWS ||
           (inst->format == FORMAT_MUBUF && inst_info(inst)->flags & OPF_ATOMIC && operand->role == ROLE_DST) ||
           (inst->format == FORMAT_GLOBAL && operand->role == ROLE_ADDRESS) ||
           (inst_info(inst)->traits & CHOSEN_TYPES && (operand->role == ROLE_SRC0 || operand->role == ROLE_SRC1));
}

static bool bind(Build *build, Operand *operand) {
    const MirOperand *written = build->by_role[operand->role];
    Inst *inst = build->inst;
    if (!written)
        return diag_fail(build->diag, build->at, "too few operands");
    if (!(class_of(written) & allowed_for(inst, operand)))
        return mir_fail_on(written, build->at, build->diag);
    if (written->kind != MIR_REGISTER)
        return bind_constant(build, written, operand);
    operand->reg = written->reg;
    if (class_of(written) == ALLOW_VALUE)
        operand->count = 1;
    else if (written->count < operand->count || (written->count > operand->count && !may_be_wider(inst, operand)))
        return diag_fail(build->diag, build->at, "%.*s has %u registers where the instruction takes %u",
                         SLICE_FORMAT(written->text), written->count, operand->count);
    else if (inst->format == FORMAT_MIMG && operand->role == ROLE_ADDRESS)
        operand->count = written->count;
    return true;
}

static unsigned modifier_flags(const Inst *inst, const Operand *operand, unsigned modifiers) {
    const bool negated = modifiers & MODIFIER_NEG, absolute = modifiers & MODIFIER_ABS;
    if (inst->flags & INST_SDWA && !type_is_float(operand->type))
        return negated || modifiers & MODIFIER_SEXT ? OPERAND_SEXT : 0;
    const bool packed = inst->format == FORMAT_VOP3P && !(inst_info(inst)->traits & MIXED);
    return (negated ? OPERAND_NEG : 0) | (absolute ? packed ? OPERAND_NEG_HI : OPERAND_ABS : 0);
}

static bool bind_all(Build *build) {
    Inst *inst = build->inst;
    for (Operand *operand = inst->operands; operand < inst->operands + inst->operand_count; operand++) {
        if (operand->role == ROLE_IMPLICIT)
            continue;
        if (!bind(build, operand))
            return false;
        if (operand->role >= ROLE_SRC0 && operand->role <= ROLE_SRC2)
            operand->flags |= modifier_flags(inst, operand, build->modifiers[operand->role - ROLE_SRC0]);
    }
    const Operand *first = inst_operand(inst, ROLE_SRC0);
    if (first && first->count && first->reg == REG_LDS_DIRECT)
        inst->operands[inst->operand_count++] = (Operand){REG_M0, 1, ROLE_IMPLICIT, TYPE_U32, OPERAND_READ};
    return true;
}

bool mir_instruction(const Target *target, const Spelling *spelling, const MirOperands *operands, Inst *inst, Span at,
                     Diag *diag) {
    const Spelling meant = spelling_with_results(*spelling, operands->count > 1 && operands->items[1].defines ? 2 : 1);
    *inst = (Inst){.opcode = meant.opcode, .format = meant.format, .flags = meant.flags, .size = 4};
    if (meant.flags & INST_SDWA)
        inst->sdwa.dst_sel = inst->sdwa.src_sel[0] = inst->sdwa.src_sel[1] = SEL_DWORD;
    if (meant.form & FORM_DONE)
        inst->export.done = true;
    Build build = {.target = target, .inst = inst, .at = at, .diag = diag};
    const Layout layout = layout_of(&meant, operands);
    if (!take_fields(&build, &layout, operands))
        return false;
    settle_form(&build);
    inst_lay_out(target, inst);
    return bind_all(&build);
}
