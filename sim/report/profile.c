#include "sim/report/profile.h"

static void shares_clear(StallShares *shares) {
    for (size_t i = 0; i < shares->count; i++)
        place_clear(&shares->items[i].awaited);
    ARRAY_FREE(shares);
}

void profile_clear(RunProfile *profile) {
    for (ProfileRow *row = profile->rows.items; row < profile->rows.items + profile->rows.count; row++) {
        place_clear(&row->place);
        g_free(row->label);
        shares_clear(&row->stalls);
    }
    ARRAY_FREE(&profile->rows);
    shares_clear(&profile->stalls);
}
