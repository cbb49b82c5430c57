/* What must hold of any run, on random kernels and random machines. */
#include "sim/engine/observer.h"
#include "sim/engine/run.h"
#include "tests/support/random_run.h"
#include "tests/support/suite.h"

enum { SEEDS = 12, MACHINES = 4 };

static void run(Launch *launch, RunOptions options, Report *report) {
    Diag diag;
    ck_assert_msg(run_launch(launch, &options, report, &diag), "%s", diag.text);
    ck_assert_uint_eq(report->skipped.count, 0);
    report_settle(report);
}

typedef struct Accounts {
    GHashTable *accounted; /* for each wave, the cycle up to which its life is explained */
    unsigned ended;
    uint64_t last_end;
    GHashTable *turns; /* the unit, pipe and cycle of each instruction so far */
} Accounts;

static void open_account(void *context, Wave *wave, G_GNUC_UNUSED unsigned unit, G_GNUC_UNUSED unsigned simd,
                         uint64_t cycle) {
    const Accounts *accounts = context;
    g_hash_table_insert(accounts->accounted, wave, g_memdup2(&cycle, sizeof cycle));
}

static void account_for(void *context, const Issue *issue) {
    Accounts *accounts = context;
    uint64_t *accounted = g_hash_table_lookup(accounts->accounted, issue->wave);
    for (unsigned part = 0; part < STALL_PARTS; part++) {
        if (issue->stalls[part].cycles > issue->cycle)
            ck_abort_msg("a stall of negative length at cycle %" G_GUINT64_FORMAT, issue->cycle);
        *accounted += issue->stalls[part].cycles;
    }
    if (*accounted != issue->cycle || issue->cycle % TURN != issue->simd)
        ck_abort_msg("cycle %" G_GUINT64_FORMAT " is explained as %" G_GUINT64_FORMAT, issue->cycle, *accounted);
    for (const Step *step = issue->step; step < issue->step + issue->length; *accounted += step++->cycles) {
        const uint64_t turn = (*accounted * MOST_RANDOM_UNITS + issue->unit) * PIPE_COUNT + step->pipe;
        if (step->pipe != PIPE_NONE && step->cycles == TURN &&
            !g_hash_table_add(accounts->turns, GSIZE_TO_POINTER(turn)))
            ck_abort_msg("a pipe takes two instructions at cycle %" G_GUINT64_FORMAT, *accounted);
    }
    accounts->ended += issue->wave->state == WAVE_ENDED;
    accounts->last_end = MAX(accounts->last_end, *accounted);
}

START_TEST(issue_and_stall_cycles_add_up_to_each_lifetime) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Launch) launch = random_launch(random, 3);
    g_autoptr(GHashTable) accounted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);
    Accounts accounts = {accounted, .turns = turns};
    const Observer observer = {&accounts, .start_wave = open_account, .issue = account_for};
    const char *machine = random_machine(random);
    g_auto(Report) observed = {0}, plain = {0};
    run(launch, (RunOptions){.machine = machine, .observer = &observer}, &observed);
    run(launch, (RunOptions){.machine = machine}, &plain);
    ck_assert_uint_eq(accounts.ended, 55);
    ck_assert_uint_eq(accounts.last_end, observed.cycles);
    ck_assert_uint_eq(plain.cycles, observed.cycles);
}

static char *hazards_on(Launch *launch, const char *machine, uint64_t *cycles) {
    g_auto(Report) report = {0};
    run(launch, (RunOptions){.machine = machine}, &report);
    *cycles = report.cycles;
    GString *text = g_string_new(NULL);
    for (const Finding *found = report.findings.items; found < report.findings.items + report.findings.count; found++)
        if (found->kind == KIND_WAIT_STATE || found->kind == KIND_WAITCNT)
            g_string_append_printf(text, "%s %u %u %d %d %" G_GUINT64_FORMAT "\n", found->rule, found->producer.line,
                                   found->consumer.line, found->required, found->elapsed, found->first.count);
    return g_string_free(text, FALSE);
}

START_TEST(findings_do_not_depend_on_the_machine) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Launch) launch = random_launch(random, 3);
    uint64_t usual_cycles, cycles;
    g_autofree char *usual = hazards_on(launch, NULL, &usual_cycles);
    ck_assert_str_ne(usual, "");
    for (int i = 0; i < MACHINES; i++) {
        g_autofree char *other = hazards_on(launch, random_machine(random), &cycles);
        ck_assert_msg(g_str_equal(other, usual), "machine %d gives other findings", i);
        ck_assert_uint_ne(cycles, usual_cycles);
    }
}

TEST_SUITE(engine) {
    tcase_add_loop_test(tests, issue_and_stall_cycles_add_up_to_each_lifetime, 0, SEEDS);
    tcase_add_loop_test(tests, findings_do_not_depend_on_the_machine, 0, SEEDS);
}
