#include "sim/memory/global.h"

#include <inttypes.h>

#include "sim/exec/observe.h"
#include "sim/launch/launch.h"
#include "sim/memory/scratch.h"
#include "sim/memory/space_layout.h"
#include "sim/memory/storage.h"
#include "sim/stale/stale.h"

static const char *region_prefix(const Region *region) {
    return region->kind == REGION_BUFFER ? "buffer " : "";
}

void report_global_bounds(Wave *wave, const Payload *payload, LaneMask lanes, uint64_t address) {
    const Region *region = space_region_near(wave->group->dispatch->space, address);
    const Overrun overrun = {"global-bounds", lanes, address};
    if (region)
        report_bounds(wave, payload, overrun, "at offset %" PRId64 " of %s%s, which has %" PRIu64 " bytes",
                      (int64_t)(address - region->address), region_prefix(region), region->name, region->size);
    else
        report_bounds(wave, payload, overrun, "outside every buffer");
}

void report_unset_store(Wave *wave, const Inst *inst, const Region *region, LaneMask lanes) {
    if (region->kind != REGION_BUFFER)
        return;
    g_autofree char *use = g_strconcat(region_prefix(region), region->name, NULL);
    observe_unset(wave, inst, lanes, use);
}

static void check_scalar_load(Wave *wave, const Payload *payload, const ScalarLoad *load, uint64_t base,
                              const Lanes *offsets, LaneMask lanes) {
    LaneMask overwriting = 0;
    FOR_EACH_ACTIVE_LANE (lane, lanes) {
        const uint64_t address = base + offsets->u32[lane];
        if (address < load->address + load->size && load->address < address + payload->size)
            overwriting |= lane_bit(lane);
    }
    const Inst *inst = payload->transfer->inst;
    if (overwriting && wave->stale)
        stale_note_late_read(wave, load->inst);
    Finding *finding = overwriting ? observe_finding(wave, KIND_WAITCNT, "smem-store-war", load->inst, inst) : NULL;
    if (!finding)
        return;
    finding->message = g_strdup_printf("%s overwrites memory that %s may not have read yet", inst_name(wave, inst),
                                       inst_name(wave, load->inst));
    finding->fix = g_strdup("s_waitcnt lgkmcnt(0)");
    finding_locate(finding, overwriting, base + offsets->u32[first_lane(overwriting)]);
}

void global_check_write(Wave *wave, const Payload *payload, uint64_t base, const Lanes *offsets, LaneMask lanes,
                        Bounds bounds) {
    const Dispatch *dispatch = wave->group->dispatch;
    const Region *region = space_region_near(dispatch->space, base + bounds.low);
    const LaneMask unset = payload_unset_data(payload) & lanes;
    if (unset && region)
        report_unset_store(wave, payload->transfer->inst, region, unset);
    if (dispatch->pixel)
        pixel_check_store(wave, payload->transfer->inst, lanes);
    const uint64_t proved = wave->ledger.proved[QUEUE_SMEM];
    if (proved >= wave->ledger.issued[QUEUE_SMEM])
        return;
    const ScalarLoad *loads = wave->memory.storage->scalar_loads;
    for (const ScalarLoad *load = loads; load < loads + SCALAR_LOAD_LIMIT; load++)
        if (load->ticket > proved && load->address < base + bounds.high + payload->size &&
            base + bounds.low < load->address + load->size)
            check_scalar_load(wave, payload, load, base, offsets, lanes);
}

bool global_copy_stray(Wave *wave, uint64_t address, uint8_t *bytes, unsigned size, bool write) {
    Space *space = wave->group->dispatch->space;
    if (scratch_copy_raw(wave, address, bytes, size, write))
        return true;
    if (!write)
        return space_read(space, address, bytes, size);
    return space_write(space, address, bytes, size);
}

/* False if the lane is out of bounds. */
static bool move_stray(Wave *wave, const Payload *payload, unsigned lane, uint64_t address) {
    _Alignas(MAX_LANE_BYTES) uint8_t bytes[MAX_LANE_BYTES];
    const bool readable = global_copy_stray(wave, address, bytes, payload->size, false);
    payload_move_lane(wave, payload, lane, bytes, false);
    if (payload->motion == MOTION_LOAD || global_copy_stray(wave, address, bytes, payload->size, true))
        return readable;
    if (readable)
        observe_failure(wave, payload->transfer->inst, "stores more than gcnsim keeps outside buffers");
    return readable;
}

void global_move_lane_by_lane(Wave *wave, const Payload *payload, uint64_t start, const Reach *reach) {
    LaneMask outside = 0;
    FOR_EACH_ACTIVE_LANE (lane, reach->lanes) {
        const uint64_t address = start + reach->offsets->u32[lane];
        uint8_t *host = space_find(wave->group->dispatch->space, address, payload->size);
        if (host)
            payload_move_lane(wave, payload, lane, host, false);
        else if (!move_stray(wave, payload, lane, address))
            outside |= lane_bit(lane);
    }
    if (outside)
        report_global_bounds(wave, payload, outside, start + reach->offsets->u32[first_lane(outside)]);
}
