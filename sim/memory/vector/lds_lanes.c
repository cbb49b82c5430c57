/* The usual way through LDS, in which every lane is inside it. */
#include "sim/memory/lds/lds.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/storage.h"
#include "sim/memory/vector/octets.h"
#include "sim/memory/vector/parts.h"

ALWAYS_INLINE uint32_t hash_of(const Lanes *addresses, LaneMask lanes, uint32_t kind) {
    const uint32_t *at = addresses->u32, first = at[first_lane(lanes)];
    uint64_t hash = lanes + kind + ((uint64_t)(at[WAVE_LANES - 1 - __builtin_clzll(lanes)] - first) << 8);
    if (lanes == ALL_LANES) /* a few lanes tell most patterns apart */
        hash +=
            ((uint64_t)(at[1] - first) << 20) + ((uint64_t)(at[4] - first) << 32) + ((uint64_t)(at[18] - first) << 44);
    return (hash ^ hash >> 29) * 0x9e3779b97f4a7c15u >> 32;
}

/* Whether the lanes fall as `known`, which may be NULL, says. If so, gives the lowest of their addresses. */
ALWAYS_INLINE bool fits(const Pattern *known, const Lanes *addresses, LaneMask lanes, uint32_t kind, uint32_t *lowest) {
    if (!known || known->lanes != lanes || known->kind != kind)
        return false;
    *lowest = addresses->u32[first_lane(lanes)] - known->offsets.u32[first_lane(lanes)];
    return !(lanes & ~following(addresses, *lowest, &known->offsets));
}

ALWAYS_INLINE Placement place_within(Pattern *pattern, uint32_t origin, uint32_t limit) {
    return (Placement){(uint64_t)origin + pattern->extent <= limit ? pattern : NULL, origin};
}

__attribute__((noinline)) static Placement search_place(GroupMemory *memory, const Payload *payload, uint32_t base,
                                                        const Lanes *addresses, LaneMask lanes, uint32_t limit) {
    const uint32_t kind = pattern_kind(payload, base + addresses->u32[first_lane(lanes)]);
    const uint32_t hash = hash_of(addresses, lanes, kind), index = hash >> (32 - PATTERN_SLOT_BITS);
    PatternCache *cache = &memory->storage->patterns;
    PatternSlot *slot = &cache->slots[index];
    uint32_t lowest;
    cache->hints[payload->transfer->site] = index;
    if (slot->hash == hash && fits(slot->pattern, addresses, lanes, kind, &lowest))
        return place_within(slot->pattern, base + lowest, limit);
    const bool admitted = slot->applicant == hash;
    slot->applicant = hash;
    if (admitted)
        slot->hash = hash;
    return PER_PATH(place_new)(memory, admitted ? &slot->pattern : &cache->passing, payload, base, addresses, lanes,
                               limit);
}

/* Where `lanes`, which are not none, fall at base + their address. The pattern is NULL if some go past `limit`, and
 * lasts until the next call unless `users` is raised. */
ALWAYS_INLINE Placement find_place(GroupMemory *memory, const Payload *payload, uint32_t base, const Lanes *addresses,
                                   LaneMask lanes, uint32_t limit) {
    const PatternCache *cache = &memory->storage->patterns;
    Pattern *last = cache->slots[cache->hints[payload->transfer->site]].pattern;
    uint32_t lowest;
    if (LIKELY(fits(last, addresses, lanes, pattern_kind(payload, base + addresses->u32[first_lane(lanes)]), &lowest)))
        return place_within(last, base + lowest, limit);
    return search_place(memory, PAYLOAD_COPY(payload), base, addresses, lanes, limit);
}

ALWAYS_INLINE void carry_marks(uint64_t *unset, const Payload *payload, Placement place) {
    const LaneMask lanes = place.pattern->lanes;
    if (UNLIKELY((payload->motion != MOTION_LOAD && payload_unset_data(payload) & lanes) ||
                 (payload->motion != MOTION_STORE && map_meets(unset, place))))
        lds_carry_marks_by_lane(unset, PAYLOAD_COPY(payload), place);
    else if (payload->motion == MOTION_STORE)
        map_remove(unset, place);
    else
        payload_mark_set(payload, lanes);
}

/* All that an access does but move its values. */
ALWAYS_INLINE void account_for(Wave *wave, const Payload *payload, Placement place) {
    Footprint *footprint = wave->memory.footprint;
    footprint->bank_cycles += place.pattern->bank_cycles;
    footprint->conflict_cycles += place.pattern->conflict_cycles;
    carry_marks(wave->group->memory.storage->unset, payload, place);
    history_add(wave, &wave->memory.storage->history, payload, place);
}

ALWAYS_INLINE Reach reach_of(const GroupMemory *memory, Placement place) {
    const Pattern *pattern = place.pattern;
    return (Reach){memory->lds + place.origin, &pattern->offsets, pattern->lanes, pattern->spread, pattern->period};
}

ALWAYS_INLINE void move(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    if (!lanes)
        return;
    GroupMemory *memory = &wave->group->memory;
    const Placement place = find_place(memory, payload, base, addresses, lanes, lds_limit(wave, payload->transfer));
    if (UNLIKELY(!place.pattern)) {
        lds_move_partly_outside(wave, PAYLOAD_COPY(payload), base, addresses, lanes);
        return;
    }
    account_for(wave, payload, place);
    const Reach reach = reach_of(memory, place);
    payload_move(wave, payload, &reach, true);
}

void PER_PATH(move_lds)(Wave *wave, const Payload *payload, uint32_t base, const Lanes *addresses, LaneMask lanes) {
    move(wave, PAYLOAD_COPY(payload), base, addresses, lanes);
}

ALWAYS_INLINE void run_plain(Wave *wave, const Op *op, Motion motion, unsigned size) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin_with(wave, transfer, wave->vector_unset[transfer->address.index]);
    const Payload payload = payload_plain(wave, transfer, motion, size);
    move(wave, &payload, transfer->immediate, &wave->vector[transfer->address.index], exec);
}

void PER_PATH(run_lds_read)(Wave *wave, const Op *op) {
    FOR_SIZE(op->memory.transfer->size, run_plain, wave, op, MOTION_LOAD);
}

void PER_PATH(run_lds_write)(Wave *wave, const Op *op) {
    FOR_SIZE(op->memory.transfer->size, run_plain, wave, op, MOTION_STORE);
}

/* The halves of a pair have one pattern, and move as one where the second follows the first. */
ALWAYS_INLINE void run_pair(Wave *wave, const Op *op, Motion motion, unsigned size) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = wave_exec(wave);
    GroupMemory *memory = &wave->group->memory;
    const Payload first = payload_plain(wave, transfer, motion, size);
    const PairOffsets offsets = pair_offsets(transfer);
    const uint32_t limit = lds_limit(wave, transfer);
    const Placement place =
        exec ? find_place(memory, &first, offsets.first, &wave->vector[transfer->address.index], exec, limit)
             : (Placement){0};
    const Placement next = {place.pattern, place.origin - offsets.first + offsets.second};
    if (UNLIKELY(!place.pattern || (uint64_t)next.origin + place.pattern->extent > limit ||
                 offsets.first == offsets.second)) {
        run_data_share(wave, op);
        return;
    }
    transfer_begin_with(wave, transfer, wave->vector_unset[transfer->address.index]);
    const Payload second = {transfer, motion, first.size, registers_from(first.result, payload_dwords(&first)),
                            motion == MOTION_STORE ? slot_registers(wave, transfer->second) : (Registers){0}};
    account_for(wave, &first, place);
    account_for(wave, &second, next);
    Reach reach = reach_of(memory, place);
    if (motion == MOTION_LOAD && next.origin == place.origin + first.size && reach.spread != SPREAD_RUNS) {
        PER_PATH(load_lanes)(first.result.values, &reach, 2 * first.size);
        return;
    }
    payload_move(wave, &first, &reach, true);
    reach.host = memory->lds + next.origin;
    payload_move(wave, &second, &reach, true);
}

ALWAYS_INLINE void run_either_pair(Wave *wave, const Op *op, Motion motion) {
    if (op->memory.transfer->size == 4)
        run_pair(wave, op, motion, 4);
    else
        run_pair(wave, op, motion, 8);
}

void PER_PATH(run_lds_read_pair)(Wave *wave, const Op *op) {
    run_either_pair(wave, op, MOTION_LOAD);
}

void PER_PATH(run_lds_write_pair)(Wave *wave, const Op *op) {
    run_either_pair(wave, op, MOTION_STORE);
}
