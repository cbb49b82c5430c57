/* What a search finds, and that the parts of the run that it passes over hide nothing. */
#include "traces/replay/search.h"

#include "tests/support/recording.h"
#include "tests/support/suite.h"
#include "traces/replay/player.h"

typedef struct Surveyed {
    Trace *trace;
    Replay *replay;
    Survey *survey;
} Surveyed;

static void surveyed_clear(Surveyed *run) {
    survey_destroy(run->survey);
    replay_destroy(run->replay);
    trace_close(run->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Surveyed, surveyed_clear)

/* s[0:1] has the address of a buffer of zeros. */
static Surveyed survey_program_for(const char *mcpu, const char *code) {
    g_autofree char *text = g_strconcat("; mcpu: ", mcpu, "\n", code, "\ns_endpgm\n", NULL);
    scratch_file("search.s", text);
    Diag diag;
    Surveyed run = {record_trace(scratch_file(
        "search.json", "{\"program\": \"search.s\", \"workgroup\": 64, \"workgroups\": 1,"
                       " \"buffers\": {\"y\": {\"type\": \"u32\", \"count\": 16, \"init\": {\"fill\": 0}}},"
                       " \"registers\": {\"s[0:1]\": {\"buffer\": \"y\"}, \"v0\": \"workitem_id_x\"}}"))};
    run.replay = replay_create(run.trace, &diag);
    run.replay->spacing = 0; /* a checkpoint wherever there can be one */
    run.survey = survey_create(run.replay);
    while (replay_position(run.replay) < run.trace->issue_count)
        survey_advance(run.survey);
    ck_assert(!replay_diverged(run.replay, &(uint64_t){0}));
    return run;
}

static Surveyed survey_program(const char *code) {
    return survey_program_for("gfx90a", code);
}

/* Every hit in the order in which it is met, each as s8 before it and its lanes. */
static char *hits(const Surveyed *run, Trigger *trigger, bool backwards) {
    GString *text = g_string_new(NULL);
    Search search = {trigger, 1, 0, run->trace->issue_count, backwards, .survey = run->survey};
    for (uint64_t position; replay_search(run->replay, &search, &position) == SEARCH_HIT;) {
        replay_seek(run->replay, position);
        g_string_append_printf(text, "%u:%" G_GINT64_MODIFIER "x ", *replay_register(run->replay, 0, 8),
                               trigger->lanes);
        *(backwards ? &search.end : &search.start) = position + !backwards;
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static void assert_hits(const Surveyed *run, Trigger trigger, bool backwards, const char *expected) {
    g_autofree char *found = hits(run, &trigger, backwards);
    ck_assert_str_eq(found, expected);
}

/* v1 and v[2:3] are infinite, v4 has two infinite halves, v5 is a NaN in lane 1 and else infinite, and v6 is 0. */
static const char SPECIAL_VALUES[] = "s_mov_b64 exec, 3\nv_mov_b32 v1, 0x7f800000\nv_mov_b32 v2, 0\n"
                                     "v_mov_b32 v3, 0x7ff00000\nv_mov_b32 v4, 0x7c007c00\nv_or_b32 v5, v1, v0\n"
                                     "v_mov_b32 v6, 0\n";

static const struct {
    const char *code, *hits;
} nan_cases[] = {
    {"v_sub_f32 v7, v1, v1", "0:3"},
    {"v_add_f32 v7, v1, v1", ""},
    {"v_sub_f32 v7, v5, v1", "0:1"},
    {"v_fmac_f32 v5, v1, v6", "0:1"},
    {"v_add_f32 v7, v5, v5\nv_sub_f32 v5, v5, v1", "0:1"},
    {"s_mov_b64 exec, 1\nv_add_f32 v5, v1, v1", ""},
    {"v_add_f32 v7, 0x7fc00000, v1", ""},
    {"s_mov_b32 s9, 0xff800001\nv_add_f32 v7, s9, v1", ""},
    {"s_mov_b32 s9, 0xff800000\nv_add_f32 v7, s9, v1", "0:3"},
    {"s_nop 4\nv_add_f32_dpp v7, v5, v6 quad_perm:[1,0,3,2]", ""},
    {"v_add_f64 v[8:9], v[2:3], v[2:3]", ""},
    {"v_mov_b32 v2, v0\nv_add_f64 v[8:9], v[2:3], -v[2:3]", "0:1"},
    {"v_mov_b32 v7, v1\nv_pk_mul_f32 v[8:9], v[6:7], 0", "0:3"},
    {"v_sub_f16 v7, v4, v4", "0:3"},
    {"v_mov_b32 v7, 0x7e007c00\nv_sub_f16 v7, v7, v7", "0:3"},
    {"v_mov_b32 v7, 0x7e007c00\nv_sub_f16_sdwa v7, v7, v4 src0_sel:WORD_1 src1_sel:WORD_0", ""},
    {"v_sub_f16_sdwa v7, v4, v4 dst_sel:WORD_1 dst_unused:UNUSED_PAD", "0:3"},
    {"v_pk_add_f16 v7, v4, v4", ""},
    {"v_mov_b32 v7, 0x3c00\nv_pk_mul_f16 v7, v4, v7", "0:3"},
    {"v_mov_b32 v7, 0x3f807fff\nv_add_f32 v7, v7, v6", ""},
    {"s_setvskip 1, 0\ns_nop 4\nv_sub_f32 v6, v1, v1\ns_setvskip 0, 0\ns_nop 4\nv_sub_f32 v7, v1, v1", "0:3"},
};

START_TEST(a_nan_is_made_only_of_numbers) {
    g_autofree char *code = g_strconcat(SPECIAL_VALUES, nan_cases[_i].code, NULL);
    g_auto(Surveyed) run = survey_program(code);
    assert_hits(&run, (Trigger){TRIGGER_NAN}, false, nan_cases[_i].hits);
}
END_TEST

/* Runs `usual` for each s8 up to 60,000, and `rare` too for 20,000 and 40,000. */
static Surveyed survey_loop(const char *usual, const char *rare) {
    g_autofree char *code = g_strdup_printf("%sagain:\n%s\ns_add_u32 s8, s8, 1\ns_cmp_eq_u32 s8, 20000\n"
                                            "s_cbranch_scc1 rare\ns_cmp_eq_u32 s8, 40000\ns_cbranch_scc0 on\n"
                                            "rare:\n%s\non:\ns_cmp_lg_u32 s8, 60000\ns_cbranch_scc1 again",
                                            SPECIAL_VALUES, usual, rare);
    return survey_program(code);
}

START_TEST(only_stretches_that_make_a_nan_are_searched) {
    g_auto(Surveyed) run = survey_loop("v_add_f32 v6, 1.0, v6", "v_sub_f32 v6, v1, v1");
    assert_hits(&run, (Trigger){TRIGGER_NAN}, false, "20000:3 40000:3");
    assert_hits(&run, (Trigger){TRIGGER_NAN}, true, "40000:3 20000:3");
    const TraceStore *store = run.trace->store;
    size_t searched = 0;
    for (size_t i = 0; i < store->stretches.count; i++)
        searched += survey_saw_nan(run.survey, &store->stretches.items[i]);
    ck_assert(searched <= 2 && store->stretches.count > 2);
}
END_TEST

/* y[1] is rewritten all the time, between neighbours that change; twice it has another value for a moment. */
START_TEST(a_passing_change_among_rewrites_is_found) {
    g_auto(Surveyed) run = survey_loop("v_mov_b32 v1, s8\nv_mov_b32 v4, s8\ns_waitcnt vmcnt(0)\n"
                                       "global_store_dword v6, v1, s[0:1]\n"
                                       "global_store_dword v6, v2, s[0:1] offset:4\n"
                                       "global_store_dword v6, v4, s[0:1] offset:8",
                                       "global_store_dword v6, v3, s[0:1] offset:4");
    replay_seek(run.replay, 0);
    const uint64_t y = wave_pair(replay_wave(run.replay, 0), 0);
    const Trigger watch = {TRIGGER_CHANGE, .location = {IN_GLOBAL, 0, y + 4, 1, 4, ANY_LANE}};
    assert_hits(&run, watch, false, "20000:1 20000:1 40000:1 40000:1");
    assert_hits(&run, watch, true, "40000:1 40000:1 20000:1 20000:1");

    const size_t last = run.replay->checkpoints.count - 1, first = last - 3;
    ck_assert(pages_may_have(run.replay->pages, PAGE_WRITE, y + 4, 4, first, last));
    ck_assert(!pages_may_have(run.replay->pages, PAGE_CHANGE, y + 4, 4, first, last));
    ck_assert(pages_may_have(run.replay->pages, PAGE_CHANGE, y + 7, 2, first, last));
}
END_TEST

START_TEST(scratch_is_read_at_any_byte) {
    g_auto(Surveyed) run = survey_program("s_mov_b32 s9, 0\nv_add_u32 v1, 0x11223300, v0\nv_add_u32 v2, 0x80, v0\n"
                                          "scratch_store_dword off, v1, s9 offset:8\n"
                                          "scratch_store_dword off, v2, s9 offset:12");
    replay_seek(run.replay, run.trace->issue_count - 1);
    Values values;
    ck_assert(location_read(run.replay, &(Location){IN_SCRATCH, 0, 8, 2, 4, ANY_LANE}, &values));
    ck_assert(values.dwords[0][63] == 0x1122333f && values.dwords[1][5] == 0x85);
    ck_assert(location_read(run.replay, &(Location){IN_SCRATCH, 0, 9, 1, 4, ANY_LANE}, &values));
    ck_assert_uint_eq(values.dwords[0][5], 0x85112233);
    ck_assert(location_read(run.replay, &(Location){IN_SCRATCH, 0, 9, 1, 4, 7}, &values));
    ck_assert_uint_eq(values.dwords[0][0], 0x87112233);
}
END_TEST

/* Each stores the zeros that are there already. */
START_TEST(a_rewrite_of_scratch_is_found_among_its_neighbours) {
    g_auto(Surveyed) run = survey_program("s_mov_b32 s9, 0\nv_mov_b32 v1, 0\nv_lshlrev_b32 v2, 2, v0\n"
                                          "s_mov_b32 s8, 1\nscratch_store_dword off, v1, s9 offset:12\n"
                                          "s_mov_b32 s8, 2\nscratch_store_dword off, v1, s9 offset:16\n"
                                          "s_mov_b32 s8, 3\nscratch_store_short off, v1, s9 offset:15\n"
                                          "s_mov_b32 s8, 4\nscratch_store_dword off, v1, s9 offset:20\n"
                                          "s_mov_b32 s8, 5\nscratch_store_dword v2, v1, off");
    const Trigger why = {TRIGGER_WRITE, .location = {IN_SCRATCH, 0, 16, 1, 4, ANY_LANE}};
    assert_hits(&run, why, true, "5:10 3:ffffffffffffffff 2:ffffffffffffffff");
}
END_TEST

/* v2 and s2 are 0 and stay so. Only lanes 0 to 5 are on, and SCC is 0. */
static const struct {
    const char *code;
    Reg reg;
    const char *hits;
} write_cases[] = {
    {"v_mov_b32 v2, 0", REG_V0 + 2, "0:3f"},
    {"s_cmov_b32 s2, 0\ns_cmovk_i32 s2, 0\ns_cmov_b64 s[2:3], 0", 2, ""},
    {"s_cmp_eq_u32 0, 0\ns_cmovk_i32 s2, 0", 2, "0:1"},
    {"s_setvskip 1, 0\ns_nop 1\nv_mov_b32 v2, 0\nds_read_b32 v2, v2", REG_V0 + 2, ""},
    {"s_setvskip 1, 0\ns_nop 1\nv_readlane_b32 s2, v2, 0\nv_cmp_ne_u32 s[2:3], v2, v2", 2, ""},
    {"s_setvskip 1, 0\ns_nop 1\ns_mov_b32 s2, 0", 2, "0:1"},
    {"s_mov_b32 s9, 73\nv_writelane_b32 v2, 0, s9", REG_V0 + 2, "0:200"},
    {"v_mov_b32_dpp v2, v3 row_shl:2", REG_V0 + 2, "0:f"},
    {"v_mov_b32_dpp v2, v3 row_shl:2 bound_ctrl:0", REG_V0 + 2, "0:3f"},
    {"v_mov_b32_dpp v2, v3 row_shl:2 bank_mask:2 bound_ctrl:0", REG_V0 + 2, "0:30"},
    {"v_swap_b32 v3, v2", REG_V0 + 2, "0:3f"},
    {"s_mov_b64 exec, -1\nv_permlane32_swap_b32 v2, v3", REG_V0 + 2, "0:ffffffff00000000"},
    {"s_mov_b64 exec, -1\nv_permlane16_swap_b32 v3, v2", REG_V0 + 2, "0:ffff0000ffff"},
    {"s_set_gpr_idx_on 1, gpr_idx(DST)\nv_mov_b32 v2, 0\ns_mov_b32 s8, 1\nv_mov_b32 v1, 0\ns_set_gpr_idx_off",
     REG_V0 + 2, "1:3f"},
    {"s_set_gpr_idx_on 1, gpr_idx(SRC0)\nv_mov_b32 v2, v3\ns_set_gpr_idx_off", REG_V0 + 2, "0:3f"},
    {"s_mov_b32 m0, 2\ns_nop 0\ns_movreld_b32 s2, 0\ns_mov_b32 s8, 1\ns_movreld_b32 s0, 0", 2, "1:1"},
    {"s_setvskip 0, 0", REG_MODE, "0:1"},
};

START_TEST(a_write_is_where_the_instruction_really_writes) {
    g_autofree char *code = g_strconcat("s_mov_b64 exec, 63\n", write_cases[_i].code, NULL);
    g_auto(Surveyed) run = survey_program_for("gfx950", code);
    const Trigger why = {TRIGGER_WRITE, .location = {IN_REGISTERS, 0, write_cases[_i].reg, 1, 4, ANY_LANE}};
    assert_hits(&run, why, true, write_cases[_i].hits);
}
END_TEST

TEST_SUITE(replay_search) {
    tcase_add_loop_test(tests, a_nan_is_made_only_of_numbers, 0, G_N_ELEMENTS(nan_cases));
    tcase_add_test(tests, only_stretches_that_make_a_nan_are_searched);
    tcase_add_test(tests, a_passing_change_among_rewrites_is_found);
    tcase_add_loop_test(tests, a_write_is_where_the_instruction_really_writes, 0, G_N_ELEMENTS(write_cases));
    tcase_add_test(tests, scratch_is_read_at_any_byte);
    tcase_add_test(tests, a_rewrite_of_scratch_is_found_among_its_neighbours);
}
