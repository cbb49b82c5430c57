#include "traces/timeline/excerpt.h"

#include <inttypes.h>

bool excerpt_has_wave(const Excerpt *excerpt, const Trace *trace, uint32_t number) {
    const TraceWave *wave = &trace->waves.items[number];
    return wave->issue_count && (!excerpt->waves.count || ranges_have(&excerpt->waves, number)) &&
           excerpt_meets(excerpt, wave->start, MAX(wave->end, 1) - 1);
}

PlacedFindings excerpt_findings(const Excerpt *excerpt, const Trace *trace) {
    PlacedFindings list = {0};
    for (size_t i = 0; i < trace->findings.count; i++) {
        const TraceFinding *found = &trace->findings.items[i];
        if (found->consumer.wave == TRACE_NONE || !excerpt_has_wave(excerpt, trace, found->consumer.wave))
            continue;
        PlacedFinding placed = {&found->finding, .consumer = trace_issue(trace, found->consumer)};
        placed.producer = found->producer.wave != TRACE_NONE ? trace_issue(trace, found->producer) : placed.consumer;
        if (excerpt_meets(excerpt, placed.consumer.cycle, placed.consumer.cycle))
            *ARRAY_PUSH(&list) = placed;
    }
    return list;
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
