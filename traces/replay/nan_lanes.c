#include "base/inline.h"
#include "sim/exec/lane_mask.h"
#include "traces/replay/nan.h"

/* Nearly no register has a NaN, and to ask whether it has one costs less than to ask where. */
ALWAYS_INLINE LaneMask find(NanTest test, const Lanes *bottom, const Lanes *end) {
    LaneMask lanes = 0;
    for (const Lanes *top = bottom + test.is_wide; top < end; bottom = top + 1, top = bottom + test.is_wide) {
        uint32_t any = 0;
#pragma GCC unroll 8
        FOR_EACH_LANE (lane)
            any |= nan_sum(test, top->u32[lane], bottom->u32[lane]);
        if (LIKELY(!(any & test.signs)))
            continue;
        Lanes signs;
        FOR_EACH_LANE (lane) {
            const uint32_t carries = nan_sum(test, top->u32[lane], bottom->u32[lane]) & test.signs;
            signs.u32[lane] = carries | carries << 16;
        }
        lanes |= lanes_signs(&signs);
    }
    return lanes;
}

LaneMask PER_PATH(find_nans)(const NanTest *test, const Lanes *registers, unsigned count) {
    return test->is_wide ? find((NanTest){test->magnitude, test->bias, test->signs, true}, registers, registers + count)
                         : find((NanTest){test->magnitude, test->bias, test->signs}, registers, registers + count);
}
