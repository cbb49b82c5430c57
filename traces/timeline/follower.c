#include "traces/timeline/follower.h"

#include <string.h>

#include "sim/hazards/ledger.h"

/* More than the counters hold together, so an operation that is pushed out has long returned. */
enum { FLIGHT_LIMIT = 128 };

typedef struct Return {
    uint64_t cycle;
    WaitCounts raises;
} Return;

/* An operation's number in one queue of the ledger. */
typedef struct Ticket {
    Queue queue;
    uint64_t number;
} Ticket;

typedef struct Unretired {
    TraceIssue issue;
    Ticket tickets[2]; /* for the first and the last queue that it joins */
} Unretired;

struct Follower {
    const Trace *trace;
    Listener listener;
    unsigned levels[TRACK_COUNT];
    ARRAY(Return) returns;      /* still to come, soonest first */
    ARRAY(Unretired) unretired; /* oldest first */
    Ledger ledger;
    Capacities capacities;
    TraceIssue scalar_producer; /* the latest */
    uint64_t end;
};

const char *track_name(unsigned track) {
    return track == TRACK_LANES ? "live lanes" : cause_name(CAUSE_VMCNT + track);
}

Follower *follower_create(const Trace *trace, Listener listener) {
    Follower *follower = g_new(Follower, 1);
    *follower = (Follower){trace, listener, .capacities = queue_capacities(&trace->program->target)};
    return follower;
}

static void set_level(Follower *follower, unsigned track, uint64_t cycle, unsigned level) {
    if (level != follower->levels[track])
        follower->listener.level(follower->listener.context, track, cycle, level);
    follower->levels[track] = level;
}

static void change_counters(Follower *follower, WaitCounts raises, uint64_t cycle, int sign) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        set_level(follower, counter, cycle, follower->levels[counter] + sign * raises.count[counter]);
}

static void return_until(Follower *follower, uint64_t cycle) {
    Return *first = follower->returns.items;
    while (follower->returns.count && (first->cycle <= cycle || follower->returns.count == FLIGHT_LIMIT)) {
        change_counters(follower, first->raises, MIN(first->cycle, cycle), -1);
        memmove(first, first + 1, --follower->returns.count * sizeof *first);
    }
}

static void raise_counters(Follower *follower, const TraceIssue *issue, WaitCounts raises) {
    Return *place = ARRAY_PUSH(&follower->returns);
    for (; place > follower->returns.items && place[-1].cycle > issue->returns; place--)
        place[0] = place[-1];
    *place = (Return){issue->returns, raises};
    change_counters(follower, raises, issue->cycle, 1);
}

static bool is_proved(const Ledger *ledger, const Unretired *operation) {
    const Ticket *tickets = operation->tickets;
    return ledger->proved[tickets[0].queue] >= tickets[0].number &&
           ledger->proved[tickets[1].queue] >= tickets[1].number;
}

/* Forgets what the ledger has proved complete, and links it to `wait` unless that is NULL. */
static void retire(Follower *follower, const TraceIssue *wait) {
    size_t kept = 0;
    for (size_t i = 0; i < follower->unretired.count; i++) {
        const Unretired *operation = &follower->unretired.items[i];
        if (!is_proved(&follower->ledger, operation))
            follower->unretired.items[kept++] = *operation;
        else if (wait)
            follower->listener.link(follower->listener.context, &operation->issue, wait);
    }
    follower->unretired.count = kept;
}

static void enter_in_ledger(Follower *follower, const TraceIssue *issue, QueueSet queues) {
    const Queue first = g_bit_nth_lsf(queues, -1), last = g_bit_nth_msf(queues, -1);
    const uint64_t *issued = follower->ledger.issued;
    ledger_issue(&follower->ledger, &follower->capacities, queues);
    retire(follower, NULL); /* a full counter proves the oldest complete, with no wait */
    if (follower->unretired.count < FLIGHT_LIMIT)
        *ARRAY_PUSH(&follower->unretired) = (Unretired){*issue, {{first, issued[first]}, {last, issued[last]}}};
}

void follower_take(Follower *follower, const TraceIssue *issue) {
    const TraceOp *op = trace_op(follower->trace, issue);
    const Target *target = &follower->trace->program->target;
    return_until(follower, issue->cycle);
    set_level(follower, TRACK_LANES, follower->end ?: issue_stall_start(issue, 0), issue->lanes);
    follower->end = issue->cycle + op->cycles;

    const bool is_end = inst_info(op->inst)->flags & OPF_END;
    if (is_end || op->inst->opcode == OP_S_WAITCNT) {
        ledger_wait(&follower->ledger, is_end ? (WaitCounts){0} : waitcnt_decode(target, op->inst->immediate));
        retire(follower, issue);
    }
    if (issue->stall_cycles[STALL_DEPENDENCY] && issue->stall_causes[STALL_DEPENDENCY] == CAUSE_SCALAR_RESULT)
        follower->listener.link(follower->listener.context, &follower->scalar_producer, issue);

    const QueueSet queues = issue->returns ? inst_queues(target, op->inst) : 0;
    if (queues) {
        raise_counters(follower, issue, op->raises);
        enter_in_ledger(follower, issue, queues);
    } else if (op->pipe == PIPE_VALU && valu_has_scalar_result(op->inst)) {
        follower->scalar_producer = *issue;
    }
}

void follower_finish(Follower *follower) {
    return_until(follower, UINT64_MAX);
    set_level(follower, TRACK_LANES, follower->end, 0);
    ARRAY_FREE(&follower->returns);
    ARRAY_FREE(&follower->unretired);
    g_free(follower);
}
