/* Runs the cases in tests/alu/cases/ on every vector path of this host. A case is a line:
 *
 *     v_mov_b32 v1, 2 & v_add_f32 v0, v1, v2 ; v2=1.5 exec=0xff -> v0[3]=3.5
 *
 * Registers start as zero. A value is an integer, a float (f64 for a pair, f16 with an `h` after it), `lane`, or `?`
 * for unset. A result given as a value must also be set. `vN[lane]` is one lane; a bare `vN` is all of them. */
#include "isa/encoding/print.h"
#include "sim/numbers/small_float.h"
#include "tests/support/bench.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

static const struct {
    const char *file, *mcpu;
} case_files[] = {
    {"scalar", "gfx900"}, {"integer", "gfx906"}, {"float", "gfx906"},  {"modifiers", "gfx906"}, {"lanes", "gfx90a"},
    {"unset", "gfx942"},  {"gfx600", "gfx600"},  {"gfx803", "gfx803"}, {"gfx950", "gfx950"},
};

typedef struct Term {
    Reg reg;
    unsigned count;
    LaneMask lanes;
    uint64_t value;
    bool is_unset, is_lane_number;
} Term;

static uint64_t parse_value(const char *text, unsigned count) {
    if (g_str_has_prefix(text, "0x") || !strpbrk(text, ".i"))
        return g_ascii_strtoull(text, NULL, 0);
    const union {
        double real;
        uint64_t bits;
    } number = {g_ascii_strtod(text, NULL)};
    if (g_str_has_suffix(text, "h"))
        return small_float_encode(FLOAT_F16, number.real, NEAREST_EVEN);
    return count == 2 ? number.bits : f32_to_bits(number.real);
}

static Term parse_term(const char *text) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    Term term = {REG_MODE, 1, ALL_LANES};
    char *lane = strrchr(sides[0], '[');
    if (lane && !strchr(lane, ':')) {
        term.lanes = (LaneMask)1 << g_ascii_strtoull(lane + 1, NULL, 10);
        *lane = '\0';
    }
    if (!sides[1] || !(g_str_equal(sides[0], "mode") || registers_parse(sides[0], &term.reg, &term.count)))
        ck_abort_msg("cannot read %s", text);
    term.lanes &= term.reg < REG_V0 ? 1 : ALL_LANES;
    term.is_unset = g_str_equal(sides[1], "?");
    term.is_lane_number = g_str_equal(sides[1], "lane");
    term.value = parse_value(sides[1], term.count);
    return term;
}

static uint32_t term_dword(Term term, unsigned dword, unsigned lane) {
    return (term.is_lane_number ? lane : term.value) >> 32 * dword;
}

static void apply(Wave *wave, Term term) {
    for (unsigned dword = 0; dword < term.count; dword++) {
        if (term.reg < REG_V0) {
            wave->scalar[term.reg + dword] = term_dword(term, dword, 0);
            wave->scalar_unset[term.reg + dword] = term.is_unset ? UINT32_MAX : 0;
            continue;
        }
        const unsigned index = vector_index(term.reg + dword, BENCH_VGPRS);
        wave->vector_unset[index] = (wave->vector_unset[index] & ~term.lanes) | (term.is_unset ? term.lanes : 0);
        FOR_EACH_ACTIVE_LANE (lane, term.lanes)
            wave->vector[index].u32[lane] = term_dword(term, dword, lane);
    }
}

/* Describes the first difference, if there is one. */
static void compare(const Wave *wave, Term term, const char *line, GString *faults) {
    for (unsigned dword = 0; dword < term.count; dword++)
        FOR_EACH_ACTIVE_LANE (lane, term.lanes) {
            const Reg reg = term.reg + dword;
            const unsigned index = reg < REG_V0 ? 0 : vector_index(reg, BENCH_VGPRS);
            const uint32_t value = reg < REG_V0 ? wave->scalar[reg] : wave->vector[index].u32[lane];
            const bool is_unset = reg < REG_V0 ? wave->scalar_unset[reg] : wave->vector_unset[index] >> lane & 1;
            if (is_unset == term.is_unset && (is_unset || value == term_dword(term, dword, lane)))
                continue;
            g_string_append_printf(faults, "\n%s\n    ", line);
            registers_print(faults, reg, 1);
            g_string_append_printf(faults, " is 0x%x%s in lane %d", value, is_unset ? " and unset" : "", (int)lane);
            return;
        }
}

/* Moves `next` past the case's s_endpgm. */
static void run_case(Bench *bench, const char *line, const Inst **next, GString *faults) {
    ck_assert_msg(strstr(line, " -> "), "no result in %s", line);
    g_auto(GStrv) words = g_strsplit(strchr(line, ';') + 1, " ", -1);
    char **word = words;
    bench_reset(bench);
    for (; !g_str_equal(*word, "->"); word++)
        if (**word)
            apply(&bench->wave, parse_term(*word));
    for (; (*next)->opcode != OP_S_ENDPGM; ++*next)
        bench_run(bench, *next);
    ++*next;
    while (*++word)
        compare(&bench->wave, parse_term(*word), line, faults);
}

static bool is_case(const char *line) {
    return *line && *line != ';';
}

static Program *assemble(char **lines, const char *mcpu) {
    g_autoptr(GString) source = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (is_case(*line))
            g_string_append_printf(source, "%.*s\ns_endpgm\n", (int)strcspn(*line, ";"), *line);
    return program_from_text(g_strdelimit(source->str, "&", '\n'), mcpu);
}

START_TEST(cases_give_their_results) {
    g_autofree char *name = g_strdup_printf("tests/alu/cases/%s.txt", case_files[_i].file), *text = NULL;
    ck_assert(g_file_get_contents(source_path(name), &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(Program) program = assemble(lines, case_files[_i].mcpu);
    InstList insts = program_insts(program);
    g_autoptr(GString) faults = g_string_new(NULL);
    for (VectorPath path = 0; path <= vector_path_best() && !faults->len; path++) {
        g_autoptr(Bench) bench = bench_create(case_files[_i].mcpu, path);
        const Inst *next = insts.items;
        for (char **line = lines; *line; line++)
            if (is_case(*line))
                run_case(bench, *line, &next, faults);
        ck_assert_msg(!faults->len, "on path %d:%.3500s", path, faults->str);
    }
    ARRAY_FREE(&insts);
}

TEST_SUITE(alu_values) {
    tcase_add_loop_test(tests, cases_give_their_results, 0, G_N_ELEMENTS(case_files));
}
