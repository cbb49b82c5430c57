#include "viz/model/reviver.h"

bool finding_may_have_reviver(const PlacedFinding *placed) {
    return g_str_equal(placed->finding->rule, "kill-revived") && placed->finding->first.lanes &&
           placed->producer.wave == placed->consumer.wave && placed->producer.index < placed->consumer.index;
}

static bool is_on_before(const Trace *trace, Replay *replay, TraceSpot spot, unsigned lane) {
    replay_seek(replay, trace_issue(trace, spot).position);
    const uint32_t *half = replay_register(replay, spot.wave, REG_EXEC + lane / 32);
    return half && *half >> lane % 32 & 1;
}

TraceSpot find_reviver(const Trace *trace, Replay *replay, const PlacedFinding *placed) {
    const unsigned lane = __builtin_ctzll(placed->finding->first.lanes);
    TraceSpot spot = {placed->consumer.wave, placed->producer.index + 1}, reviver = {TRACE_NONE};
    for (; spot.index < placed->consumer.index; spot.index++) {
        const TraceIssue issue = trace_issue(trace, spot);
        if (trace_op(trace, &issue)->writes_exec && !is_on_before(trace, replay, spot, lane))
            reviver = spot; /* the lane is on at the consumer, so the last that finds it off turns it on */
    }
    return reviver;
}
