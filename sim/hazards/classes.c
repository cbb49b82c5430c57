#include "sim/hazards/classes.h"

_Static_assert(CLASS_COUNT <= 64, "a class is a bit of Classes");

static const Classes unit_classes[UNIT_COUNT] = {
    [UNIT_SALU] = IS(SALU), [UNIT_BRANCH] = IS(JUMP), [UNIT_INTERNAL] = IS(OTHER), [UNIT_SMEM] = IS(SMEM),
    [UNIT_VALU] = IS(VALU), [UNIT_VMEM] = IS(VMEM),   [UNIT_LDS] = IS(DS),         [UNIT_EXPORT] = IS(EXPORT),
};

static const struct {
    OpFlag flags;
    Classes classes;
} flag_classes[] = {
    {OPF_STORE | OPF_ATOMIC, IS(STORE)},
    {OPF_GWS, IS(GWS) | IS(GDS)},
    {OPF_TRANS, IS(TRANS)},
    {OPF_DOT, IS(DOT)},
    {OPF_INTERP, IS(INTERP)},
};

static Classes named_classes(Opcode opcode) {
    switch (opcode) {
    case OP_INLINE_ASM: /* it may be */
    case OP_V_FMA_MIXHI_F16: return IS(PARTIAL);
    case OP_INVALID: return IS(INVALID);
    case OP_UNEXPANDED_FLOW: return IS(UNEXPANDED);
    case OP_S_SETREG_B32:
    case OP_S_SETREG_IMM32_B32: return IS(SETREG);
    case OP_S_GETREG_B32: return IS(GETREG);
    case OP_S_SETVSKIP: return IS(SETVSKIP);
    case OP_S_RFE_B64:
    case OP_S_RFE_RESTORE_B64: return IS(RFE);
    case OP_S_MOVRELS_B32:
    case OP_S_MOVRELS_B64:
    case OP_S_MOVRELD_B32:
    case OP_S_MOVRELD_B64: return IS(SCALAR_MOVREL);
    case OP_S_SENDMSG:
    case OP_S_SENDMSGHALT: return IS(SENDMSG);
    case OP_S_TTRACEDATA: return IS(TTRACEDATA);
    case OP_S_ICACHE_INV: return IS(ICACHE_INV);
    case OP_S_BARRIER: return IS(BARRIER);
    case OP_S_CBRANCH_VCCZ:
    case OP_S_CBRANCH_VCCNZ: return IS(VCC_BRANCH);
    case OP_S_SET_GPR_IDX_ON: return IS(INDEX_ON);
    case OP_S_ENDPGM: return IS(END);
    case OP_V_READLANE_B32: return IS(READ_LANE) | IS(LANE_SELECT);
    case OP_V_READFIRSTLANE_B32: return IS(READ_LANE);
    case OP_V_WRITELANE_B32: return IS(LANE_SELECT);
    case OP_V_DIV_FMAS_F32:
    case OP_V_DIV_FMAS_F64: return IS(DIV_FMAS);
    case OP_V_PERMLANE16_SWAP_B32:
    case OP_V_PERMLANE32_SWAP_B32: return IS(PERMLANE);
    case OP_V_FMA_F64:
    case OP_V_FMAC_F64: return IS(FMA64);
    case OP_V_CVT_PK_FP8_F32:
    case OP_V_CVT_PK_BF8_F32:
    case OP_V_CVT_SR_FP8_F32:
    case OP_V_CVT_SR_BF8_F32:
    case OP_V_CVT_SR_F16_F32:
    case OP_V_CVT_SR_BF16_F32:
    case OP_V_CVT_SCALEF32_PK_FP8_F32:
    case OP_V_CVT_SCALEF32_PK_BF8_F32:
    case OP_V_CVT_SCALEF32_SR_FP8_F32:
    case OP_V_CVT_SCALEF32_SR_BF8_F32:
    case OP_V_CVT_SCALEF32_PK_FP4_F32: return IS(NARROWING);
    case OP_V_CVT_SCALEF32_SR_PK_FP4_F32: return IS(NARROWING) | IS(FP4_STOCHASTIC);
    case OP_V_CVT_SCALEF32_SR_PK_FP4_F16:
    case OP_V_CVT_SCALEF32_SR_PK_FP4_BF16: return IS(FP4_STOCHASTIC);
    case OP_V_LSHLREV_B64:
    case OP_V_LSHRREV_B64:
    case OP_V_ASHRREV_I64: return IS(SHIFT64);
    case OP_V_ACCVGPR_READ_B32: return IS(ACC_READ);
    case OP_V_ACCVGPR_WRITE_B32: return IS(ACC_WRITE);
    case OP_BUFFER_WBL2: return IS(WBL2);
    default: return 0;
    }
}

Classes opcode_classes(Opcode opcode) {
    if (opcode == OP_S_NOP || opcode == OP_S_WAITCNT)
        return opcode == OP_S_NOP ? IS(NOP) : IS(WAIT);
    const OpInfo *info = &op_table[opcode];
    Classes classes = unit_classes[info->unit] | named_classes(opcode);
    for (size_t i = 0; i < G_N_ELEMENTS(flag_classes); i++)
        classes |= info->flags & flag_classes[i].flags ? flag_classes[i].classes : 0;
    return classes | (info->format == FORMAT_FLAT ? IS(FLAT) : 0) |
           (info->access.flags & ACCESS_ADDTID ? IS(ADDTID) : 0);
}

static bool places_result(const Inst *inst) {
    const uint32_t traits = inst_info(inst)->traits;
    if (inst->flags & INST_SDWA)
        return inst->format != FORMAT_VOPC && !(traits & WHOLE_DST) && inst->sdwa.dst_sel != SEL_DWORD;
    return traits & HAS_OP_SEL && inst->op_sel & (traits & PLACES_BYTE ? 12 : 8);
}

static Classes valu_classes(const Target *target, const Inst *inst) {
    if (!(inst_info(inst)->flags & OPF_MATRIX))
        return (inst->flags & INST_DPP ? IS(DPP) : 0) | (places_result(inst) ? IS(PARTIAL) : 0);
    const MatrixShape shape = matrix_shape(target, inst);
    if (shape.class == MATRIX_DGEMM)
        return shape.m == 16 ? IS(DGEMM16) : IS(DGEMM4);
    return shape.class == MATRIX_SGEMM ? IS(SGEMM) : IS(XDL);
}

/* An image store with a 256-bit descriptor is exempt. */
static bool stores_wide_data(const Inst *inst) {
    const Operand *data = inst_operand(inst, ROLE_DATA);
    return data && data->count > 2 && (inst->format != FORMAT_MIMG || inst->image.r128);
}

static bool overwrites_own_source(const Inst *inst) {
    const Operand *result = inst->operands;
    for (const Operand *source = result + 1; source < inst->operands + inst->operand_count; source++)
        if (source->count && operands_overlap(source, result))
            return true;
    return false;
}

Classes form_classes(const Target *target, const Inst *inst, Classes known) {
    if (known & IS(VALU))
        return valu_classes(target, inst);
    Classes classes = inst->flags & INST_LDS ? IS(LDS_TRANSFER) : 0;
    if (inst->operand_count && inst->operands[0].role == ROLE_DST)
        classes |= IS(LOAD) | (overwrites_own_source(inst) ? IS(SELF_OVERWRITE) : 0);
    if (known & IS(VMEM) && known & IS(STORE) && stores_wide_data(inst))
        classes |= IS(WIDE_STORE);
    if (known & IS(DS))
        classes |= inst->flags & INST_GDS ? IS(GDS) : inst_info(inst)->access.count ? IS(LDS_ACCESS) : 0;
    return classes;
}
