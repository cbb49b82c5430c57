#include "sim/timing/occupancy.h"

#include "base/bits.h"
#include "sim/exec/group.h"

enum { BARRIERS = 16, KIB = 1024 };

typedef struct Capacity {
    unsigned slots, vgprs, vgpr_granule; /* for a SIMD */
    bool agprs_share_file;
    unsigned sgprs, sgpr_granule;
    unsigned lds_bytes, lds_granule; /* for a compute unit */
} Capacity;

static const Capacity capacities[FAMILY_COUNT] = {
    [GFX6] = {10, 256, 4, false, 512, 8, 64 * KIB, 256},    [GFX7] = {10, 256, 4, false, 512, 8, 64 * KIB, 512},
    [GFX8] = {10, 256, 4, false, 800, 16, 64 * KIB, 512},   [GFX9] = {10, 256, 4, false, 800, 16, 64 * KIB, 512},
    [GFX908] = {10, 256, 4, false, 800, 16, 64 * KIB, 512}, [GFX90A] = {8, 512, 8, true, 800, 16, 64 * KIB, 512},
    [GFX942] = {8, 512, 8, true, 800, 16, 64 * KIB, 512},   [GFX950] = {8, 512, 8, true, 800, 16, 160 * KIB, 1280},
};

const char *limiter_name(Limiter limiter) {
    static const char *const names[] = {"wave slots", "VGPRs", "AGPRs", "SGPRs", "LDS", "barriers"};
    return names[limiter];
}

static unsigned how_many_fit(unsigned room, unsigned each, unsigned granule) {
    return each ? room / ROUND_UP(each, granule) : UINT16_MAX;
}

bool occupancy_of(const Code *code, Occupancy *occupancy, Diag *diag) {
    const Dispatch *dispatch = code->dispatch;
    const Capacity *capacity = &capacities[dispatch->program->target.processor->family];
    const unsigned waves = dispatch_most_waves(dispatch);
    const unsigned shared_agprs = capacity->agprs_share_file ? code->agpr_count : 0;
    const unsigned vgprs = how_many_fit(capacity->vgprs, code->vgpr_count + shared_agprs, capacity->vgpr_granule),
                   agprs = how_many_fit(capacity->vgprs, code->agpr_count - shared_agprs, capacity->vgpr_granule),
                   sgprs = how_many_fit(capacity->sgprs, code->sgpr_count, capacity->sgpr_granule);
    const unsigned groups[] = {
        [LIMIT_SLOTS] = SIMD_COUNT * capacity->slots / waves,
        [LIMIT_VGPRS] = SIMD_COUNT * vgprs / waves,
        [LIMIT_AGPRS] = SIMD_COUNT * agprs / waves,
        [LIMIT_SGPRS] = SIMD_COUNT * sgprs / waves,
        [LIMIT_LDS] = how_many_fit(capacity->lds_bytes, dispatch->lds_bytes, capacity->lds_granule),
        [LIMIT_BARRIERS] = waves > 1 ? BARRIERS : UINT16_MAX,
    };
    Limiter limiter = LIMIT_SLOTS;
    for (Limiter other = LIMIT_VGPRS; other <= LIMIT_BARRIERS; other++)
        if (groups[other] < groups[limiter])
            limiter = other;
    if (groups[limiter] == 0 && !dispatch->bare)
        return diag_fail(diag, (Span){dispatch->program->file},
                         "a workgroup of %s does not fit a compute unit, for its %s: it has %u waves of %u VGPRs, "
                         "%u AGPRs and %u SGPRs, and %u bytes of LDS",
                         dispatch->entry->name, limiter_name(limiter), waves, code->vgpr_count, code->agpr_count,
                         code->sgpr_count, dispatch->lds_bytes);
    const unsigned held = MAX(groups[limiter], 1);
    *occupancy = (Occupancy){held, held * waves, SIMD_COUNT * capacity->slots, limiter};
    return true;
}
