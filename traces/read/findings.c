/* Finds the issues that a finding is about. */
#include <string.h>

#include "base/intern.h"
#include "base/order.h"
#include "sim/exec/group.h"
#include "traces/read/store.h"

enum { FARTHEST_PRODUCER = 1 << 18 }; /* issues */

static const TraceSpot nowhere = {TRACE_NONE};

static uint32_t find_op(const Trace *trace, size_t job, uint64_t address) {
    const Listing *listing = &trace->store->listings[trace->store->listing_of_job[job]];
    size_t op;
    FIRST_WHERE(op, listing->addresses.count, listing->addresses.items[op] >= address);
    return op < listing->addresses.count && listing->addresses.items[op] == address ? op : TRACE_NONE;
}

static uint32_t find_wave(const Trace *trace, const TraceJob *job, const uint32_t workgroup[3], uint32_t index) {
    const uint64_t group = dispatch_linear_id(job->dispatch, workgroup);
    size_t first;
    FIRST_WHERE(first, job->wave_count, trace->waves.items[job->first_wave + first].group >= group);
    const bool found =
        first + index < job->wave_count && trace->waves.items[job->first_wave + first + index].group == group;
    return found ? job->first_wave + first + index : TRACE_NONE;
}

/* The wave's last issue of `op` before its issue `end`. */
static TraceSpot find_latest(const Trace *trace, uint32_t wave, uint64_t end, uint32_t op) {
    for (uint64_t index = end; index-- > 0 && end - index < FARTHEST_PRODUCER;)
        if (trace_issue(trace, (TraceSpot){wave, index}).op == op)
            return (TraceSpot){wave, index};
    return nowhere;
}

static TraceSpot find_by_cycle(const Trace *trace, const TraceJob *job, const Occurrence *first, uint32_t index,
                               uint32_t op) {
    const uint32_t wave = find_wave(trace, job, first->workgroup, index);
    if (wave == TRACE_NONE || op == TRACE_NONE)
        return nowhere;
    return find_latest(trace, wave, trace_count_before_cycle(trace, wave, first->cycle + 1), op);
}

/* From its issue `index` on, one way, as far as a barrier. */
static TraceSpot find_between_barriers(const Trace *trace, TraceSpot from, int way, uint32_t op) {
    for (TraceSpot spot = from; spot.index < trace->waves.items[spot.wave].issue_count; spot.index += way) {
        const TraceIssue issue = trace_issue(trace, spot);
        if (issue.op == op)
            return spot;
        if (trace_op(trace, &issue)->inst->opcode == OP_S_BARRIER ||
            (spot.index - from.index) * way > FARTHEST_PRODUCER)
            break;
    }
    return nowhere;
}

/* In a race with no barrier between them, the other wave's access may come before or after. */
static TraceSpot find_in_other_wave(const Trace *trace, const TraceJob *job, const Finding *finding, uint32_t op) {
    const uint32_t wave = find_wave(trace, job, finding->first.workgroup, finding->first.other_wave);
    if (wave == TRACE_NONE || strcmp(finding->rule, "lds-race") != 0)
        return find_by_cycle(trace, job, &finding->first, finding->first.other_wave, op);
    const uint64_t next = trace_count_before_cycle(trace, wave, finding->first.cycle);
    const TraceSpot earlier = find_between_barriers(trace, (TraceSpot){wave, next - 1}, -1, op);
    return earlier.wave != TRACE_NONE ? earlier : find_between_barriers(trace, (TraceSpot){wave, next}, 1, op);
}

static void describe(const Trace *trace, const TraceJob *job, uint32_t op, Place *place) {
    char *note = place->note;
    *place = op == TRACE_NONE ? (Place){0} : place_of(trace->program, job->ops[op].inst);
    place->note = note;
}

/* A hang is found at its job's last cycle, where the next could start. */
static size_t job_of(const Trace *trace, const Finding *finding) {
    size_t job;
    FIRST_WHERE(job, trace->jobs.count - 1, trace->jobs.items[job].end > finding->first.cycle);
    return job;
}

static bool place_finding(const Trace *trace, TraceFinding *placed, bool has_producer) {
    Finding *finding = &placed->finding;
    const Occurrence *first = &finding->first;
    const size_t number = job_of(trace, finding);
    const TraceJob *job = &trace->jobs.items[number];
    const uint32_t consumer = find_op(trace, number, finding->consumer.address),
                   producer = has_producer ? find_op(trace, number, finding->producer.address) : TRACE_NONE;
    describe(trace, job, consumer, &finding->consumer);
    describe(trace, job, producer, &finding->producer);
    const Function *function = program_function_at(trace->program, finding->consumer.address);
    finding->function = function ? intern(function->name) : NULL;

    placed->consumer = find_by_cycle(trace, job, first, first->wave, consumer);
    placed->position = placed->consumer.wave == TRACE_NONE ? 0 : trace_issue(trace, placed->consumer).position;
    placed->producer = nowhere;
    if (first->has_other_wave)
        placed->producer = find_in_other_wave(trace, job, finding, producer);
    else if (placed->consumer.wave != TRACE_NONE && producer != TRACE_NONE)
        placed->producer = find_latest(trace, placed->consumer.wave, placed->consumer.index, producer);
    return consumer != TRACE_NONE;
}

static uint64_t sort_cycle(const Trace *trace, const TraceFinding *finding) {
    return finding->consumer.wave == TRACE_NONE ? UINT64_MAX : trace_issue(trace, finding->consumer).cycle;
}

/* Of two findings of one kind, the one whose fix asks for more has the higher. */
static int demand(const Finding *finding) {
    return finding->kind == KIND_WAITCNT ? -finding->required : finding->required - finding->elapsed;
}

static int graver_first(const Finding *a, const Finding *b) {
    return ORDER(a->severity, b->severity) ?: ORDER(a->kind, b->kind) ?: ORDER(demand(b), demand(a));
}

/* The findings of one issue lie together. */
static int earlier_first(const void *left, const void *right, void *trace) {
    const TraceFinding *a = left, *b = right;
    const uint64_t a_cycle = sort_cycle(trace, a), b_cycle = sort_cycle(trace, b);
    if (a->consumer.wave == TRACE_NONE && b->consumer.wave == TRACE_NONE)
        return 0;
    return ORDER(a_cycle, b_cycle) ?: ORDER(a->position, b->position) ?: graver_first(&a->finding, &b->finding);
}

void trace_place_findings(Trace *trace, GVariant *stored) {
    for (size_t i = 0; i < g_variant_n_children(stored); i++) {
        TraceFinding placed;
        bool has_producer;
        finding_load(stored, i, trace->program, &placed.finding, &has_producer);
        if (place_finding(trace, &placed, has_producer))
            *ARRAY_PUSH(&trace->findings) = placed;
        else
            finding_clear(&placed.finding);
    }
    ARRAY_SORT_STABLY(&trace->findings, earlier_first, trace);
}
