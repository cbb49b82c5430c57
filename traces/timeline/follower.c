#include "traces/timeline/follower.h"

#include <string.h>

/* More than the counters hold together, so an operation that is pushed out has long returned. */
enum { FLIGHT_LIMIT = 128 };

typedef struct Flight {
    Link link;
    const TraceOp *op;
} Flight;

typedef ARRAY(Flight) FlightList;

struct Follower {
    const Trace *trace;
    Listener listener;
    unsigned levels[TRACK_COUNT];
    FlightList counted;   /* not yet returned, soonest first */
    FlightList unretired; /* oldest first */
    Link scalar_result;   /* the latest */
    uint64_t end;
};

const char *track_name(unsigned track) {
    return track == TRACK_LANES ? "live lanes" : cause_name(CAUSE_VMCNT + track);
}

Follower *follower_create(const Trace *trace, Listener listener) {
    Follower *follower = g_new(Follower, 1);
    *follower = (Follower){trace, listener};
    return follower;
}

static void set_level(Follower *follower, unsigned track, uint64_t cycle, unsigned level) {
    if (level != follower->levels[track])
        follower->listener.level(follower->listener.context, track, cycle, level);
    follower->levels[track] = level;
}

static void change_counters(Follower *follower, const TraceOp *op, uint64_t cycle, int sign) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        set_level(follower, counter, cycle, follower->levels[counter] + sign * op->raises.count[counter]);
}

static void drop_first(FlightList *list) {
    memmove(list->items, list->items + 1, --list->count * sizeof *list->items);
}

static void return_until(Follower *follower, uint64_t cycle) {
    FlightList *list = &follower->counted;
    while (list->count && (list->items[0].link.ready <= cycle || list->count == FLIGHT_LIMIT)) {
        change_counters(follower, list->items[0].op, MIN(list->items[0].link.ready, cycle), -1);
        drop_first(list);
    }
}

static void launch(Follower *follower, Flight flight) {
    FlightList *counted = &follower->counted;
    Flight *place = ARRAY_PUSH(counted);
    for (; place > counted->items && place[-1].link.ready > flight.link.ready; place--)
        place[0] = place[-1];
    *place = flight;
    change_counters(follower, flight.op, flight.link.issued, 1);

    if (follower->unretired.count == FLIGHT_LIMIT)
        drop_first(&follower->unretired);
    *ARRAY_PUSH(&follower->unretired) = flight;
}

static void tell_link(const Follower *follower, Link link, const TraceIssue *consumer) {
    link.consumer = consumer->index;
    link.used = consumer->cycle;
    link.awaited = issue_stall_start(consumer, STALL_DEPENDENCY);
    follower->listener.link(follower->listener.context, &link);
}

/* A wait proves an operation complete if, on every counter that its result is counted on, it lets fewer stay than the
 * operation and the `later` ones that cannot overtake it. Scalar and FLAT operations keep no order. */
static bool is_proved(const TraceOp *op, WaitCounts limits, unsigned later) {
    const Unit unit = inst_info(op->inst)->unit;
    const unsigned may_stay = unit == UNIT_SMEM || op->inst->format == FORMAT_FLAT ? 0 : later;
    const Counter counter = unit == UNIT_VMEM ? COUNTER_VM : unit == UNIT_EXPORT ? COUNTER_EXP : COUNTER_LGKM;
    return limits.count[counter] <= may_stay;
}

static void retire(Follower *follower, const TraceIssue *wait, WaitCounts limits) {
    FlightList *list = &follower->unretired;
    unsigned later[UNIT_COUNT] = {0};
    for (size_t i = 0; i < list->count; i++)
        later[inst_info(list->items[i].op->inst)->unit]++;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const Flight *flight = &list->items[i];
        const unsigned behind = --later[inst_info(flight->op->inst)->unit];
        if (flight->link.ready <= wait->cycle && is_proved(flight->op, limits, behind))
            tell_link(follower, flight->link, wait);
        else
            list->items[kept++] = *flight;
    }
    list->count = kept;
}

/* A count at its counter's limit waits for nothing. */
static WaitCounts limits_of_wait(const Target *target, const Inst *inst) {
    WaitCounts limits = waitcnt_decode(target, inst->immediate);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (limits.count[counter] >= counter_limit(target, counter))
            limits.count[counter] = UINT8_MAX;
    return limits;
}

void follower_take(Follower *follower, const TraceIssue *issue) {
    const TraceOp *op = trace_op(follower->trace, issue);
    return_until(follower, issue->cycle);
    set_level(follower, TRACK_LANES, follower->end ? follower->end : issue_stall_start(issue, 0), issue->lanes);
    follower->end = issue->cycle + op->cycles;

    if (op->inst->opcode == OP_S_WAITCNT)
        retire(follower, issue, limits_of_wait(&follower->trace->program->target, op->inst));
    else if (inst_info(op->inst)->flags & OPF_END)
        retire(follower, issue, (WaitCounts){0});
    if (issue->stall_cycles[STALL_DEPENDENCY] && issue->stall_causes[STALL_DEPENDENCY] == CAUSE_SCALAR_RESULT) {
        follower->scalar_result.ready = issue_stall_start(issue, STALL_CONFLICT);
        tell_link(follower, follower->scalar_result, issue);
    }

    const Link link = {.producer = issue->index, .issued = issue->cycle, .ready = issue->returns, .pipe = op->pipe};
    if (issue->returns)
        launch(follower, (Flight){link, op});
    else if (op->pipe == PIPE_VALU && valu_has_scalar_result(op->inst))
        follower->scalar_result = link;
}

void follower_finish(Follower *follower) {
    return_until(follower, UINT64_MAX);
    set_level(follower, TRACK_LANES, follower->end, 0);
    ARRAY_FREE(&follower->counted);
    ARRAY_FREE(&follower->unretired);
    g_free(follower);
}
