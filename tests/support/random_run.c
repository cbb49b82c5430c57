#include "tests/support/random_run.h"

#include "sim/timing/steps.h"
#include "tests/support/suite.h"

enum { BODY_LINES = 60 };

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
    "s_memtime s[16:17]",
    "v_cmpx_ne_u32 vcc, 1#, v0\nv_mov_b32 v1#, 0\nv_cmpx_ne_u32 vcc, 32, v0\ns_mov_b64 exec, -1",
    "s_wakeup", /* with either of these two, every turn is arbitrated */
    "s_setprio #",
};

static void write_random_kernel(GRand *random, unsigned rounds) {
    g_autoptr(GString) text = g_string_new("v_lshlrev_b32 v0, 4, v0\nv_lshlrev_b32 v1, 3, v0\n");
    g_string_append_printf(text, "s_mov_b32 s20, %u\nloop:\n", rounds - 1);
    const int kinds = G_N_ELEMENTS(lines) - (g_rand_int_range(random, 0, 3) ? 2 : 0);
    for (int i = 0; i < BODY_LINES; i++) {
        for (const char *c = lines[g_rand_int_range(random, 0, kinds)]; *c; c++)
            g_string_append_c(text, *c == '#' ? '0' + g_rand_int_range(random, 0, 6) : *c);
        g_string_append_c(text, '\n');
    }
    g_string_append(text, "s_sub_u32 s20, s20, 1\ns_cbranch_scc0 loop\ns_endpgm\n");
    scratch_file("random.s", text->str);
}

const char *random_machine(GRand *random) {
    static const struct {
        const char *name;
        int least, most;
    } figures[] = {
#define FIGURE(figure, least, most) {#figure, least, MIN(most, 2000)},
#include "sim/timing/figures.def"
#undef FIGURE
    };
    g_autoptr(GString) text = g_string_new("{\"base\": \"mi210\", \"assumed\": {");
    g_string_append_printf(text, "\"compute_units\": %d", g_rand_int_range(random, 1, MOST_RANDOM_UNITS + 1));
    g_string_append_printf(text, ", \"window_cycles\": %d", TURN << g_rand_int_range(random, 0, 10));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (g_regex_match_simple("^(?!window).*_(cycles|latency|kib|per_\\w+)$", figures[i].name, 0, 0))
            g_string_append_printf(text, ", \"%s\": %d", figures[i].name,
                                   g_rand_int_range(random, figures[i].least, figures[i].most + 1));
    return scratch_file("machine.json", g_string_append(text, "}}")->str);
}

Launch *random_launch(GRand *random, unsigned rounds) {
    write_random_kernel(random, rounds);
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
