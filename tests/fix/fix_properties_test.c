/* What must hold of `fix` on random programs. */
#include <stdio.h>
#include <string.h>

#include "sim/check/check.h"
#include "sim/fix/fix.h"
#include "tests/support/programs.h"
#include "tests/support/random_assembly.h"
#include "tests/support/suite.h"

enum { PADDINGS_TRIED = 5 }; /* in each function; it takes a run of the assembler each */

static const char *const targets[] = {"gfx600",        "gfx700", "gfx803",        "gfx900:xnack+",
                                      "gfx908:xnack-", "gfx90a", "gfx942:xnack-", "gfx950:xnack+"};

/* No nop or wait repairs these. */
static const char *const beyond_padding[] = {"smem-self-overwrite", "smem-vccz", "partial-vcc", NULL};

static void fix_text(const char *text, const char *mcpu, bool strict, bool trim, Fix *fix) {
    Diag diag;
    const FixOptions options = {&(ReadOptions){mcpu}, &(Filter){ALL_KINDS}, .strict = strict, .trim = trim};
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    ck_assert_msg(fix_file("test.s", bytes, &options, fix, &diag), "%s: %s", mcpu, diag.text);
}

static void check_text(const char *text, const char *mcpu, Report *report) {
    g_autoptr(Program) program = program_from_text(text, mcpu);
    check_program(program, &(CheckOptions){0}, report);
    report_settle(report);
    ck_assert_uint_eq(report->skipped.count, 0);
}

static void assert_clean(const char *text, const char *mcpu, bool strict) {
    g_auto(Report) report = {0};
    check_text(text, mcpu, &report);
    for (size_t i = 0; i < report.findings.count; i++) {
        const Finding *finding = &report.findings.items[i];
        ck_assert_msg(g_strv_contains(beyond_padding, finding->rule) ||
                          (!strict && finding->severity != SEVERITY_ERROR),
                      "%s: line %u still breaks %s", mcpu, finding->consumer.line, finding->rule);
    }
}

#define PADDING "^s_(nop|waitcnt) .*\n"

static char *without(const char *pattern, const char *text) {
    g_autoptr(GRegex) lines = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(lines, text, -1, 0, "", 0, NULL);
}

START_TEST(it_makes_programs_clean_by_padding_alone_and_then_has_nothing_to_do) {
    const char *mcpu = targets[_i / 2];
    const bool strict = _i % 2, trim = _i / 2 % 2 == strict;
    g_autofree char *text = random_assembly(mcpu, _i);
    g_auto(Fix) first, second;
    fix_text(text, mcpu, strict, trim, &first);
    const char *fixed = first.revision.text->str;
    ck_assert_uint_gt(first.totals.repaired, RANDOM_FUNCTIONS);
    assert_clean(fixed, mcpu, strict);
    g_autofree char *before = without(PADDING, text), *after = without(PADDING, fixed);
    ck_assert(strcmp(before, after) == 0);
    fix_text(fixed, mcpu, strict, trim, &second);
    ck_assert_uint_eq(second.revision.splices.count, 0);
}
END_TEST

/* The line with one wait state less, or with its first count one higher. NULL if it is no padding. */
static char *weakened(const char *line, bool counts_too) {
    unsigned number;
    char counter[8];
    int end;
    if (sscanf(line, "s_nop %u", &number) == 1)
        return number ? g_strdup_printf("s_nop %u", number - 1) : g_strdup("");
    if (counts_too && sscanf(line, "s_waitcnt %7[a-z](%u)%n", counter, &number, &end) == 2)
        return g_strdup_printf("s_waitcnt %s(%u)%s", counter, number + 1, line + end);
    return NULL;
}

/* Weakens the padding of this rank in each function that has so much, and says which lines those are. */
static char *weaken_each_function(const char *text, unsigned rank, bool counts_too, unsigned lines[RANDOM_FUNCTIONS]) {
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    unsigned function = 0, seen = 0;
    for (char **line = parts; *line; line++) {
        seen = sscanf(*line, "program_%u:", &function) == 1 ? 0 : seen;
        g_autofree char *weaker = weakened(*line, counts_too);
        if (!weaker || seen++ != rank)
            continue;
        g_free(*line);
        *line = g_steal_pointer(&weaker);
        lines[function] = line - parts + 1;
    }
    return g_strjoinv("\n", parts);
}

/* A new finding must not be cancelled by one beyond padding that goes, as when a scalar load stands for another. */
static unsigned weight_of(const Finding *finding) {
    return g_strv_contains(beyond_padding, finding->rule) ? 1 : 1 << 16;
}

START_TEST(any_less_padding_brings_a_finding_back) {
    const char *mcpu = targets[_i];
    /* On these, a repair allows for FLAT loads from LDS, which `check` does not. */
    const bool counts_too = !g_str_has_prefix(mcpu, "gfx7") && !g_str_has_prefix(mcpu, "gfx8");
    g_autofree char *text = random_assembly(mcpu, 100 + _i);
    /* A repair covers even the paths that `check` rules out by their comparisons. */
    g_autofree char *bare = without(PADDING "|^s_cmp_.*\n", text);
    g_auto(Fix) fix;
    fix_text(bare, mcpu, true, false, &fix);
    unsigned tried = 0;
    for (unsigned rank = 0; rank < PADDINGS_TRIED; rank++) {
        unsigned lines[RANDOM_FUNCTIONS] = {0}, found[RANDOM_FUNCTIONS] = {0};
        g_autofree char *weaker = weaken_each_function(fix.revision.text->str, rank, counts_too, lines);
        g_auto(Report) report = {0};
        check_text(weaker, mcpu, &report);
        for (size_t i = 0; i < report.findings.count; i++)
            found[strtoul(report.findings.items[i].function + strlen("program_"), NULL, 10)] +=
                weight_of(&report.findings.items[i]);
        for (size_t i = 0; i < fix.remaining.findings.count; i++)
            found[strtoul(fix.remaining.findings.items[i].function + strlen("program_"), NULL, 10)] -=
                weight_of(&fix.remaining.findings.items[i]);
        for (unsigned function = 0; function < RANDOM_FUNCTIONS; function++) {
            ck_assert_msg(!lines[function] == !found[function], "%s: line %u is not needed", mcpu, lines[function]);
            tried += lines[function] != 0;
        }
    }
    ck_assert_uint_gt(tried, RANDOM_FUNCTIONS / 4);
}
END_TEST

TEST_SUITE(fix_properties) {
    tcase_add_loop_test(tests, it_makes_programs_clean_by_padding_alone_and_then_has_nothing_to_do, 0,
                        2 * G_N_ELEMENTS(targets));
    tcase_add_loop_test(tests, any_less_padding_brings_a_finding_back, 0, G_N_ELEMENTS(targets));
}
