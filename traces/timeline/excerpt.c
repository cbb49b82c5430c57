#include "traces/timeline/excerpt.h"

#include <inttypes.h>

bool excerpt_has_wave(const Excerpt *excerpt, const Trace *trace, uint32_t number) {
    const TraceWave *wave = &trace->waves.items[number];
    return wave->issue_count && (!excerpt->waves.count || ranges_have(&excerpt->waves, number)) &&
           excerpt_meets(excerpt, wave->start, MAX(wave->end, 1) - 1);
}

bool excerpt_has_spot(const Excerpt *excerpt, const Trace *trace, TraceSpot spot) {
    if (spot.wave == TRACE_NONE || !excerpt_has_wave(excerpt, trace, spot.wave))
        return false;
    const uint64_t cycle = trace_issue(trace, spot).cycle;
    return excerpt_meets(excerpt, cycle, cycle);
}

bool excerpt_require_wave(const Excerpt *excerpt, const Trace *trace, const char *path, Diag *diag) {
    if (!trace->issue_count)
        return diag_fail(diag, (Span){path}, "the trace holds no instruction");
    for (uint32_t wave = 0; wave < trace->waves.count; wave++)
        if (excerpt_has_wave(excerpt, trace, wave))
            return true;
    return diag_fail(diag, (Span){path},
                     "--waves and --cycles leave nothing: the trace has waves 0-%zu and cycles 0-%" PRIu64,
                     trace->waves.count - 1, MAX(trace->cycles, 1) - 1);
}
