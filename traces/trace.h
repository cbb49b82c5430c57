/* A recorded run, opened for reading. docs/trace-format.md describes the file.
 *
 * Opening checks the whole file and indexes it. The issues stay compressed, and are unpacked a block at a time into a
 * cache of fixed size, so memory grows only with the number of waves. One thread at a time may use a trace. */
#pragma once

#include "sim/engine/observer.h"

#define TRACE_NONE UINT32_MAX /* no operation, or no wave */

/* An instruction of a job's listing, with what it cost on the machine that was simulated. */
typedef struct TraceOp {
    const Inst *inst; /* program_inst_text and program_line describe it */
    Pipe pipe;
    uint32_t cycles;        /* for which it holds its wave; 0 if it emits no code */
    uint64_t cycles_before; /* the sum of those of the earlier ones in the listing */
    WaitCounts raises;
    bool writes_exec;
} TraceOp;

/* One launch of a kernel. Jobs follow each other in time. */
typedef struct TraceJob {
    const Dispatch *dispatch; /* the kernel is `entry` */
    const TraceOp *ops;       /* all the code that it can reach, by address */
    const Step *steps;        /* for the reader of the schedule */
    uint32_t op_count;
    uint32_t first_wave, wave_count;
    uint64_t start, end; /* cycles */
} TraceJob;

/* Waves are numbered in the order of job, workgroup and index. */
typedef struct TraceWave {
    uint32_t job, unit, simd;
    uint32_t workgroup[3], index; /* as a report names it */
    uint64_t group;               /* the workgroup's linear id */
    uint64_t start, end;          /* cycles: it first tries to issue; its last instruction ends */
    uint64_t issue_count;         /* may be 0 in a run that was stopped */
    bool ended;                   /* or else the run stopped first */
} TraceWave;

/* One instruction issued by one wave. A wave's issues and their stalls cover its life with no gap. */
typedef struct TraceIssue {
    uint64_t index;    /* among the issues of its wave */
    uint64_t position; /* among all issues, in the order in which they were executed */
    uint64_t cycle;
    uint64_t returns; /* the cycle at which it leaves the counters that it raises; 0 if it raises none */
    uint32_t wave;
    uint32_t op;      /* into its job's `ops` */
    uint32_t awaited; /* likewise: what STALL_DEPENDENCY and STALL_CONFLICT waited for; or TRACE_NONE */
    uint32_t stall_cycles[STALL_PARTS]; /* one after another, up to `cycle`; each stops at UINT32_MAX */
    uint8_t stall_causes[STALL_PARTS];  /* Cause, where the part has cycles */
    uint8_t lanes;                      /* on in EXEC before it */
} TraceIssue;

/* An issue by name. `wave` is TRACE_NONE where the trace does not hold it. */
typedef struct TraceSpot {
    uint32_t wave;
    uint64_t index;
} TraceSpot;

/* A finding of the report, at the first time that it happened in a recorded workgroup. */
typedef struct TraceFinding {
    Finding finding; /* with no `path` */
    TraceSpot producer, consumer;
    uint64_t position; /* of the consumer */
} TraceFinding;

/* All of it lasts until trace_close. */
typedef struct Trace {
    const Program *program;
    const char *machine;
    unsigned clock_mhz;
    bool stale;   /* recorded with --stale */
    bool steered; /* by `check`: branches follow the path to a finding, not their conditions */
    bool partial; /* limited to chosen workgroups */
    uint64_t cycles, issue_count;
    ARRAY(TraceJob) jobs;
    ARRAY(TraceWave) waves;
    ARRAY(TraceFinding) findings; /* by the cycle of the consumer; those that have none come last */
    uint64_t findings_left_out;   /* that only other workgroups than the chosen ones had */
    struct TraceStore *store;
} Trace;

/* NULL if the file is no trace, or is cut, damaged or from a newer release. Nothing fails once it is open. */
Trace *trace_open(const char *path, Diag *diag);
Trace *trace_from_bytes(const char *path, GBytes *bytes, Diag *diag);
void trace_close(Trace *trace); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_close)

/* The issues of `wave` from `index` on, as many as lie together: `*count` is at least 1. `index` must be below the
 * wave's issue_count. They last until the next call that takes this trace. A miss in the cache costs under 1 ms. */
const TraceIssue *trace_issues(const Trace *trace, uint32_t wave, uint64_t index, size_t *count);

static inline TraceIssue trace_issue(const Trace *trace, TraceSpot spot) {
    size_t count;
    return *trace_issues(trace, spot.wave, spot.index, &count);
}

static inline const TraceJob *trace_job_of(const Trace *trace, uint32_t wave) {
    return &trace->jobs.items[trace->waves.items[wave].job];
}

static inline const TraceOp *trace_op(const Trace *trace, const TraceIssue *issue) {
    return &trace_job_of(trace, issue->wave)->ops[issue->op];
}

/* How many of the wave's issues come before this cycle, or this position: so, the index of the next one. */
uint64_t trace_count_before_cycle(const Trace *trace, uint32_t wave, uint64_t cycle);
uint64_t trace_count_before_position(const Trace *trace, uint32_t wave, uint64_t position);

/* Whether some of these bytes of global memory were left out, as no recorded workgroup came near them. */
bool trace_lacks_memory(const Trace *trace, uint64_t address, uint64_t size);

/* `position` must be below issue_count. */
TraceIssue trace_issue_at(const Trace *trace, uint64_t position);

/* Shows every issue once, for summaries and exports. Each call has some issues of one wave, and a wave's calls come in
 * order. The visitor must not call anything that takes this trace but trace_op. */
typedef void TraceVisitor(const TraceIssue *issues, size_t count, void *context);
void trace_scan(const Trace *trace, TraceVisitor *visit, void *context);
