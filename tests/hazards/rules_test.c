/* Every row's example on every target that has the row: as it is, repaired as its finding says, and repaired but for
 * one wait state. */
#include <string.h>

#include "sim/check/check.h"
#include "sim/hazards/describe.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

static const char *const targets[FAMILY_COUNT] = {"gfx600", "gfx700", "gfx801", "gfx906",
                                                  "gfx908", "gfx90a", "gfx942", "gfx950"};

/* The examples are written for the newest target that has the case. These make them fit the others, in order. */
static const struct {
    FamilySet families;
    const char *written, *instead;
} respellings[] = {
    {ONLY(GFX6), "flat_load_dword v1, v[2:3]", "image_sample v1, v[2:3], s[8:15], s[16:19] dmask:1"},
    {BETWEEN(GFX6, GFX8), "global_store_dword v0, v1, s[4:5]", "buffer_store_dword v1, off, s[4:7], 0"},
    {BETWEEN(GFX9, GFX90A), "global_load_lds_dword v0, s[4:5]", "global_load_dword v0, s[4:5] lds"},
    {ONLY(GFX908), "f16 v[0:3], v[8:9], v[10:11], 0", "f16 a[0:3], v[8:9], v[10:11], a[4:7]"},
    {ONLY(GFX908), "16_bf16 v[0:3], v[8:9], v[10:11], v[0:3]", "4f32 a[0:3], v8, v10, a[0:3]"},
    {ONLY(GFX908), "f16 v[0:3], v[8:9], v[10:11], v[0:3]", "f16 a[0:3], v[8:9], v[10:11], a[0:3]"},
    {ONLY(GFX90A), "f32_16x16x4_f32 v[0:3], v8, v9, v[2:5]", "f64_4x4x4f64 v[12:13], v[8:9], v[10:11], v[2:3]"},
    {ONLY(GFX90A), "16_bf16", "16bf16_1k"},
    {ONLY(GFX90A), "4_f32", "4f32"},
    {ONLY(GFX90A), "4_4b_f64", "4f64"},
    {ONLY(GFX90A), "4_f64", "4f64"},
    {ONLY(GFX90A), " sc1", ""},
    {BETWEEN(GFX908, GFX90A), "4_16b_f16", "4f16"},
    {BETWEEN(GFX908, GFX90A), "16_f16", "16f16"},
};

static bool is_tried_on(const Rule *rule, Family family) {
    return rule->example && rule->cells[family];
}

static char *example_for(const Rule *rule, Family family) {
    GString *text = g_string_new(rule->example);
    for (size_t i = 0; i < G_N_ELEMENTS(respellings); i++)
        if (respellings[i].families & ONLY(family))
            g_string_replace(text, respellings[i].written, respellings[i].instead, 0);
    return g_strchomp(g_string_free(text, FALSE));
}

static void add_example(GString *text, const char *form, size_t row, Family family, const char *padding) {
    g_autofree char *example = example_for(rule_at(row), family);
    const char *consumer = strrchr(example, '\n') ?: example;
    start_function(text, "%s_%zu", form, row);
    g_string_append_printf(text, "%.*s\n%s\n%s\ns_waitcnt 0\ns_nop 0\ns_endpgm\n", (int)(consumer - example), example,
                           padding, consumer);
}

static const Rule *rule_of(const Function *function) {
    return rule_at(g_ascii_strtoull(strchr(function->name, '_') + 1, NULL, 10));
}

/* XNACK is on, and the examples that reach VCC by number are in a kernel with 16 SGPRs. */
static Program *assemble(const GString *text, Family family) {
    g_autofree char *mcpu = g_strconcat(targets[family], family >= GFX8 ? ":xnack+" : "", NULL);
    Program *program = program_from_text(text->str, mcpu);
    for (Function *function = program->functions.items; function < program->functions.items + program->functions.count;
         function++)
        if (g_str_has_prefix(rule_of(function)->id, "vcc-alias"))
            function->kernel = g_memdup2(&(Kernel){.sgpr_count = 16, .vgpr_count = 16}, sizeof(Kernel));
    return program;
}

static const Finding *find(const Report *report, const Function *function) {
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        if (strcmp(finding->function, function->name) == 0 && strcmp(finding->rule, rule_of(function)->id) == 0)
            return finding;
    }
    return NULL;
}

/* What `check` finds of the function's rule, or NULL. Unless it depends on what only one of them knows, `run` agrees.
 */
static const Finding *judge(const Program *program, const Function *function, const Report *checked) {
    const Rule *rule = rule_of(function);
    const Finding *expected = find(checked, function);
    if (rule->flags & SETTLED_BY_RUN || rule->then.is == IS(RETURN))
        return expected;
    g_auto(Report) report = {0};
    run_function(program, function, false, &report);
    const Finding *found = find(&report, function);
    ck_assert_msg(!found == !expected, "%s: only %s finds %s", function->name, found ? "run" : "check", rule->id);
    if (found)
        ck_assert_msg(found->severity == expected->severity && g_strcmp0(found->fix, expected->fix) == 0,
                      "%s: run and check judge %s differently", function->name, rule->id);
    return expected;
}

static void check_finding(const Rule *rule, Family family, const Finding *finding) {
    const bool is_doubtful = cell_is_contested(rule->cells[family]) || rule->flags & NEEDS_ADDRESSES;
    ck_assert_msg(finding->severity == (is_doubtful ? SEVERITY_WARNING : SEVERITY_ERROR), "%s: wrong severity",
                  rule->id);
    ck_assert_int_eq(finding->kind, rule->kind);
    if (rule->kind == KIND_WAIT_STATE && finding->has_distance && !cell_depends_on_passes(rule->cells[family]))
        ck_assert_int_eq(finding->required, cell_waits(rule->cells[family], 0));
    ck_assert_msg(!finding->fix != !finding->advice, "%s needs a fix or advice", rule->id);
}

static char *one_short(const Target *target, const Finding *finding) {
    if (!strchr(finding->fix, '\n') || !g_str_has_prefix(finding->fix, "s_nop 0"))
        return nops_text(target, finding->required - finding->elapsed - 1);
    return g_strdup(strchr(finding->fix, '\n') + 1);
}

/* A later row may ask for more, as a warning, than the row of an error does. */
static bool is_contested_surplus(const Rule *rule, Family family, const Finding *finding) {
    return !cell_is_contested(rule->cells[family]) && finding->doubt == DOUBT_CONTESTED &&
           cell_is_contested(rule[1].cells[family]) && strcmp(rule[1].id, rule->id) == 0;
}

START_TEST(each_rule_holds_at_exactly_its_distance) {
    const Family family = _i;
    g_autoptr(GString) examples = g_string_new(NULL), repairs = g_string_new(NULL);
    const Rule *rule;
    FOR_EACH_RULE (rule, row)
        if (is_tried_on(rule, family))
            add_example(examples, "example", row, family, "");
    g_autoptr(Program) faulty = assemble(examples, family);
    g_auto(Report) before = {0}, after = {0};
    check_program(faulty, &(CheckOptions){0}, &before);
    const Function *function = faulty->functions.items;
    FOR_EACH_RULE (rule, row) {
        if (!is_tried_on(rule, family))
            continue;
        const Finding *finding = judge(faulty, function++, &before);
        ck_assert_msg(finding, "the example of %s, row %zu, is not reported", rule->id, row);
        check_finding(rule, family, finding);
        if (finding->fix)
            add_example(repairs, "repaired", row, family, finding->fix);
        if (finding->fix && finding->kind == KIND_WAIT_STATE) {
            g_autofree char *padding = one_short(&faulty->target, finding);
            add_example(repairs, "short", row, family, padding);
        }
    }

    g_autoptr(Program) program = assemble(repairs, family);
    check_program(program, &(CheckOptions){0}, &after);
    for (function = program->functions.items; function < program->functions.items + program->functions.count;
         function++) {
        const Finding *finding = judge(program, function, &after);
        if (g_str_has_prefix(function->name, "repaired"))
            ck_assert_msg(!finding || is_contested_surplus(rule_of(function), family, finding),
                          "%s is still reported in %s", rule_of(function)->id, function->name);
        else
            ck_assert_msg(finding && finding->elapsed == finding->required - 1, "%s is not one short in %s",
                          rule_of(function)->id, function->name);
    }
}

START_TEST(each_family_has_its_number_of_wait_state_rules) {
    static const unsigned counts[FAMILY_COUNT] = {13, 11, 23, 30, 45, 55, 69, 71};
    g_autoptr(GHashTable) here = g_hash_table_new(g_str_hash, g_str_equal),
                          all = g_hash_table_new(g_str_hash, g_str_equal);
    const Rule *rule;
    FOR_EACH_RULE (rule, row) {
        if (rule->kind != KIND_WAIT_STATE)
            continue;
        const bool is_new = g_hash_table_add(all, (void *)rule->id);
        ck_assert_msg(is_new || strcmp(rule_at(row - 1)->id, rule->id) == 0, "the rows of %s are apart", rule->id);
        if (rule->cells[_i])
            g_hash_table_add(here, (void *)rule->id);
    }
    ck_assert_uint_eq(g_hash_table_size(here), counts[_i]);
    ck_assert_uint_eq(g_hash_table_size(all), 91);
}

TEST_SUITE(rules) {
    tcase_add_loop_test(tests, each_rule_holds_at_exactly_its_distance, 0, FAMILY_COUNT);
    tcase_add_loop_test(tests, each_family_has_its_number_of_wait_state_rules, 0, FAMILY_COUNT);
}
