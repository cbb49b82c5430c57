/* Vector operations that move values between lanes, or between a lane and an SGPR. */
#include "sim/alu/vector/plan.h"

/* An operand with one value for the wave: in a register, or fixed. */
typedef struct Uniform {
    uint32_t value;
    Reg reg;
    bool is_fixed;
} Uniform;

typedef struct LaneMove {
    Uniform value, lane;
    uint16_t vector, other; /* into Wave.vector; for a read, `other` is the SGPR */
    uint16_t vgpr_count;
    uint8_t distance; /* for a swap: the lanes of `other` with this bit clear meet those of `vector` with it set */
} LaneMove;

_Static_assert(sizeof(LaneMove) <= sizeof(AluOp), "it lies in the operation");

typedef struct Marked {
    uint32_t value, unset;
} Marked;

static const LaneMove *lane_move(const Op *op) {
    return (const LaneMove *)&op->alu;
}

ALWAYS_INLINE Marked read_uniform(const Wave *wave, const Uniform *uniform) {
    if (uniform->is_fixed)
        return (Marked){uniform->value, 0};
    if (UNLIKELY(is_derived(uniform->reg)))
        return (Marked){derived_value(wave, uniform->reg), derived_is_unset(wave, uniform->reg) ? UINT32_MAX : 0};
    return (Marked){wave->scalar[uniform->reg], wave->scalar_unset[uniform->reg]};
}

ALWAYS_INLINE bool reach(Wave *wave, const Op *op, unsigned slot, uint16_t *index) {
    return LIKELY(!(wave->scalar[REG_MODE] & MODE_GPR_INDEX)) ||
           index_register(wave, op->inst, lane_move(op)->vgpr_count, slot, 1, index);
}

ALWAYS_INLINE void read_lane(Wave *wave, const Op *op, unsigned lane, bool lane_is_unset) {
    uint16_t index = lane_move(op)->vector;
    if (!reach(wave, op, 0, &index))
        index = 0;
    const bool is_unset = lane_is_unset || wave->vector_unset[index] >> lane & 1;
    set_scalar(wave, lane_move(op)->other, wave->vector[index].u32[lane], -(uint32_t)is_unset);
}

static void run_readlane(Wave *wave, const Op *op) {
    const Marked lane = read_uniform(wave, &lane_move(op)->lane);
    read_lane(wave, op, lane.value % WAVE_LANES, lane.unset % WAVE_LANES);
}

/* With no lane active it reads lane 0, which the code may never have meant to write: that value counts as set. */
static void run_readfirstlane(Wave *wave, const Op *op) {
    const LaneMask exec = wave_exec(wave);
    read_lane(wave, op, exec ? __builtin_ctzll(exec) : 0, false);
    if (!exec)
        wave->scalar_unset[lane_move(op)->other] = 0;
}

static void run_read_uniform(Wave *wave, const Op *op) {
    const Marked from = read_uniform(wave, &lane_move(op)->value);
    set_scalar(wave, lane_move(op)->other, from.value, from.unset);
}

/* A lane has one mark, so a spilled mask with only some bits unset comes back as set rather than as a false alarm. */
static void run_writelane(Wave *wave, const Op *op) {
    const Marked from = read_uniform(wave, &lane_move(op)->value), lane = read_uniform(wave, &lane_move(op)->lane);
    uint16_t index = lane_move(op)->vector;
    if (!reach(wave, op, RESULT_SLOT, &index))
        return;
    const LaneMask bit = (LaneMask)1 << lane.value % WAVE_LANES;
    const bool is_unset = from.unset == UINT32_MAX || lane.unset % WAVE_LANES;
    wave->vector[index].u32[lane.value % WAVE_LANES] = from.value;
    wave->vector_unset[index] = (wave->vector_unset[index] & ~bit) | (is_unset ? bit : 0);
}

/* Each active lane takes its partner's old value. */
static void take_lanes(Wave *wave, unsigned to, const Lanes *from, LaneMask from_unset, LaneMask lanes, int distance) {
    LaneMask unset = wave->vector_unset[to] & ~lanes;
    FOR_EACH_ACTIVE_LANE (lane, lanes) {
        wave->vector[to].u32[lane] = from->u32[lane ^ distance];
        unset |= (from_unset >> (lane ^ distance) & 1) << lane;
    }
    wave->vector_unset[to] = unset;
}

static void run_swap(Wave *wave, const Op *op) {
    const LaneMove *move = lane_move(op);
    uint16_t first = move->vector, second = move->other;
    if (!reach(wave, op, RESULT_SLOT, &first) || !reach(wave, op, 0, &second))
        return;
    const LaneMask upper = upper_lanes(move->distance), exec = wave_exec(wave);
    const Lanes old_first = wave->vector[first], old_second = wave->vector[second];
    const LaneMask first_unset = wave->vector_unset[first], second_unset = wave->vector_unset[second];
    take_lanes(wave, first, &old_second, second_unset, move->distance ? exec & upper : exec, move->distance);
    take_lanes(wave, second, &old_first, first_unset, move->distance ? exec & ~upper : exec, move->distance);
}

static void run_nothing(G_GNUC_UNUSED Wave *wave, G_GNUC_UNUSED const Op *op) {}

static Uniform uniform_of(const Inst *inst, Role role) {
    const Operand *operand = inst_operand(inst, role);
    uint64_t value = 0;
    const bool is_fixed = !operand || operand_fixed_value(inst, operand, &value) || operand->reg >= REG_V0;
    return (Uniform){value, is_fixed ? 0 : operand->reg, is_fixed};
}

static Handler *cross_lane_handler(const Inst *inst, bool reads_vector) {
    switch (inst->opcode) {
    case OP_V_NOP:
    case OP_V_CLREXCP: return run_nothing;
    case OP_V_READLANE_B32: return reads_vector ? run_readlane : run_read_uniform;
    case OP_V_READFIRSTLANE_B32: return reads_vector ? run_readfirstlane : run_read_uniform;
    case OP_V_WRITELANE_B32: return run_writelane;
    case OP_V_SWAP_B32:
    case OP_V_PERMLANE16_SWAP_B32:
    case OP_V_PERMLANE32_SWAP_B32: return reads_vector ? run_swap : NULL;
    default: return NULL;
    }
}

bool cross_lane_prepare(Op *op, const OpContext *context) {
    const Inst *inst = op->inst;
    const Operand *result = inst_operand(inst, ROLE_DST), *source = inst_operand(inst, ROLE_SRC0);
    const bool reads_vector = source && source->count && source->reg >= REG_V0;
    op->run = cross_lane_handler(inst, reads_vector);
    op->is_private = op->run == run_nothing;
    if (!op->run || op->run == run_nothing)
        return op->run;

    const uint16_t from = reads_vector ? vector_index(source->reg, context->vgpr_count) : 0;
    const bool writes_vector = result->reg >= REG_V0;
    const LaneMove move = {
        .value = uniform_of(inst, ROLE_SRC0),
        .lane = uniform_of(inst, ROLE_SRC1),
        .vector = writes_vector ? vector_index(result->reg, context->vgpr_count) : from,
        .other = writes_vector ? from : result->reg,
        .vgpr_count = context->vgpr_count,
        .distance = swap_distance(inst->opcode),
    };
    *(LaneMove *)&op->alu = move;
    op->is_private = !context->indexes_registers && move.value.reg != REG_LDS_DIRECT;
    return true;
}
