/* Arrays in scratch that each lane indexes for itself. */
#include "sim/memory/scratch.h"
#include "sim/memory/storage.h"
#include "sim/memory/vector/blocks.h"
#include "sim/memory/vector/parts.h"

/* The lanes that may be unset in some of the rows. Past a point it is quicker to look at each lane. */
static LaneMask marked_lanes(const LaneMask *marks, uint32_t rows) {
    if (rows > 4 * WAVE_LANES)
        return ALL_LANES;
    LaneMask marked = 0;
    for (uint32_t row = 0; row < rows; row++)
        marked |= marks[row];
    return marked;
}

static void carry_marks(LaneMask *marks, uint32_t rows, const Payload *dword, const Lanes *distances, LaneMask lanes) {
    const LaneMask marked = marked_lanes(marks, rows);
    if (dword->motion == MOTION_STORE) {
        FOR_EACH_ACTIVE_LANE (lane, lanes & (marked | *dword->data.unset))
            set_marks(&marks[distances->u32[lane] / 4], lane_bit(lane), *dword->data.unset);
        return;
    }
    LaneMask unset = 0;
    FOR_EACH_ACTIVE_LANE (lane, lanes & marked)
        unset |= marks[distances->u32[lane] / 4] & lane_bit(lane);
    set_marks(dword->result.unset, lanes, unset);
}

void PER_PATH(move_scratch_dwords)(Wave *wave, const Payload *payload, Bounds bounds, const Lanes *distances,
                                   LaneMask lanes) {
    const WaveStorage *storage = wave->memory.storage;
    const uint32_t rows = (bounds.high - bounds.low) / 4 + 1;
    Lanes places;
    FOR_EACH_BLOCK (lane)
        block_put(&places.u32[lane], block_at(&distances->u32[lane]) * WAVE_LANES + 4 * (lane_numbers + lane));
    if (lanes != ALL_LANES)
        fill_gaps(&places, &places, lanes);
    for (unsigned i = 0; i < payload_dwords(payload); i++) {
        const Payload dword = payload_dword(payload, i);
        const uint32_t row = bounds.low / 4 + i;
        const Reach reach = {(uint8_t *)&storage->scratch[row], &places, lanes};
        const uint64_t sector = wave->memory.scratch_sector + row * ROW_SECTORS;
        payload_move(wave, &dword, &reach, false);
        carry_marks(&storage->scratch_unset[row], rows, &dword, distances, lanes);
        PER_PATH(add_sectors)(wave->memory.footprint, sector << SECTOR_SHIFT, &reach, 4, rows * sizeof(Lanes) - 4);
    }
}
