/* A memory instruction in two halves. Its format works out addresses, and the memory that they fall in (global.h,
 * scratch.h, lds/lds.h) moves a Payload, which is the same for every format. */
#pragma once

#include "sim/alu/operands.h"
#include "sim/memory/move.h"

typedef enum Motion { MOTION_LOAD, MOTION_STORE, MOTION_ATOMIC, MOTION_COUNT } Motion;

/* An operand's place in Wave.vector or Wave.scalar. `count` is 0 where there is none. */
typedef struct Slot {
    uint16_t index, count;
} Slot;

enum { SITES = 128 };

typedef struct Transfer {
    const Inst *inst;
    const Mover *mover;
    Access access;
    uint8_t motion;     /* Motion */
    uint8_t size;       /* bytes for each lane and address */
    uint8_t family;     /* Family */
    uint8_t queue;      /* Queue */
    uint8_t site;       /* below SITES, and unlike that of the instructions around it */
    bool is_plain;      /* data moves between memory and the registers as it is */
    bool bounded_by_m0; /* as DS instructions are before gfx9 */
    bool unpacked_d16, clears_other_half;
    Slot result, address, base, offset;
    Slot data, second;        /* of a compare-and-swap: the new value, then the one to compare with */
    Reg derived_offset;       /* where `offset` is src_vccz or src_execz, else 0 */
    uint32_t constant_offset; /* where it is a constant */
    int32_t immediate;        /* the instruction's, nearer at hand */
} Transfer;

/* False for an encoding that has a constant in place of its base or data, whose meaning no manual gives. */
bool transfer_is_possible(const Inst *inst);

Transfer *transfer_create(const Inst *inst, const OpContext *context);

/* Consecutive vector registers, or what stands in for them. `values` is NULL where there are none. */
typedef struct Registers {
    Lanes *values;
    LaneMask *unset;
} Registers;

struct Payload {
    const Transfer *transfer;
    Motion motion;
    unsigned size;
    Registers result, data, second;
};

/* The same with another size. A payload whose address goes nowhere stays in the host's registers and keeps its
 * constants, so calls get a copy. Copied whole, it would be read back in wider pieces than it was written in. */
ALWAYS_INLINE Payload payload_sized(const Payload *from, unsigned size) {
    return (Payload){from->transfer,
                     from->motion,
                     size,
                     {from->result.values, from->result.unset},
                     {from->data.values, from->data.unset},
                     {from->second.values, from->second.unset}};
}
#define PAYLOAD_COPY(payload) ((const Payload[]){payload_sized(payload, (payload)->size)})

/* Room for data on its way between registers and memory. */
typedef struct Staging {
    Lanes values[MAX_LANE_DWORDS];
    LaneMask unset[MAX_LANE_DWORDS];
} Staging;

static inline Registers staging_registers(Staging *staging) {
    return (Registers){staging->values, staging->unset};
}

static inline Registers slot_registers(const Wave *wave, Slot slot) {
    return (Registers){slot.count ? &wave->vector[slot.index] : NULL, &wave->vector_unset[slot.index]};
}

static inline Registers registers_from(Registers registers, unsigned first) {
    return registers.values ? (Registers){registers.values + first, registers.unset + first} : registers;
}

static inline void set_marks(LaneMask *marks, LaneMask lanes, LaneMask unset) {
    *marks = (*marks & ~lanes) | (unset & lanes);
}

static inline unsigned payload_dwords(const Payload *payload) {
    return (payload->size + 3) / 4;
}

static inline void footprint_clear(Footprint *footprint) {
    footprint->bank_cycles = footprint->conflict_cycles = footprint->sector_count = 0;
}

static inline uint32_t transfer_scalar_offset(const Wave *wave, const Transfer *transfer) {
    if (UNLIKELY(transfer->derived_offset))
        return derived_value(wave, transfer->derived_offset);
    return transfer->offset.count ? wave->scalar[transfer->offset.index] : transfer->constant_offset;
}

/* Of a slot of 0, 1, 2 or 4 registers. */
static inline bool scalars_unset(const Wave *wave, Slot slot) {
    const uint32_t *marks = &wave->scalar_unset[slot.index];
    if (!slot.count)
        return false;
    return marks[0] | marks[slot.count - 1] | (slot.count > 2 ? marks[1] | marks[2] : 0);
}

void report_unset_address(Wave *wave, const Inst *inst, LaneMask lanes);

/* Reports a store or atomic to memory whose lanes an unset value picks. A short `if` has no branch to report. */
void report_unset_lanes(Wave *wave, const Inst *inst);

/* Clears the footprint, and reports the lanes whose address is `unset`. Returns EXEC. */
static inline LaneMask transfer_begin_with(Wave *wave, const Transfer *transfer, LaneMask unset) {
    const LaneMask exec = wave_exec(wave);
    if (UNLIKELY(unset & exec))
        report_unset_address(wave, transfer->inst, unset & exec);
    footprint_clear(wave->memory.footprint);
    return exec;
}

/* The same, for an address of any operands. */
ALWAYS_INLINE LaneMask transfer_begin(Wave *wave, const Transfer *transfer) {
    LaneMask unset = scalars_unset(wave, transfer->base) | scalars_unset(wave, transfer->offset) ? ALL_LANES : 0;
    const LaneMask *marks = &wave->vector_unset[transfer->address.index];
    if (transfer->address.count) /* one or two */
        unset |= marks[0] | marks[transfer->address.count - 1];
    if (UNLIKELY(wave_exec_unset(wave)))
        report_unset_lanes(wave, transfer->inst);
    return transfer_begin_with(wave, transfer, unset);
}

/* Of a load or store that `is_plain`. `motion` and `size` are its own, as constants. */
ALWAYS_INLINE Payload payload_plain(const Wave *wave, const Transfer *transfer, Motion motion, unsigned size) {
    const unsigned index = motion == MOTION_LOAD ? transfer->result.index : transfer->data.index;
    const Registers registers = {&wave->vector[index], &wave->vector_unset[index]};
    return motion == MOTION_LOAD ? (Payload){transfer, motion, size, .result = registers}
                                 : (Payload){transfer, motion, size, .data = registers};
}

void payload_stage(Wave *wave, Payload *payload, Staging *staging);
void payload_deliver(Wave *wave, const Payload *payload, LaneMask lanes);

/* Every payload_open is followed by the moves, and then by payload_close. */
static inline void payload_open(Wave *wave, const Transfer *transfer, Payload *payload, Staging *staging) {
    *payload = (Payload){transfer,
                         transfer->motion,
                         transfer->size,
                         slot_registers(wave, transfer->result),
                         slot_registers(wave, transfer->data),
                         slot_registers(wave, transfer->second)};
    if (!transfer->is_plain)
        payload_stage(wave, payload, staging);
}

static inline void payload_close(Wave *wave, const Payload *payload, LaneMask lanes) {
    if (!payload->transfer->is_plain)
        payload_deliver(wave, payload, lanes);
}

/* One dword of a load or store of several. */
Payload payload_dword(const Payload *payload, unsigned index);

/* The lanes in which some of the data to store is unset. */
ALWAYS_INLINE LaneMask payload_unset_data(const Payload *payload) {
    LaneMask unset = 0;
    for (unsigned i = 0; i < payload_dwords(payload); i++)
        unset |= payload->data.unset[i];
    for (unsigned i = 0; payload->second.values && i < payload_dwords(payload); i++)
        unset |= payload->second.unset[i];
    return unset;
}

/* Says that the result, if there is one, is set in these lanes. */
ALWAYS_INLINE void payload_mark_set(const Payload *payload, LaneMask lanes) {
    if (!payload->result.values)
        return;
    LaneMask *marks = payload->result.unset;
    for (unsigned i = 0, count = payload_dwords(payload); i < count; i++)
        marks[i] &= ~lanes;
}

/* The lanes whose bytes end at or before `limit`. */
static inline LaneMask payload_lanes_within(const Payload *payload, const Lanes *offsets, uint32_t limit) {
    return limit < payload->size ? 0 : payload->transfer->mover->at_most(offsets, limit - payload->size);
}

/* Carries the mark between one lane's register `index` and the `marks` of the dwords in which its bytes start and
 * end. `whole` says that it is all of one dword. A dword that is partly written counts as set. */
void payload_carry_marks(const Payload *payload, unsigned lane, unsigned index, bool whole, bool marks[2]);

/* For lanes that reach no memory: they read zero. */
void payload_miss(const Payload *payload, LaneMask lanes);

/* These move values, and leave the marks to the caller. LDS and GDS are `local`: no other thread sees them. */
void payload_update(const Wave *wave, const Payload *payload, const Reach *reach, bool local);
void payload_move_lane(const Wave *wave, const Payload *payload, unsigned lane, uint8_t *bytes, bool local);

ALWAYS_INLINE void payload_move(const Wave *wave, const Payload *payload, const Reach *reach, bool local) {
    if (payload->motion == MOTION_LOAD)
        payload->transfer->mover->load(payload->result.values, reach, payload->size);
    else if (payload->motion == MOTION_STORE)
        payload->transfer->mover->store(payload->data.values, reach, payload->size);
    else
        payload_update(wave, payload, reach, local);
}

/* Writes one register of the instruction's result. */
void transfer_write(Wave *wave, const Transfer *transfer, unsigned index, const Lanes *value, LaneMask unset,
                    LaneMask lanes);

/* Writes a result of `count` components, one to each of `components`, which it may spoil. Those of a `d16` result
 * go to halves of registers. */
void transfer_write_components(Wave *wave, const Transfer *transfer, Registers components, unsigned count, bool d16,
                               LaneMask lanes);

/* Its mnemonic, for a message. */
const char *inst_name(const Wave *wave, const Inst *inst);

/* "reads", "writes" or "updates". */
const char *motion_verb(Motion motion);

/* `address` is that of the first of the lanes. */
void finding_locate(Finding *finding, LaneMask lanes, uint64_t address);

/* Lanes that reach outside their memory. */
typedef struct Overrun {
    const char *rule;
    LaneMask lanes;
    uint64_t address; /* of the first of them */
    bool deliberate;  /* it looks like an idiom that working code uses, and is only a warning */
} Overrun;

/* Counts it. The first time, the message says what the lanes do and ends in `format`. */
void report_bounds(Wave *wave, const Payload *payload, Overrun overrun, const char *format, ...) G_GNUC_PRINTF(4, 5);
