/* DS instructions that reach LDS or GDS. */
#include "sim/memory/lds/lds.h"
#include "sim/memory/ops/ops.h"

static void move_shared(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    (payload->transfer->inst->flags & INST_GDS ? gds_move : lds_move)(wave, payload, base, addresses, lanes);
}

/* The start of an instruction that has no address register. GDS has its own use for M0. */
static uint32_t base_from_m0(Wave *wave, const Inst *inst, LaneMask exec) {
    if (wave->scalar_unset[REG_M0] && exec)
        report_unset_address(wave, inst, exec);
    return (inst->flags & INST_GDS ? 0 : wave->scalar[REG_M0] & 0xffff) + inst->immediate;
}

/* With equal offsets, only the first data is written. */
static void move_pair(Wave *wave, const Payload *payload, LaneMask exec) {
    const Transfer *transfer = payload->transfer;
    const PairOffsets offsets = pair_offsets(transfer);
    const Lanes *addresses = &wave->vector[transfer->address.index];
    Lanes kept;
    if ((unsigned)(transfer->address.index - transfer->result.index) < transfer->result.count) {
        transfer->mover->merge(&kept, addresses, ALL_LANES); /* the first result may overwrite them */
        addresses = &kept;
    }
    Payload half = {transfer, payload->motion, payload->size, payload->result, payload->data};
    move_shared(wave, &half, offsets.first, addresses, exec);
    half.result = registers_from(payload->result, payload_dwords(payload));
    half.data = offsets.first == offsets.second ? payload->data : payload->second;
    if (offsets.first != offsets.second || payload->motion != MOTION_STORE)
        move_shared(wave, &half, offsets.second, addresses, exec);
}

static void move_by_lane_number(Wave *wave, const Payload *payload, LaneMask exec) {
    Lanes addresses;
    FOR_EACH_LANE (lane)
        addresses.u32[lane] = 4 * lane;
    move_shared(wave, payload, base_from_m0(wave, payload->transfer->inst, exec), &addresses, exec);
}

void run_data_share(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    Staging staging;
    Payload payload;
    payload_open(wave, transfer, &payload, &staging);
    if (transfer->access.flags & ACCESS_PAIR)
        move_pair(wave, &payload, exec);
    else if (transfer->access.flags & ACCESS_ADDTID)
        move_by_lane_number(wave, &payload, exec);
    else
        move_shared(wave, &payload, op->inst->immediate, &wave->vector[transfer->address.index], exec);
    payload_close(wave, &payload, exec);
}

/* The operand lies a signed number of dwords away: the offset's low 15 bits, or with bit 15 the address's top 15. */
void run_src2(Wave *wave, const Op *op) {
    enum { DISTANCE_SHIFT = 17, PER_LANE = 1 << 15 };
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    const uint32_t offset = op->inst->immediate;
    Lanes targets, sources;
    FOR_EACH_LANE (lane) {
        const uint32_t address = wave->vector[transfer->address.index].u32[lane];
        const int32_t distance = (int32_t)(offset & PER_LANE ? address : offset << DISTANCE_SHIFT) >> DISTANCE_SHIFT;
        targets.u32[lane] = offset & PER_LANE ? address % (1 << DISTANCE_SHIFT) : address;
        sources.u32[lane] = targets.u32[lane] + 4 * distance;
    }
    Staging operand = {0};
    const Registers staged = staging_registers(&operand);
    move_shared(wave, &(Payload){transfer, MOTION_LOAD, transfer->size, .result = staged}, 0, &sources, exec);
    move_shared(wave, &(Payload){transfer, MOTION_ATOMIC, transfer->size, .data = staged}, 0, &targets, exec);
}

void transfer_add_once(Wave *wave, const Transfer *transfer, uint32_t address, uint32_t amount, LaneMask exec) {
    if (!exec)
        return;
    Transfer adding = *transfer;
    adding.access = (Access){TYPE_U32, 1, ATOMIC_ADD};
    const unsigned lane = first_lane(exec);
    Lanes value = {0};
    LaneMask unset = 0;
    const Registers staged = {&value, &unset};
    value.u32[lane] = amount;
    move_shared(wave, &(Payload){&adding, MOTION_ATOMIC, 4, staged, staged}, address, &zero_lanes, lane_bit(lane));
    Lanes old;
    lanes_add(&old, &zero_lanes, value.u32[lane]);
    transfer_write(wave, transfer, 0, &old, unset ? ALL_LANES : 0, exec);
}

void run_append(Wave *wave, const Op *op) {
    const LaneMask exec = transfer_begin(wave, op->memory.transfer);
    const uint32_t count = __builtin_popcountll(exec);
    transfer_add_once(wave, op->memory.transfer, base_from_m0(wave, op->inst, exec),
                      op->inst->opcode == OP_DS_APPEND ? count : -count, exec);
}
