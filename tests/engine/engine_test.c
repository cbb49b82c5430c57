/* What must hold of any run, on random kernels and random machines. */
#include "sim/engine/observer.h"
#include "sim/engine/run.h"
#include "tests/support/suite.h"

enum { SEEDS = 12, BODY_LINES = 60, MACHINES = 4, MOST_UNITS = 4 };

/* '#' becomes a small register number. s[0:1] is the buffer, v0 the lane's offset in it, and s20 the loop count. */
static const char *const lines[] = {
    "v_add_f32 v1#, v1#, v1#",
    "v_rcp_f32 v1#, v1#",
    "v_add_co_u32 v1#, vcc, v1#, v1#",
    "v_cmp_lt_u32 vcc, v1#, v1#",
    "v_readfirstlane_b32 s1#, v1#",
    "v_readlane_b32 s1#, v1#, s1#",
    "v_mov_b32_dpp v1#, v1# row_shr:1",
    "v_mfma_f32_4x4x1f32 v[12:15], v1#, v1#, v[12:15]",
    "s_add_u32 s1#, s1#, s1#",
    "s_and_b64 s[12:13], vcc, exec",
    "s_cmp_eq_u32 s20, #\ns_cbranch_scc1 1\ns_nop #",
    "s_load_dword s1#, s[0:1], 0x#00",
    "global_load_dword v1#, v0, s[0:1] offset:#00",
    "global_store_dwordx4 v0, v[12:15], s[2:3]",
    "ds_read_b32 v1#, v0",
    "ds_read_b32 v1#, v1",
    "s_waitcnt vmcnt(#)",
    "s_waitcnt lgkmcnt(#)",
    "s_waitcnt 0",
    "s_nop #",
    "s_sleep #",
    "s_barrier",
    "s_wakeup", /* with either of these two, every turn is arbitrated */
    "s_setprio #",
};

static void write_random_kernel(GRand *random) {
    g_autoptr(GString) text =
        g_string_new("v_lshlrev_b32 v0, 4, v0\nv_lshlrev_b32 v1, 3, v0\ns_mov_b32 s20, 2\nloop:\n");
    const int kinds = G_N_ELEMENTS(lines) - (g_rand_int_range(random, 0, 3) ? 2 : 0);
    for (int i = 0; i < BODY_LINES; i++) {
        for (const char *c = lines[g_rand_int_range(random, 0, kinds)]; *c; c++)
            g_string_append_c(text, *c == '#' ? '0' + g_rand_int_range(random, 0, 6) : *c);
        g_string_append_c(text, '\n');
    }
    g_string_append(text, "s_sub_u32 s20, s20, 1\ns_cbranch_scc0 loop\ns_endpgm\n");
    scratch_file("random.s", text->str);
}

/* Every figure that is a time or a rate, drawn from all that a machine file allows up to 2,000. */
static const char *random_machine(GRand *random) {
    static const struct {
        const char *name;
        int least, most;
    } figures[] = {
#define FIGURE(figure, least, most) {#figure, least, MIN(most, 2000)},
#include "sim/timing/figures.def"
#undef FIGURE
    };
    g_autoptr(GString) text = g_string_new("{\"base\": \"mi210\", \"assumed\": {");
    g_string_append_printf(text, "\"compute_units\": %d", g_rand_int_range(random, 1, MOST_UNITS + 1));
    g_string_append_printf(text, ", \"window_cycles\": %d", TURN << g_rand_int_range(random, 0, 10));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (g_regex_match_simple("^(?!window).*_(cycles|latency|kib|per_\\w+)$", figures[i].name, 0, 0))
            g_string_append_printf(text, ", \"%s\": %d", figures[i].name,
                                   g_rand_int_range(random, figures[i].least, figures[i].most + 1));
    return scratch_file("machine.json", g_string_append(text, "}}")->str);
}

static Launch *random_launch(GRand *random) {
    write_random_kernel(random);
    const char *path = scratch_file("random.json", "{\"program\": \"random.s\", \"mcpu\": \"gfx90a\","
                                                   "\"workgroups\": 11, \"workgroup\": 320,"
                                                   "\"buffers\": {\"in\": {\"type\": \"u32\", \"count\": 4096},"
                                                   "              \"out\": {\"type\": \"u32\", \"count\": 4096}},"
                                                   "\"registers\": {\"s[0:1]\": {\"buffer\": \"in\"},"
                                                   "\"s[2:3]\": {\"buffer\": \"out\"}, \"v0\": \"workitem_id_x\"}}");
    Diag diag;
    Launch *launch = launch_load(path, &(ReadOptions){0}, NULL, &diag);
    ck_assert_msg(launch, "%s", diag.text);
    return launch;
}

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
        const uint64_t turn = (*accounted * MOST_UNITS + issue->unit) * PIPE_COUNT + step->pipe;
        if (step->pipe != PIPE_NONE && step->cycles == TURN &&
            !g_hash_table_add(accounts->turns, GSIZE_TO_POINTER(turn)))
            ck_abort_msg("a pipe takes two instructions at cycle %" G_GUINT64_FORMAT, *accounted);
    }
    accounts->ended += issue->wave->state == WAVE_ENDED;
    accounts->last_end = MAX(accounts->last_end, *accounted);
}

START_TEST(issue_and_stall_cycles_add_up_to_each_lifetime) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Launch) launch = random_launch(random);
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
    g_autoptr(Launch) launch = random_launch(random);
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
