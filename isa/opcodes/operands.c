#include "isa/opcodes/operands.h"

#include "isa/constants.h"
#include "isa/opcodes/image_address.h"

static void add(Inst *inst, Role role, Shape shape, unsigned flags) {
    if (!shape)
        return;
    if (shape & SHAPE_MASK && flags == OPERAND_READ)
        flags |= OPERAND_MASK;
    inst->operands[inst->operand_count++] = (Operand){0, shape_count(shape), role, shape_type(shape), flags};
}

static Shape dwords(unsigned count) {
    return count ? SHAPE(TYPE_U32, count) : 0;
}

static const Shape POINTER = SHAPE(TYPE_U64, 2), LANE_BITS = SHAPE(TYPE_U64, 2) | SHAPE_MASK;

static void add_implicit(Inst *inst, Reg reg, unsigned count, bool read, bool written) {
    if (read || written)
        inst->operands[inst->operand_count++] = (Operand){reg, count, ROLE_IMPLICIT, count == 2 ? TYPE_U64 : TYPE_U32,
                                                          (read ? OPERAND_READ : 0) | (written ? OPERAND_WRITE : 0)};
}

/* Whether the modifiers of a VALU instruction make it keep some of its old result. */
static bool modifiers_merge_result(const Inst *inst) {
    if (inst->flags & INST_SDWA)
        return inst->sdwa.dst_unused == UNUSED_PRESERVE && inst->sdwa.dst_sel != SEL_DWORD;
    if (inst->flags & INST_DPP)
        return inst->format != FORMAT_VOPC &&
               (!inst->dpp.bound_ctrl || (inst->dpp.row_mask & inst->dpp.bank_mask) != 15);
    return inst->op_sel & 8 && inst_info(inst)->traits & HAS_OP_SEL;
}

Shape chosen_shape(unsigned choice) {
    static const Shape shapes[] = {SHAPE(TYPE_FP8, 8), SHAPE(TYPE_BF8, 8), SHAPE(TYPE_FP6, 6), SHAPE(TYPE_BF6, 6),
                                   SHAPE(TYPE_FP4, 4)};
    return shapes[choice < G_N_ELEMENTS(shapes) ? choice : 0];
}

static Shape source_shape(const Inst *inst, unsigned source) {
    const OpInfo *info = inst_info(inst);
    if (info->traits & CHOSEN_TYPES && source < 2)
        return chosen_shape(source ? inst->matrix.blgp : inst->matrix.cbsz);
    if (info->traits & MIXED && !(inst->op_sel_hi >> source & 1))
        return SHAPE(TYPE_F32, 1);
    return info->shapes[1 + source];
}

static void lay_out_arithmetic(Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const uint32_t traits = info->traits;
    const unsigned result = traits & (READS_DST | SWAPS)                          ? OPERAND_READ | OPERAND_WRITE
                            : traits & MERGES_DST || modifiers_merge_result(inst) ? OPERAND_MERGED
                                                                                  : OPERAND_WRITE;
    add(inst, ROLE_DST, info->shapes[0], result);
    if (traits & CARRY_OUT)
        add(inst, ROLE_SDST, LANE_BITS, OPERAND_WRITE);
    for (unsigned source = 0; source < 3; source++)
        add(inst, ROLE_SRC0 + source, source_shape(inst, source), traits & SWAPS ? result : OPERAND_READ);
    if (traits & (SPARSE | SCALED))
        add(inst, ROLE_SRC3, dwords(1), OPERAND_READ);
    if (traits & SCALED)
        add(inst, ROLE_SRC4, dwords(1), OPERAND_READ);
}

/* The registers that a load, store or atomic moves, less a compare-and-swap's second value. */
static unsigned moved_registers(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    unsigned count = info->access.count;
    bool halves = info->access.flags & ACCESS_D16;
    if (inst->flags & INST_LDS)
        return 0;
    if (inst->format == FORMAT_MIMG) {
        count = info->traits & GATHERS ? 4 : MAX(1, __builtin_popcount(inst->image.dmask));
        halves = inst->image.d16;
        if (info->access.atomic == ATOMIC_CMPSWAP)
            return MAX(1, count / 2);
    }
    if (halves && !target->processor->unpacked_d16)
        return (count + 1) / 2;

    return type_is_64_bit(info->access.type) ? 2 * count : count;
}

static unsigned loaded_flags(const Target *target, const OpInfo *info) {
    const Access access = info->access;
    const bool fills_half = access.flags & ACCESS_D16 && access.count % 2 && target_in(target, SINCE(GFX9));
    return fills_half ? OPERAND_MERGED : OPERAND_WRITE;
}

bool lwe_adds_status(const Inst *inst) {
    return inst->format == FORMAT_MIMG && inst->image.lwe && !(inst->flags & INST_TFE) &&
           inst_info(inst)->flags & OPF_LOAD;
}

/* Adds DST, ADDRESS and DATA. */
static void lay_out_transfer(const Target *target, Inst *inst, Shape address) {
    const OpInfo *info = inst_info(inst);
    const unsigned moved = moved_registers(target, inst);
    const bool has_status = inst->flags & INST_TFE;
    if (moved && (info->flags & OPF_LOAD || (info->flags & OPF_ATOMIC && inst->flags & INST_GLC)))
        add(inst, ROLE_DST, dwords(moved + (has_status || lwe_adds_status(inst))), loaded_flags(target, info));
    add(inst, ROLE_ADDRESS, address, OPERAND_READ);
    if (moved && info->flags & (OPF_STORE | OPF_ATOMIC)) {
        const unsigned values = info->access.atomic == ATOMIC_CMPSWAP ? 2 : 1;
        add(inst, ROLE_DATA, dwords(values * moved + (has_status && inst->format == FORMAT_MIMG)), OPERAND_READ);
    }
}

static void lay_out_scalar_memory(const Target *target, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    if (info->access.count) {
        lay_out_transfer(target, inst, 0);
        add(inst, ROLE_BASE, info->access.flags & ACCESS_DESCRIPTOR ? dwords(4) : POINTER, OPERAND_READ);
    } else {
        add(inst, ROLE_DST, info->shapes[0], OPERAND_WRITE);
        add(inst, ROLE_BASE, info->shapes[1], OPERAND_READ);
    }
    if (inst->flags & INST_SCALAR_ADDRESS && (info->access.count || info->shapes[1]))
        add(inst, ROLE_OFFSET, dwords(1), OPERAND_READ);
}

static void lay_out_buffer(const Target *target, Inst *inst) {
    if (!inst_info(inst)->access.count)
        return;
    const Shape address =
        inst->flags & INST_ADDR64 ? POINTER : dwords(!!(inst->flags & INST_IDXEN) + !!(inst->flags & INST_OFFEN));
    lay_out_transfer(target, inst, address);
    add(inst, ROLE_BASE, dwords(4), OPERAND_READ);
    add(inst, ROLE_OFFSET, dwords(1), OPERAND_READ);
}

static void lay_out_flat(const Target *target, Inst *inst) {
    const bool has_base = inst->flags & INST_SCALAR_ADDRESS, is_scratch = inst->format == FORMAT_SCRATCH;
    lay_out_transfer(target, inst, is_scratch ? dwords(!!(inst->flags & INST_OFFEN)) : has_base ? dwords(1) : POINTER);
    if (has_base)
        add(inst, ROLE_BASE, is_scratch ? dwords(1) : POINTER, OPERAND_READ);
}

static void lay_out_image(const Target *target, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    lay_out_transfer(target, inst, dwords(image_listed_addresses(inst)));
    add(inst, ROLE_BASE, dwords(inst->image.r128 ? 4 : 8), OPERAND_READ);
    if (info->flags & OPF_SAMPLER)
        add(inst, ROLE_SAMPLER, dwords(4), OPERAND_READ);
}

static void lay_out_data_share(const Target *target, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    add(inst, ROLE_DST, info->shapes[0], loaded_flags(target, info));
    for (unsigned source = 0; source < 3; source++)
        add(inst, ROLE_ADDRESS + source, info->shapes[1 + source], OPERAND_READ);
}

static void lay_out_export(Inst *inst) {
    for (unsigned channel = 0; channel < 4; channel++)
        add(inst, ROLE_SRC0 + channel, dwords(inst->export.enable >> channel & 1), OPERAND_READ);
}

/* Before gfx9, M0 bounds every access to LDS. */
static bool reads_m0(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    return info->traits & (READS_M0 | UPDATES_M0) || inst->flags & (INST_LDS | INST_GDS) || info->flags & OPF_GWS ||
           info->access.flags & ACCESS_ADDTID ||
           (info->unit == UNIT_LDS && info->access.count && !target_in(target, SINCE(GFX9)));
}

static void lay_out_implicit(const Target *target, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const uint32_t traits = info->traits;
    const bool masked = info->unit >= UNIT_VALU && !(traits & IGNORES_EXEC);
    add_implicit(inst, REG_EXEC, 2, masked || traits & (READS_EXEC | UPDATES_EXEC), traits & UPDATES_EXEC);
    add_implicit(inst, REG_SCC, 1, traits & READS_SCC, traits & WRITES_SCC);
    add_implicit(inst, REG_VCC, 2, traits & READS_VCC, false);
    add_implicit(inst, REG_M0, 1, reads_m0(target, inst), traits & UPDATES_M0);
    add_implicit(inst, REG_FLAT_SCRATCH, 2,
                 info->format == FORMAT_FLAT || info->format == FORMAT_SCRATCH || info->access.flags & ACCESS_SCRATCH,
                 false);
}

void inst_lay_out(const Target *target, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    inst->operand_count = 0;
    if (info->traits & MOVES_LDS)
        inst->flags |= INST_LDS;
    switch (info->format) {
    case FORMAT_SMEM: lay_out_scalar_memory(target, inst); break;
    case FORMAT_DS: lay_out_data_share(target, inst); break;
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: lay_out_buffer(target, inst); break;
    case FORMAT_MIMG: lay_out_image(target, inst); break;
    case FORMAT_FLAT:
    case FORMAT_GLOBAL:
    case FORMAT_SCRATCH: lay_out_flat(target, inst); break;
    case FORMAT_EXP: lay_out_export(inst); break;
    default: lay_out_arithmetic(inst); break;
    }
    lay_out_implicit(target, inst);
}
