#include "sim/report/filter.h"
#include "tests/support/suite.h"

static Finding finding_at(const char *rule, uint32_t line) {
    return (Finding){
        .rule = rule,
        .file = "kernel.s",
        .function = "main",
        .mcpu = "gfx906",
        .producer = {.address = 4 * line, .line = line, .text = g_strdup("v_readlane_b32 s0, v0, 0")},
        .consumer = {.address = 4 * line + 4, .line = line + 1, .text = g_strdup("s_cbranch_vccz 3")},
        .has_distance = true,
        .required = 5,
    };
}

static void add(Report *report, Finding finding) {
    report_add(report, &finding);
}

START_TEST(joining_keeps_the_first_occurrence_and_the_worst_case) {
    Finding early = finding_at("a", 1), worst = finding_at("a", 1);
    early.severity = SEVERITY_WARNING;
    early.elapsed = 4;
    early.first = (Occurrence){.count = 2, .cycle = 10, .wave = 3};
    worst.elapsed = 1;
    worst.first = (Occurrence){.count = 5, .cycle = 99};
    g_auto(Report) report = {0};
    add(&report, _i ? early : worst);
    add(&report, _i ? worst : early);
    report_settle(&report);
    ck_assert_uint_eq(report.findings.count, 1);
    const Finding *joined = report.findings.items;
    ck_assert_int_eq(joined->severity, SEVERITY_ERROR);
    ck_assert_int_eq(joined->elapsed, 1);
    ck_assert_uint_eq(joined->first.cycle, 10);
    ck_assert_uint_eq(joined->first.wave, 3);
    ck_assert_uint_eq(joined->first.count, 7);
}
END_TEST

static Finding random_finding(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *rule = g_rand_boolean(random) ? "a" : "b";
    Finding finding = finding_at(rule, g_rand_int_range(random, 1, 6));
    finding.severity = g_rand_int_range(random, 0, 2);
    finding.elapsed = g_rand_int_range(random, 0, 3);
    finding.message = g_strdup_printf("%d", g_rand_int_range(random, 0, 3));
    finding.first.count = g_rand_int_range(random, 1, 4);
    finding.first.cycle = g_rand_int_range(random, 0, 4);
    finding.first.wave = g_rand_int_range(random, 0, 4);
    return finding;
}

static char *describe(const Report *report) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        g_string_append_printf(text, "%s %u %d %d %s %d %d %u\n", finding->rule, finding->consumer.line,
                               finding->severity, finding->elapsed, finding->message, (int)finding->first.count,
                               (int)finding->first.cycle, finding->first.wave);
    }
    return g_string_free(text, FALSE);
}

START_TEST(settling_does_not_depend_on_the_order_of_finding) {
    enum { COUNT = 60 };
    g_auto(Report) whole = {0};
    Report parts[3] = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        add(&whole, random_finding(_i * COUNT + i));
        add(&parts[i % G_N_ELEMENTS(parts)], random_finding(_i * COUNT + COUNT - 1 - i));
    }
    g_auto(Report) joined = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        report_absorb(&joined, &parts[i]);
    report_settle(&whole);
    report_settle(&joined);
    g_autofree char *wanted = describe(&whole), *got = describe(&joined);
    ck_assert_str_eq(got, wanted);
    ck_assert_uint_le(whole.findings.count, 10);
}
END_TEST

static const struct {
    const char *line;
    bool silences;
} comments[] = {
    {"s_nop 0 ; gcnsim: ignore store-data", true},
    {"s_nop 0 // GCNSIM:ignore  other,store-data because we measured it", true},
    {"s_nop 0 /* gcnsim: ignore store-data*/", true},
    {"s_nop 0 ; gcnsim: ignore wait-state", true},
    {"s_nop 0 ; gcnsim: ignore store-data-valu", false},
    {"s_nop 0 ; gcnsim: ignore store", false},
    {"s_nop 0 ; gcnsim: ignore", false},
    {"s_nop 0 ; gcnsim:", false},
    {"s_nop 0 ; gcnsim: do not ignore store-data", false},
    {"s_nop 0 ; gcnsim: ignore other ; but store-data is real", false},
    {"s_nop 0 ; gcnsim: ignore other since store-data is real", false},
    {"s_nop 0 ; ignore store-data", false},
};

START_TEST(a_comment_silences_only_the_rules_that_it_names) {
    g_auto(Report) report = {0};
    for (int repeat = 0; repeat < 2; repeat++) {
        Finding finding = finding_at("store-data", 1);
        (repeat ? &finding.producer : &finding.consumer)->written = g_strdup(comments[_i].line);
        report_add(&report, &finding);
    }
    report_settle(&report);
    ck_assert_uint_eq(report.silenced, comments[_i].silences);
    ck_assert_uint_eq(report.findings.count, !comments[_i].silences);
}
END_TEST

START_TEST(a_baseline_silences_moved_findings_and_no_more_of_them) {
    g_auto(Report) earlier = {0};
    add(&earlier, finding_at("a", 1));
    g_auto(Report) report = {0};
    Finding moved = finding_at("a", 20);
    moved.file = "elsewhere/kernel.s";
    moved.consumer.text[sizeof "s_cbranch_vccz"] = '7';
    add(&report, moved);
    add(&report, finding_at("a", 30));
    add(&report, finding_at("b", 1));
    const Filter filter = {ALL_KINDS, .baseline = baseline_new(&earlier)};
    report_filter(&report, &filter);
    baseline_free(filter.baseline);
    ck_assert_uint_eq(report.silenced, 1);
    ck_assert_uint_eq(report.silenced_findings.items[0].producer.line, 20);
    ck_assert_uint_eq(report.findings.count, 2);
}
END_TEST

START_TEST(hiding_a_hang_does_not_make_the_run_clean) {
    Finding hang = finding_at("hang", 1);
    hang.kind = KIND_HANG;
    hang.message = g_strdup("it spins");
    g_auto(Report) report = {0};
    add(&report, hang);
    report_filter(&report, &(Filter){1 << KIND_WAITCNT});
    ck_assert_uint_eq(report.findings.count, 0);
    ck_assert(report_is_partial(&report));
}
END_TEST

TEST_SUITE(report) {
    tcase_add_loop_test(tests, joining_keeps_the_first_occurrence_and_the_worst_case, 0, 2);
    tcase_add_loop_test(tests, settling_does_not_depend_on_the_order_of_finding, 0, 20);
    tcase_add_loop_test(tests, a_comment_silences_only_the_rules_that_it_names, 0, G_N_ELEMENTS(comments));
    tcase_add_test(tests, a_baseline_silences_moved_findings_and_no_more_of_them);
    tcase_add_test(tests, hiding_a_hang_does_not_make_the_run_clean);
}
