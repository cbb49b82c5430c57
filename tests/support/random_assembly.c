#include "tests/support/random_assembly.h"

#include "tests/support/programs.h"
#include "tests/support/suite.h"

enum { PIECES = 24, MAX_DEPTH = 2 };

/* In the text, V is a VGPR, S an SGPR and N a small number; W, X and T are 2, 4 and 2 registers of those files. */
static const struct {
    FamilySet families;
    const char *text;
} pool[] = {
    {ALL_FAMILIES, "v_mov_b32 V, S"},
    {ALL_FAMILIES, "v_add_f32 V, V, V"},
    {ALL_FAMILIES, "v_rcp_f32 V, V"},
    {ALL_FAMILIES, "v_cmp_le_u32 vcc, V, V"},
    {ALL_FAMILIES, "v_cmpx_le_u32 vcc, V, V"},
    {ALL_FAMILIES, "v_cndmask_b32 V, V, V, vcc"},
    {ALL_FAMILIES, "v_div_fmas_f32 V, V, V, V"},
    {ALL_FAMILIES, "v_readfirstlane_b32 S, V"},
    {ALL_FAMILIES, "v_readlane_b32 S, V, S"},
    {ALL_FAMILIES, "s_mov_b32 S, N"},
    {ALL_FAMILIES, "v_readfirstlane_b32 s4, V\ns_add_u32 s4, S, s4\nv_readlane_b32 S, V, s4"},
    {ALL_FAMILIES, "s_mov_b32 vcc_lo, N"},
    {ALL_FAMILIES, "s_mov_b64 vcc, vcc"},
    {ALL_FAMILIES, "s_mov_b64 exec, N"},
    {ALL_FAMILIES, "s_not_b64 exec, exec"},
    {ALL_FAMILIES, "s_mov_b32 m0, N\ns_movrels_b32 S, S"},
    {ALL_FAMILIES, "s_nop N"},
    {ALL_FAMILIES, "s_waitcnt vmcnt(N)"},
    {ALL_FAMILIES, "s_waitcnt lgkmcnt(N)"},
    {ALL_FAMILIES, "s_waitcnt vmcnt(0) expcnt(N) lgkmcnt(0)"},
    {ALL_FAMILIES, "s_load_dwordx2 T, T, 0"},
    {ALL_FAMILIES, "buffer_load_dword V, V, s[20:23], S offen"},
    {ALL_FAMILIES, "buffer_store_dwordx4 X, off, s[20:23], 0"},
    {ALL_FAMILIES, "ds_read_b64 W, v20"},
    {ALL_FAMILIES, "ds_write_b32 v20, V"},
    {ALL_FAMILIES, "s_setvskip S, 0\nbuffer_store_dword V, off, s[20:23], 0\nds_read_b32 V, v20\ns_setvskip 0, 0"},
    {BETWEEN(GFX6, GFX908), "exp param0 V, V, off, off"},
    {BETWEEN(GFX6, GFX8), "s_mov_b32 m0, N\nv_movreld_b32 V, V"},
    {SINCE(GFX7), "flat_load_dword V, v[20:21]"},
    {SINCE(GFX8), "v_mov_b32_dpp V, V row_shr:1 row_mask:0xf bank_mask:0xf"},
    {SINCE(GFX8), "v_mov_b32_sdwa V, V dst_sel:WORD_1"},
    {SINCE(GFX8), "s_set_gpr_idx_on N, gpr_idx(SRC0,DST)\nv_mov_b32 V, V\ns_set_gpr_idx_off"},
    {SINCE(GFX9), "s_mov_b64 s[24:25], src_shared_base\nv_mov_b32 v23, s25\nflat_load_dword V, v[22:23]"},
    {SINCE(GFX9), "global_load_dwordx2 W, W, off"},
    {SINCE(GFX9), "s_mov_b32 m0, 0\nbuffer_load_dword v20, s[20:23], 0 offen lds"},
    {ONLY(GFX908), "v_mfma_f32_16x16x4f32 a[0:3], V, V, a[0:3]"},
    {SINCE(GFX908), "v_accvgpr_read_b32 V, aN"},
    {SINCE(GFX908), "v_accvgpr_write_b32 aN, V"},
    {SINCE(GFX90A), "v_dot2_f32_f16 V, V, V, V"},
    {SINCE(GFX90A), "v_mfma_f32_16x16x16f16 X, W, W, 0"},
    {SINCE(GFX90A), "v_mfma_f32_4x4x1f32 v[4:7], V, V, X"},
    {SINCE(GFX90A), "v_mfma_f64_4x4x4f64 W, W, W, 0"},
};

typedef struct Writer {
    GString *text;
    GRand *random;
    Target target;
    unsigned program, labels;
} Writer;

static int below(Writer *writer, int limit) {
    return g_rand_int_range(writer->random, 0, limit);
}

static void write_instruction(Writer *writer) {
    size_t choice;
    do
        choice = below(writer, G_N_ELEMENTS(pool));
    while (!target_in(&writer->target, pool[choice].families));
    for (const char *at = pool[choice].text; *at; at++) {
        const int pair = 2 * below(writer, 4), quad = 4 * below(writer, 2);
        switch (g_ascii_isupper(at[1]) || (at > pool[choice].text && g_ascii_isupper(at[-1])) ? 0 : *at) {
        case 'V': g_string_append_printf(writer->text, "v%d", below(writer, 8)); break;
        case 'S': g_string_append_printf(writer->text, "s%d", below(writer, 8)); break;
        case 'N': g_string_append_printf(writer->text, "%d", below(writer, 4)); break;
        case 'W': g_string_append_printf(writer->text, "v[%d:%d]", pair, pair + 1); break;
        case 'T': g_string_append_printf(writer->text, "s[%d:%d]", pair, pair + 1); break;
        case 'X': g_string_append_printf(writer->text, "v[%d:%d]", quad, quad + 3); break;
        default: g_string_append_c(writer->text, *at);
        }
    }
    g_string_append_c(writer->text, '\n');
}

static void write_pieces(Writer *writer, int count, unsigned depth) {
    static const char *const conditions[] = {"scc0", "scc1", "vccz", "vccnz", "execz"};
    static const char *const tests[] = {"eq_u32", "lg_u32", "lt_u32", "ge_i32"};
    GString *text = writer->text;
    while (count--) {
        const unsigned label = writer->labels++, counter = 40 + depth;
        switch (depth < MAX_DEPTH ? below(writer, 12) : -1) {
        case 0:
            g_string_append_printf(text, "s_cmp_%s s%d, %d\n", tests[below(writer, 4)], below(writer, 2),
                                   below(writer, 3));
            G_GNUC_FALLTHROUGH;
        case 1:
            g_string_append_printf(text, "s_cbranch_%s .L%u\n", conditions[below(writer, 5)], label);
            write_pieces(writer, below(writer, 4), depth + 1);
            g_string_append_printf(text, ".L%u:\n", label);
            break;
        case 2:
            g_string_append_printf(text, "s_mov_b32 s%u, 2\n.L%u:\n", counter, label);
            write_pieces(writer, 1 + below(writer, 4), depth + 1);
            g_string_append_printf(text, "s_sub_u32 s%u, s%u, 1\ns_cbranch_scc0 .L%u\n", counter, counter, label);
            break;
        case 3:
            g_string_append_printf(text,
                                   "s_getpc_b64 s[34:35]\n.L%u:\ns_add_u32 s34, s34, .Lcallee%u-.L%u\n"
                                   "s_swappc_b64 s[36:37], s[34:35]\n",
                                   label, writer->program, label);
            break;
        default: write_instruction(writer);
        }
    }
}

char *random_assembly(const char *mcpu, unsigned seed) {
    GString *text = g_string_new(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Writer writer = {text, random};
    Diag diag;
    ck_assert(target_parse(mcpu, &writer.target, (Span){0}, &diag));
    for (; writer.program < RANDOM_FUNCTIONS; writer.program++) {
        start_function(text, "program_%u", writer.program);
        write_pieces(&writer, PIECES, 0);
        g_string_append_printf(text, "s_endpgm\n.Lcallee%u:\n", writer.program);
        write_pieces(&writer, below(&writer, 4), MAX_DEPTH);
        g_string_append(text, "s_setpc_b64 s[36:37]\n");
    }
    return g_string_free(text, FALSE);
}
