/* Replay must give what the run had. An observer samples the run itself while it is recorded. */
#include <string.h>

#include "base/order.h"
#include "sim/engine/run.h"
#include "sim/exec/group.h"
#include "sim/memory/storage.h"
#include "tests/support/suite.h"
#include "traces/record/recorder.h"
#include "traces/replay/player.h"

enum { SAMPLES_WANTED = 48, OPEN_BYTES_COMPARED = 1 << 16 };

typedef struct Workload {
    const char *file;         /* in tests/traces/files, or else the name of one in tests/workloads */
    const char *mcpu, *level; /* for the latter */
    const char *workgroups;   /* to record, or NULL */
    uint64_t first_recorded, last_recorded;
    bool stale;
} Workload;

static const Workload workloads[] = {
    {"tickets.json"},
    {"tickets.json", .workgroups = "3-4", .first_recorded = 3, .last_recorded = 4},
    {"scatter.s"},
    {"countdown.mir"},
    {"countdown.mir", .stale = true},
    {"hasty.json", .stale = true},
    {"hasty.json", .workgroups = "2", .first_recorded = 2, .last_recorded = 2, .stale = true},
    {"sgemm", "gfx906", "O2"},
    {"histogram", "gfx942", "O2", "1", 1, 1},
    {"private_array", "gfx700", "O2"},
    {"call_newton", "gfx90a", "O0"},
    {"mfma_f32", "gfx950", "O2"},
};

/* The first instruction of a streak, and the state that the streak left. */
typedef struct Sample {
    uint64_t position, cycle, address;
    uint64_t group;
    unsigned job, index, length;
    uint32_t stall_cycles[STALL_PARTS];
    uint64_t returns;
    char *own_state, *shared_state;
} Sample;

typedef struct Sampler {
    const Workload *workload;
    const Launch *launch;
    GRand *random;
    unsigned jobs;
    uint64_t position, candidates;
    ARRAY(Sample) samples;
} Sampler;

static char *checksum_text(GChecksum *sum) {
    char *text = g_strdup(g_checksum_get_string(sum));
    g_checksum_free(sum);
    return text;
}

static char *own_state(const Wave *wave) {
    GChecksum *sum = g_checksum_new(G_CHECKSUM_MD5);
    const WaveStorage *storage = wave->memory.storage;
    g_checksum_update(sum, (const guchar *)wave->scalar, sizeof wave->scalar);
    g_checksum_update(sum, (const guchar *)wave->vector, wave->vector_count * sizeof(Lanes));
    g_checksum_update(sum, (const guchar *)storage->scratch, storage->scratch_rows * sizeof(Lanes));
    g_checksum_update(sum, wave->group->memory.lds, wave->group->memory.lds_size);
    return checksum_text(sum);
}

static char *shared_state(const Launch *launch) {
    GChecksum *sum = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < launch->regions.count; i++)
        g_checksum_update(sum, launch->regions.items[i]->bytes, launch->regions.items[i]->size);
    static uint8_t low[OPEN_BYTES_COMPARED];
    if (space_read(launch->space, 0, low, sizeof low))
        g_checksum_update(sum, low, sizeof low);
    return checksum_text(sum);
}

static void sample_clear(Sample *sample) {
    g_free(sample->own_state);
    g_free(sample->shared_state);
}

static void count_job(void *context, G_GNUC_UNUSED const Job *job) {
    ((Sampler *)context)->jobs++;
}

/* Reservoir sampling: each issue is as likely to be kept as any other. */
static void sample_issue(void *context, const Issue *issue) {
    Sampler *sampler = context;
    const Workload *workload = sampler->workload;
    const Wave *wave = issue->wave;
    const uint64_t group = dispatch_linear_id(wave->group->dispatch, wave->group->id);
    if (workload->workgroups && (group < workload->first_recorded || group > workload->last_recorded))
        return;
    const uint64_t first = sampler->position;
    sampler->position += issue->length;
    if (wave->state == WAVE_ENDED)
        return;
    size_t place = sampler->candidates++;
    if (place < SAMPLES_WANTED)
        *ARRAY_PUSH(&sampler->samples) = (Sample){0};
    else if ((place = g_rand_int_range(sampler->random, 0, (int)sampler->candidates)) >= SAMPLES_WANTED)
        return;
    Sample *sample = &sampler->samples.items[place];
    sample_clear(sample);
    *sample = (Sample){first,
                       issue->cycle,
                       issue->op->inst->address,
                       group,
                       sampler->jobs - 1,
                       wave->index,
                       .length = issue->length,
                       .returns = issue->passage ? issue->passage->returns : 0,
                       .own_state = own_state(wave),
                       .shared_state = shared_state(sampler->launch)};
    for (unsigned part = 0; part < STALL_PARTS; part++)
        sample->stall_cycles[part] = issue->stalls[part].cycles;
}

static const char *launch_path(const Workload *workload) {
    g_autofree char *own = g_strdup_printf("tests/traces/files/%s", workload->file);
    if (!workload->mcpu)
        return source_path(own);
    const char *command[] = {source_path("tests/workloads/make.py"),
                             scratch_path("built"),
                             "--only",
                             workload->file,
                             "--mcpu",
                             workload->mcpu,
                             "--opt",
                             workload->level,
                             NULL};
    int status;
    g_setenv("PYTHONDONTWRITEBYTECODE", "1", TRUE);
    ck_assert(
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL));
    ck_assert_int_eq(status, 0);
    g_autofree char *built = g_strdup_printf("built/%s/%s.%s.json", workload->file, workload->file, workload->mcpu);
    return scratch_path(built);
}

/* The target's own machine with a slower VALU, in a file. */
static const char *write_machine(const Target *target, unsigned valu_cycles) {
    Machine usual;
    Diag diag;
    ck_assert(machine_load(NULL, target, &usual, &diag));
    const BuiltInMachine *machine = built_in_machines;
    while (!strstr(machine->text, usual.name))
        machine++;
    g_autoptr(GString) text = g_string_new(machine->text);
    g_autofree char *figure = g_strdup_printf("\"valu_cycles\": %u", valu_cycles);
    ck_assert_int_eq(g_string_replace(text, "\"valu_cycles\": 4", figure, 1), 1);
    return scratch_file("machine.json", text->str);
}

static Trace *record(Sampler *sampler) {
    const Workload *workload = sampler->workload;
    Diag diag;
    g_autoptr(Launch) launch = launch_load(launch_path(workload), &(ReadOptions){0}, NULL, &diag);
    ck_assert_msg(launch, "%s", diag.text);
    const RecordOptions options = {scratch_path("run.trace"), workload->workgroups, .stale = workload->stale};
    g_autoptr(Recorder) recorder = recorder_create(launch, &options, &diag);
    ck_assert_msg(recorder, "%s", diag.text);
    sampler->launch = launch;
    const Observer observer = {sampler, count_job, .issue = sample_issue, .next = recorder_observer(recorder)};
    const RunOptions run = {write_machine(&launch->program->target, 8), .stale = workload->stale,
                            .observer = &observer};
    g_auto(Report) report = {0};
    ck_assert_msg(run_launch(launch, &run, &report, &diag), "%s", diag.text);
    ck_assert_msg(report.skipped.count == 0, "%s", report.skipped.count ? report.skipped.items->reason : "");
    ck_assert_msg(recorder_finish(recorder, &report, &(Filter){ALL_KINDS}, &diag), "%s", diag.text);

    write_machine(&launch->program->target, 16); /* which the trace must not care about */
    Trace *trace = trace_open(options.path, &diag);
    ck_assert_msg(trace, "%s", diag.text);
    ck_assert_uint_eq(trace->issue_count, sampler->position);
    return trace;
}

static void compare(Replay *replay, const Sample *sample) {
    const Trace *trace = replay->trace;
    const TraceIssue issue = trace_issue_at(trace, sample->position);
    const TraceWave *wave = &trace->waves.items[issue.wave];
    ck_assert(wave->job == sample->job && wave->group == sample->group && wave->index == sample->index);
    ck_assert(issue.cycle == sample->cycle && issue.returns == sample->returns);
    ck_assert_uint_eq(trace_op(trace, &issue)->inst->address, sample->address);
    ck_assert_mem_eq(issue.stall_cycles, sample->stall_cycles, sizeof issue.stall_cycles);
    ck_assert_uint_eq(trace_count_before_position(trace, issue.wave, issue.position), issue.index);

    replay_seek(replay, sample->position);
    const uint32_t *exec = replay_register(replay, issue.wave, REG_EXEC);
    ck_assert_int_eq(issue.lanes, __builtin_popcount(exec[0]) + __builtin_popcount(exec[1]));
    replay_seek(replay, sample->position + sample->length);
    g_autofree char *own = own_state(replay_wave(replay, issue.wave)), *shared = shared_state(replay->memory);
    ck_assert_str_eq(own, sample->own_state);
    if (!trace->partial)
        ck_assert_str_eq(shared, sample->shared_state);
}

static int earlier_first(const void *left, const void *right) {
    const Sample *a = left, *b = right;
    return ORDER(a->position, b->position);
}

START_TEST(replay_has_the_state_of_the_run) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    Sampler sampler = {&workloads[_i], .random = random};
    g_autoptr(Trace) trace = record(&sampler);
    const Sample *samples = sampler.samples.items;
    ck_assert_uint_eq(sampler.samples.count, SAMPLES_WANTED);
    ARRAY_SORT(&sampler.samples, earlier_first);

    Diag diag;
    g_autoptr(Replay) replay = replay_create(trace, &diag);
    replay->spacing = 0; /* a checkpoint wherever there can be one */
    for (size_t i = 0; i < SAMPLES_WANTED; i++)
        compare(replay, &samples[i]);
    for (size_t i = SAMPLES_WANTED; i-- > 0;)
        compare(replay, &samples[i]);
    replay_seek(replay, trace->issue_count);
    for (size_t i = 0; i < SAMPLES_WANTED; i++)
        compare(replay, &samples[g_rand_int_range(random, 0, SAMPLES_WANTED)]);
    ck_assert_uint_gt(replay->checkpoints.count, 2);
    ck_assert(!replay_diverged(replay, &(uint64_t){0}));

    for (size_t i = 0; i < SAMPLES_WANTED; i++)
        sample_clear(&sampler.samples.items[i]);
    ARRAY_FREE(&sampler.samples);
}

/* A changed input stands in for a semantic that has been corrected since. */
START_TEST(other_values_are_noticed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    Sampler sampler = {&(Workload){"scatter.s"}, .random = random};
    g_autoptr(Trace) trace = record(&sampler);
    Diag diag;
    g_autoptr(Replay) replay = replay_create(trace, &diag);
    const TraceIssue late = trace_issue_at(trace, trace->issue_count - 20);
    replay_seek(replay, late.position);
    ck_assert(!replay_diverged(replay, &(uint64_t){0}));
    replay_wave(replay, 0)->scalar[1]++;
    replay_seek(replay, trace->issue_count);
    uint64_t cycle;
    ck_assert(replay_diverged(replay, &cycle));
    ck_assert(cycle > 0 && cycle <= late.cycle);
    for (size_t i = 0; i < sampler.samples.count; i++)
        sample_clear(&sampler.samples.items[i]);
    ARRAY_FREE(&sampler.samples);
}

TEST_SUITE(replay_state) {
    tcase_add_loop_test(tests, replay_has_the_state_of_the_run, 0, G_N_ELEMENTS(workloads));
    tcase_add_test(tests, other_values_are_noticed);
}
