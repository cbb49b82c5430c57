#include "sim/memory/transfer.h"

#include <string.h>

#include "isa/constants.h"
#include "isa/opcodes/names.h"
#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/atomics.h"
#include "sim/memory/lds/lds.h"

static bool is_register(const Operand *operand) {
    return operand->count && (operand->reg < SCALAR_REG_COUNT || operand->reg >= REG_V0);
}

bool transfer_is_possible(const Inst *inst) {
    FOR_EACH_OPERAND (operand, inst)
        if ((operand->role == ROLE_BASE || operand->role == ROLE_DATA) && !is_register(operand))
            return false;
    return true;
}

static Slot find_slot(const Inst *inst, Role role, const OpContext *context) {
    const Operand *operand = inst_operand(inst, role);
    if (!operand || !is_register(operand))
        return (Slot){0};
    return (Slot){operand->reg < REG_V0 ? operand->reg : vector_index(operand->reg, context->vgpr_count),
                  operand->count};
}

static unsigned element_bytes(DataType type) {
    return type_is_64_bit(type)                   ? 8
           : type == TYPE_U8 || type == TYPE_I8   ? 1
           : type == TYPE_U16 || type == TYPE_I16 ? 2
                                                  : 4;
}

static void order_compared_values(Transfer *transfer) {
    const Slot first = transfer->data;
    if (transfer->inst->format == FORMAT_DS) {
        transfer->data = transfer->second;
        transfer->second = first;
    } else {
        transfer->data.count /= 2;
        transfer->second = (Slot){first.index + transfer->data.count, transfer->data.count};
    }
}

static Queue queue_of(const Inst *inst) {
    return inst->format == FORMAT_DS ? QUEUE_LDS : inst->format == FORMAT_FLAT ? QUEUE_FLAT : QUEUE_VMEM;
}

/* Every part from gfx90a on has ECC on. */
static bool has_ecc(const Target *target) {
    return target->sramecc == SETTING_ON || (target->sramecc == SETTING_ANY && target_in(target, SINCE(GFX90A)));
}

Transfer *transfer_create(const Inst *inst, const OpContext *context) {
    const OpInfo *info = inst_info(inst);
    const Access access = info->access;
    const Target *target = context->target;
    const bool converts = access.flags & ACCESS_D16 || access.type == TYPE_I8 || access.type == TYPE_I16;
    const bool exchanges_pair = info->flags & OPF_ATOMIC && access.flags & ACCESS_PAIR;
    Transfer *transfer = op_allocate(context, sizeof *transfer);
    *transfer = (Transfer){
        .inst = inst,
        .mover = FOR_PATH(context->path, &mover),
        .access = access,
        .immediate = inst->immediate,
        .motion = info->flags & OPF_ATOMIC  ? MOTION_ATOMIC
                  : info->flags & OPF_STORE ? MOTION_STORE
                                            : MOTION_LOAD,
        .size = element_bytes(access.type) * access.count,
        .family = target->processor->family,
        .queue = queue_of(inst),
        .site = inst->address / 8 % SITES,
        .is_plain = !converts && !exchanges_pair && !(inst->flags & (INST_LDS | INST_TFE)),
        .unpacked_d16 = target->processor->unpacked_d16,
        .clears_other_half = has_ecc(target) || !target_in(target, SINCE(GFX9)),
        .result = find_slot(inst, ROLE_DST, context),
        .address = find_slot(inst, ROLE_ADDRESS, context),
        .base = find_slot(inst, ROLE_BASE, context),
        .offset = find_slot(inst, ROLE_OFFSET, context),
        .data = find_slot(inst, ROLE_DATA, context),
        .second = find_slot(inst, ROLE_DATA1, context),
    };
    transfer->bounded_by_m0 = transfer->family < GFX9 && transfer->queue == QUEUE_LDS && transfer->address.count;
    const Operand *offset = inst_operand(inst, ROLE_OFFSET);
    uint64_t constant;
    if (offset && operand_fixed_value(inst, offset, &constant))
        transfer->constant_offset = constant;
    else if (offset && is_derived(offset->reg))
        transfer->derived_offset = offset->reg;
    if (access.atomic == ATOMIC_CMPSWAP)
        order_compared_values(transfer);
    return transfer;
}

void payload_stage(Wave *wave, Payload *payload, Staging *staging) {
    const Transfer *transfer = payload->transfer;
    memset(staging->unset, 0, sizeof staging->unset);
    if (payload->motion != MOTION_STORE) {
        if (payload->result.values || transfer->inst->flags & INST_LDS)
            payload->result = staging_registers(staging);
    } else if (transfer->inst->flags & INST_LDS) {
        payload->data = staging_registers(staging);
        lds_move_direct(wave, &(Payload){transfer, MOTION_LOAD, payload->size, .result = payload->data});
    } else if (transfer->access.flags & ACCESS_HIGH_HALF) {
        FOR_EACH_LANE (lane)
            staging->values[0].u32[lane] = payload->data.values->u32[lane] >> 16;
        staging->unset[0] = *payload->data.unset;
        payload->data = staging_registers(staging);
    }
}

static void extend_sign(Lanes *value, unsigned size) {
    const uint32_t sign = 1u << (8 * size - 1);
    FOR_EACH_LANE (lane)
        value->u32[lane] = (value->u32[lane] ^ sign) - sign;
}

void payload_deliver(Wave *wave, const Payload *payload, LaneMask lanes) {
    const Transfer *transfer = payload->transfer;
    const Access access = transfer->access;
    if (!payload->result.values)
        return;
    if (access.type == TYPE_I8 || access.type == TYPE_I16)
        extend_sign(payload->result.values, payload->size);
    const unsigned dwords = payload_dwords(payload);
    if (transfer->inst->flags & INST_LDS)
        lds_move_direct(wave, &(Payload){transfer, MOTION_STORE, 4 * dwords, .data = payload->result});
    else
        transfer_write_components(wave, transfer, payload->result, access.flags & ACCESS_PAIR ? 2 * dwords : dwords,
                                  access.flags & ACCESS_D16, lanes);
}

void transfer_write(Wave *wave, const Transfer *transfer, unsigned index, const Lanes *value, LaneMask unset,
                    LaneMask lanes) {
    transfer->mover->merge(&wave->vector[transfer->result.index + index], value, lanes);
    set_marks(&wave->vector_unset[transfer->result.index + index], lanes, unset);
}

static void pack_halves(Lanes *restrict packed, const Lanes *half, unsigned shift, const Lanes *other,
                        unsigned other_shift, uint32_t other_mask) {
#pragma GCC unroll 4
    FOR_EACH_LANE (lane)
        packed->u32[lane] = (half->u32[lane] & 0xffff) << shift | (other->u32[lane] << other_shift & other_mask);
}

/* A register is unset only if both of its halves are. */
static void write_halves(Wave *wave, const Transfer *transfer, unsigned index, Registers halves, bool both,
                         LaneMask lanes) {
    const unsigned target = transfer->result.index + index;
    const unsigned shift = transfer->access.flags & ACCESS_HIGH_HALF ? 16 : 0;
    const uint32_t kept = transfer->clears_other_half ? 0 : 0xffff0000u >> shift;
    const Lanes *other = both ? &halves.values[1] : &wave->vector[target];
    Lanes packed;
    pack_halves(&packed, halves.values, shift, other, both ? 16 : 0, both ? UINT32_MAX : kept);
    const LaneMask other_unset = both ? halves.unset[1] : kept ? wave->vector_unset[target] : ALL_LANES;
    transfer_write(wave, transfer, index, &packed, halves.unset[0] & other_unset, lanes);
}

void transfer_write_components(Wave *wave, const Transfer *transfer, Registers components, unsigned count, bool d16,
                               LaneMask lanes) {
    const bool packs = d16 && !transfer->unpacked_d16;
    unsigned written = 0;
    for (unsigned i = 0; i < count; i += 1 + packs, written++) {
        if (d16)
            write_halves(wave, transfer, written, registers_from(components, i), packs && i + 1 < count, lanes);
        else
            transfer_write(wave, transfer, written, &components.values[i], components.unset[i], lanes);
    }
    if (written < transfer->result.count) /* the status that `tfe` asks for: every page is resident */
        transfer_write(wave, transfer, written, &zero_lanes, 0, lanes);
}

Payload payload_dword(const Payload *payload, unsigned index) {
    return (Payload){payload->transfer, payload->motion, 4, registers_from(payload->result, index),
                     registers_from(payload->data, index)};
}

void payload_miss(const Payload *payload, LaneMask lanes) {
    for (unsigned i = 0; payload->result.values && i < payload_dwords(payload); i++)
        payload->transfer->mover->merge(&payload->result.values[i], &zero_lanes, lanes);
    payload_mark_set(payload, lanes);
}

void payload_carry_marks(const Payload *payload, unsigned lane, unsigned index, bool whole, bool marks[2]) {
    const bool was_unset = marks[0] && marks[1];
    if (payload->motion != MOTION_LOAD) {
        const bool replaces = payload->motion == MOTION_STORE || payload->transfer->access.atomic == ATOMIC_SWAP;
        const bool unset = (payload->data.unset[index] >> lane & 1) || (!replaces && was_unset);
        if (whole || !unset)
            marks[0] = marks[1] = unset;
    }
    if (payload->result.values)
        set_marks(&payload->result.unset[index], lane_bit(lane), -(LaneMask)was_unset);
}

void payload_update(const Wave *wave, const Payload *payload, const Reach *reach, bool local) {
    const Access access = payload->transfer->access;
    const Update update = {local ? atomic_in_lds(access, wave->scalar[REG_MODE]) : atomic_in_memory(access),
                           payload->size,
                           .shared = !local && wave->memory.claims,
                           payload->data.values,
                           payload->second.values,
                           payload->result.values};
    atomic_update_lanes(&update, reach);
}

void payload_move_lane(const Wave *wave, const Payload *payload, unsigned lane, uint8_t *bytes, bool local) {
    payload_move(wave, payload, &(Reach){bytes, &zero_lanes, lane_bit(lane)}, local);
}

void report_unset_address(Wave *wave, const Inst *inst, LaneMask lanes) {
    observe_unset(wave, inst, lanes, "an address");
}

void report_unset_lanes(Wave *wave, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    if (info->unit == UNIT_VMEM && inst->format != FORMAT_SCRATCH && info->flags & (OPF_STORE | OPF_ATOMIC))
        observe_unset_exec(wave, inst, "EXEC, which picks the lanes that store");
}

const char *inst_name(const Wave *wave, const Inst *inst) {
    return opcode_name(&wave->group->dispatch->program->target, inst->opcode);
}

const char *motion_verb(Motion motion) {
    static const char *const verbs[] = {"reads", "writes", "updates"};
    return verbs[motion];
}

void finding_locate(Finding *finding, LaneMask lanes, uint64_t address) {
    finding->first.lanes = lanes;
    finding->first.has_address = true;
    finding->first.address = address;
}

void report_bounds(Wave *wave, const Payload *payload, Overrun overrun, const char *format, ...) {
    if (wave->group->dispatch->bare)
        return;
    const Inst *inst = payload->transfer->inst;
    Finding *finding = observe_graded_finding(wave, KIND_OUT_OF_BOUNDS, overrun.rule, NULL, inst, !overrun.deliberate);
    if (!finding)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *where = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    finding->message = g_strdup_printf("%s %s %u byte%s %s", inst_name(wave, inst), motion_verb(payload->motion),
                                       payload->size, payload->size == 1 ? "" : "s", where);
    finding_locate(finding, overrun.lanes, overrun.address);
    if (overrun.deliberate) {
        finding->severity = SEVERITY_WARNING;
        finding->doubt = DOUBT_CONTESTED;
    }
}
