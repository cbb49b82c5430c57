/* A trace must tell every issue as the engine did, though it stores far less. */
#include "sim/engine/run.h"
#include "sim/exec/group.h"
#include "tests/support/random_run.h"
#include "tests/support/suite.h"
#include "traces/read/store.h"
#include "traces/record/recorder.h"

enum { SEEDS = 16, LANES_UNKNOWN = UINT8_MAX };

/* Issues in the order of execution, with `wave` for the workgroup and `index` for the wave in it. */
typedef struct Witness {
    const Job *job;
    ARRAY(TraceIssue) issues;
    uint8_t lanes[MOST_RANDOM_UNITS * UNIT_WAVES];
} Witness;

static void note_job(void *context, const Job *job) {
    ((Witness *)context)->job = job;
}

static uint8_t *lanes_of(Witness *witness, const Wave *wave, unsigned unit) {
    return &witness->lanes[unit % MOST_RANDOM_UNITS * UNIT_WAVES + wave->slot];
}

static void note_wave(void *context, Wave *wave, unsigned unit, G_GNUC_UNUSED unsigned simd,
                      G_GNUC_UNUSED uint64_t cycle) {
    *lanes_of(context, wave, unit) = __builtin_popcountll(wave_exec(wave));
}

static void note_issue(void *context, const Issue *issue) {
    Witness *witness = context;
    const Op *ops = witness->job->code->ops;
    const Workgroup *group = issue->wave->group;
    uint8_t *lanes = lanes_of(witness, issue->wave, issue->unit);
    uint64_t cycle = issue->cycle;
    for (unsigned i = 0; i < issue->length; cycle += issue->step[i++].cycles) {
        TraceIssue told = {issue->wave->index,
                           witness->issues.count,
                           cycle,
                           issue->passage ? issue->passage->returns : 0,
                           dispatch_linear_id(group->dispatch, group->id),
                           issue->op + i - ops,
                           i == 0 && issue->awaited ? issue->awaited - ops : TRACE_NONE,
                           .lanes = i == 0 ? *lanes : LANES_UNKNOWN};
        for (unsigned part = 0; i == 0 && part < STALL_PARTS; part++) {
            told.stall_cycles[part] = issue->stalls[part].cycles;
            told.stall_causes[part] = issue->stalls[part].cause;
        }
        *ARRAY_PUSH(&witness->issues) = told;
    }
    *lanes = __builtin_popcountll(wave_exec(issue->wave));
}

typedef struct Comparison {
    const Trace *trace;
    const Witness *witness;
} Comparison;

static void compare_issues(const TraceIssue *issues, size_t count, void *context) {
    const Comparison *comparison = context;
    for (const TraceIssue *issue = issues; issue < issues + count; issue++) {
        const TraceIssue *told = &comparison->witness->issues.items[issue->position];
        const TraceWave *wave = &comparison->trace->waves.items[issue->wave];
        bool same = wave->group == told->wave && wave->index == told->index && issue->op == told->op &&
                    issue->cycle == told->cycle && issue->returns == told->returns && issue->awaited == told->awaited &&
                    (told->lanes == LANES_UNKNOWN || issue->lanes == told->lanes);
        for (unsigned part = 0; part < STALL_PARTS; part++)
            same &= issue->stall_cycles[part] == told->stall_cycles[part] &&
                    (!told->stall_cycles[part] || issue->stall_causes[part] == told->stall_causes[part]);
        if (!same)
            ck_abort_msg("the issue of operation %u at cycle %" G_GUINT64_FORMAT " differs", told->op, told->cycle);
    }
}

/* The recording has a run of its own, since an observer of issues makes the engine take another way. */
static Trace *record_and_compare(Launch *launch, RunOptions options) {
    Diag diag;
    Witness witness = {0};
    g_auto(Report) observed = {0}, recorded = {0};
    options.observer = &(Observer){&witness, note_job, note_wave, note_issue};
    ck_assert_msg(run_launch(launch, &options, &observed, &diag), "%s", diag.text);
    g_autoptr(Recorder) recorder = recorder_create(launch, &(RecordOptions){scratch_path("run.trace")}, &diag);
    options.observer = recorder_observer(recorder);
    ck_assert_msg(run_launch(launch, &options, &recorded, &diag) && recorder_commit(recorder, NULL, 0, &diag), "%s",
                  diag.text);
    Trace *trace = trace_open(scratch_path("run.trace"), &diag);
    ck_assert_msg(trace, "%s", diag.text);
    ck_assert_uint_eq(trace->issue_count, witness.issues.count);
    ck_assert_uint_eq(recorded.cycles, observed.cycles);
    trace_scan(trace, compare_issues, &(Comparison){trace, &witness});
    ARRAY_FREE(&witness.issues);
    return trace;
}

START_TEST(any_kernel_on_any_machine) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Launch) launch = random_launch(random, 12);
    const RunOptions options = {random_machine(random), .max_cycles = _i % 4 ? 0 : 5001};
    g_autoptr(Trace) trace = record_and_compare(launch, options);
    if (!options.max_cycles)
        ck_assert_uint_gt(trace->store->stretches.count, 1);
}

static const struct {
    const char *name, *text;
} programs[] = {
    {"fails.s",
     "; mcpu: gfx906\nv_mov_b32 v1, 0\nv_rcp_f32 v1, v1\nv_screen_partition_4se_b32 v1, v1\nv_mov_b32 v1, 0\n"},
    {"runs_off.s", "; mcpu: gfx906\nglobal_load_dword v1, v[2:3], off\ns_nop 7\n"},
    {"exports.s", "; mcpu: gfx700\n.rept 9\nexp mrt0 v0, v0, v0, v0\nbuffer_store_dword v0, off, s[0:3], 0\n.endr\n"
                  "s_waitcnt expcnt(0)\ns_endpgm\n"},
    {"countdown.mir"},
};

START_TEST(unusual_endings_and_instructions) {
    const char *path = programs[_i].text ? scratch_file(programs[_i].name, programs[_i].text)
                                         : source_path("tests/traces/files/countdown.mir");
    Diag diag;
    g_autoptr(Launch) launch = launch_load(path, &(ReadOptions){0}, NULL, &diag);
    ck_assert_msg(launch, "%s", diag.text);
    g_autoptr(Trace) trace = record_and_compare(launch, (RunOptions){0});
    const TraceIssue last = trace_issue_at(trace, trace->issue_count - 1);
    ck_assert(trace->waves.items->ended);
    ck_assert_uint_eq(last.cycle + trace_op(trace, &last)->cycles, trace->waves.items->end);
}

static Trace *open_stored(int version, const char *name) {
    g_autofree char *path = g_strdup_printf("tests/traces/files/version_%d.%s.trace", version, name);
    Diag diag;
    Trace *trace = trace_open(source_path(path), &diag);
    ck_assert_msg(trace, "%s", diag.text);
    return trace;
}

/* Version 1 spells out what version 2 leaves to code that the engine shares, and so may change. */
START_TEST(stored_versions_tell_the_same_issues) {
    const char *name = _i ? "hasty" : "countdown";
    g_autoptr(Trace) spelt = open_stored(1, name);
    g_autoptr(Trace) derived = open_stored(2, name);
    ck_assert_uint_eq(derived->issue_count, spelt->issue_count);
    Witness witness = {0};
    for (uint64_t position = 0; position < spelt->issue_count; position++) {
        TraceIssue *told = ARRAY_PUSH(&witness.issues);
        *told = trace_issue_at(spelt, position);
        const TraceWave *wave = &spelt->waves.items[told->wave];
        told->wave = wave->group;
        told->index = wave->index;
    }
    trace_scan(derived, compare_issues, &(Comparison){derived, &witness});
    ARRAY_FREE(&witness.issues);
}

TEST_SUITE(schedule) {
    tcase_add_loop_test(tests, stored_versions_tell_the_same_issues, 0, 2);
    tcase_add_loop_test(tests, any_kernel_on_any_machine, 0, SEEDS);
    tcase_add_loop_test(tests, unusual_endings_and_instructions, 0, G_N_ELEMENTS(programs));
}
