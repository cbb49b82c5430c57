/* SMEM. */
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/atomics.h"
#include "sim/memory/claims.h"
#include "sim/memory/global.h"
#include "sim/memory/ops/descriptor.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/space_layout.h"
#include "sim/memory/storage.h"

/* The bytes that an instruction moves. Those of a buffer's that fail its range check are left out. */
typedef struct Stretch {
    uint64_t address;
    unsigned size;
} Stretch;

static Stretch stretch_in_buffer(const Wave *wave, const Transfer *transfer, uint64_t offset) {
    const Descriptor buffer = descriptor_read(&wave->scalar[transfer->base.index], false);
    const bool counts_records = buffer.stride && transfer->family != GFX8;
    const uint64_t size = counts_records ? (uint64_t)buffer.stride * buffer.records : buffer.records;
    offset &= ~UINT64_C(3);
    const unsigned inside = offset < size ? MIN(transfer->size, (size - offset + 3) / 4 * 4) : 0;
    return (Stretch){(buffer.base & ~UINT64_C(3)) + offset,
                     transfer->motion == MOTION_ATOMIC && inside < transfer->size ? 0 : inside};
}

ALWAYS_INLINE Stretch stretch_at_pointer(const Wave *wave, const Transfer *transfer, uint64_t offset) {
    return (Stretch){(wave_pair(wave, transfer->base.index) + offset) & ~UINT64_C(3), transfer->size};
}

ALWAYS_INLINE void account_for(Wave *wave, const Transfer *transfer, Stretch stretch) {
    Footprint *footprint = wave->memory.footprint;
    footprint_clear(footprint);
    if (stretch.size)
        footprint_add_few_bytes(footprint, stretch.address, stretch.size);
    if (wave->memory.claims)
        claim_stretch(wave->memory.claims, transfer->motion, stretch.address, stretch.size);
}

ALWAYS_INLINE Stretch begin(Wave *wave, const Transfer *transfer) {
    if (UNLIKELY(scalars_unset(wave, transfer->base) | scalars_unset(wave, transfer->offset)))
        report_unset_address(wave, transfer->inst, 0);
    uint64_t offset = transfer_scalar_offset(wave, transfer);
    if (transfer->access.flags & ACCESS_SCRATCH)
        offset *= WAVE_LANES;
    offset += transfer->family == GFX7 ? (int64_t)(uint32_t)transfer->inst->immediate : transfer->inst->immediate;
    const Stretch stretch = transfer->access.flags & ACCESS_DESCRIPTOR ? stretch_in_buffer(wave, transfer, offset)
                                                                       : stretch_at_pointer(wave, transfer, offset);
    account_for(wave, transfer, stretch);
    return stretch;
}

static void report_outside(Wave *wave, const Transfer *transfer, Stretch stretch) {
    report_global_bounds(wave, &(Payload){transfer, transfer->motion, stretch.size}, 0, stretch.address);
}

/* Compilers round a scalar load up to a power of two dwords, and one of arguments to whatever suits them. */
static bool is_widened(const Space *space, Stretch stretch) {
    const Region *region = space_region_near(space, stretch.address);
    const unsigned needed = region && region->kind == REGION_BUFFER && stretch.size > 4 ? stretch.size / 2 + 1 : 1;
    return space_find(space, stretch.address, needed);
}

ALWAYS_INLINE void note_load(Wave *wave, const Inst *inst, Stretch stretch) {
    const uint64_t ticket = wave->ledger.issued[QUEUE_SMEM];
    wave->memory.storage->scalar_loads[ticket % SCALAR_LOAD_LIMIT] =
        (ScalarLoad){inst, stretch.size ? ticket : 0, stretch.address, stretch.size};
}

/* What is left out of the stretch, or is in no region, reads as zero. */
static void load_in_part(Wave *wave, const Transfer *transfer, Stretch stretch) {
    uint8_t *result = memset(&wave->scalar[transfer->result.index], 0, transfer->size);
    memset(&wave->scalar_unset[transfer->result.index], 0, transfer->size);
    if (!global_copy_stray(wave, stretch.address, result, stretch.size, false) &&
        !is_widened(wave->memory.space, stretch))
        report_outside(wave, transfer, stretch);
}

ALWAYS_INLINE void copy_in(Wave *wave, size_t first, const uint8_t *host, unsigned size) {
    memcpy(&wave->scalar[first], host, size);
    memset(&wave->scalar_unset[first], 0, size);
}

ALWAYS_INLINE void load_whole(Wave *wave, const Transfer *transfer, const uint8_t *host) {
    const size_t first = transfer->result.index;
    switch (transfer->size) {
    case 4: copy_in(wave, first, host, 4); break;
    case 8: copy_in(wave, first, host, 8); break;
    case 16: copy_in(wave, first, host, 16); break;
    case 32: copy_in(wave, first, host, 32); break;
    default: copy_in(wave, first, host, 64); break;
    }
}

void run_scalar_load(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const Stretch stretch = begin(wave, transfer);
    const uint8_t *host = space_find(wave->memory.space, stretch.address, stretch.size);
    note_load(wave, op->inst, stretch);
    if (host && stretch.size == transfer->size)
        load_whole(wave, transfer, host);
    else
        load_in_part(wave, transfer, stretch);
}

void run_plain_scalar_load(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const Stretch stretch = stretch_at_pointer(wave, transfer, transfer->immediate);
    const uint8_t *host = space_find(wave->memory.space, stretch.address, stretch.size);
    if (UNLIKELY(!host || pair_at(wave->scalar_unset, transfer->base.index))) {
        run_scalar_load(wave, op);
        return;
    }
    note_load(wave, op->inst, stretch);
    load_whole(wave, transfer, host);
    account_for(wave, transfer, stretch);
}

static uint64_t scalar_value(const Wave *wave, Slot slot) {
    uint64_t value = 0;
    memcpy(&value, &wave->scalar[slot.index], 4 * slot.count);
    return value;
}

/* Returns the old value of an atomic. */
static uint64_t update(Wave *wave, const Transfer *transfer, uint8_t *bytes, unsigned size) {
    if (transfer->motion == MOTION_STORE) {
        memcpy(bytes, &wave->scalar[transfer->data.index], size);
        return 0;
    }
    const Atomic atomic = atomic_in_memory(transfer->access);
    return atomic_update(&atomic, bytes, size, scalar_value(wave, transfer->data),
                         scalar_value(wave, transfer->second));
}

static uint64_t update_stretch(Wave *wave, const Transfer *transfer, Stretch stretch) {
    const Space *space = wave->memory.space;
    if (transfer->motion == MOTION_ATOMIC)
        stretch.address -= stretch.address % stretch.size;
    uint8_t *host = space_find(space, stretch.address, stretch.size);
    if (host) {
        if (scalars_unset(wave, transfer->data) || scalars_unset(wave, transfer->second))
            report_unset_store(wave, transfer->inst, space_region_near(space, stretch.address), 0);
        return update(wave, transfer, host, stretch.size);
    }
    _Alignas(MAX_LANE_BYTES) uint8_t bytes[MAX_LANE_BYTES];
    global_copy_stray(wave, stretch.address, bytes, stretch.size, false);
    const uint64_t old = update(wave, transfer, bytes, stretch.size);
    if (!global_copy_stray(wave, stretch.address, bytes, stretch.size, true))
        report_outside(wave, transfer, stretch);
    return old;
}

void run_scalar_update(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const Stretch stretch = begin(wave, transfer);
    const uint64_t old = stretch.size ? update_stretch(wave, transfer, stretch) : 0;
    for (unsigned i = 0; i < transfer->result.count; i++) {
        wave->scalar[transfer->result.index + i] = old >> 32 * i;
        wave->scalar_unset[transfer->result.index + i] = 0;
    }
}
