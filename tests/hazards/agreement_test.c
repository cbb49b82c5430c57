/* Random programs with branches, loops, calls and indexing, on which `check` and `run` must agree. */
#include <string.h>

#include "sim/check/check.h"
#include "tests/support/programs.h"
#include "tests/support/random_assembly.h"
#include "tests/support/suite.h"

/* Of a rule by address, `check` names only the latest producer. */
static char *key_of(const Finding *finding) {
    const bool by_address = g_str_has_prefix(finding->rule, "lds-") || strcmp(finding->rule, "smem-store-war") == 0;
    return g_strdup_printf("%s %u %u", finding->rule, by_address ? 0 : finding->producer.line, finding->consumer.line);
}

static char *summary_of(const Report *report) {
    GString *text = g_string_new(NULL);
    for (const Finding *finding = report->findings.items; finding != report->findings.items + report->findings.count;
         finding++)
        g_string_append_printf(text, "%u %u %s %d %s x%u\n", finding->producer.line, finding->consumer.line,
                               finding->rule, finding->severity, finding->message, (unsigned)finding->first.count);
    return g_string_free(text, FALSE);
}

static void check_covers(GHashTable *checked, const Finding *ran) {
    g_autofree char *key = key_of(ran);
    const Finding *finding = g_hash_table_lookup(checked, key);
    ck_assert_msg(finding, "%s: only run finds %s: %s", ran->mcpu, key, ran->message);
    ck_assert_msg(finding->severity <= ran->severity || finding->doubt == DOUBT_ADDRESSES, "%s: check doubts %s",
                  ran->mcpu, key);
    if (ran->kind == KIND_WAIT_STATE && finding->doubt == ran->doubt)
        ck_assert_int_ge(finding->required - finding->elapsed, ran->required - ran->elapsed);
}

static const char *const targets[] = {"gfx600",        "gfx700", "gfx803",        "gfx900:xnack+",
                                      "gfx908:xnack-", "gfx90a", "gfx942:xnack-", "gfx950:xnack+"};

START_TEST(check_reports_all_that_run_does_and_ruling_out_loses_nothing) {
    g_autofree char *text = random_assembly(targets[_i], _i);
    g_autoptr(Program) program = program_from_text(text, targets[_i]);
    g_auto(Report) report = {0};
    check_program(program, &(CheckOptions){.threads = 2}, &report);
    ck_assert_uint_eq(report.skipped.count, 0);
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < report.findings.count; i++)
        g_hash_table_insert(checked, key_of(&report.findings.items[i]), &report.findings.items[i]);

    size_t compared = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        g_auto(Report) filtered = {0}, exhaustive = {0};
        run_function(program, &program->functions.items[i], false, &filtered);
        run_function(program, &program->functions.items[i], true, &exhaustive);
        report_settle(&filtered);
        report_settle(&exhaustive);
        g_autofree char *some = summary_of(&filtered), *all = summary_of(&exhaustive);
        ck_assert_msg(strcmp(some, all) == 0, "%s on %s: filtered\n%.1500s\nexhaustive\n%.1500s",
                      program->functions.items[i].name, targets[_i], some, all);
        for (size_t j = 0; j < filtered.findings.count; j++)
            if (filtered.findings.items[j].kind <= KIND_WAITCNT && ++compared)
                check_covers(checked, &filtered.findings.items[j]);
    }
    ck_assert_uint_gt(compared, RANDOM_FUNCTIONS);
}

TEST_SUITE(agreement) {
    tcase_add_loop_test(tests, check_reports_all_that_run_does_and_ruling_out_loses_nothing, 0, G_N_ELEMENTS(targets));
}
