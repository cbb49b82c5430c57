/* What must hold for every row of the opcode table. */
#include "isa/opcodes/names.h"
#include "tests/support/bench.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

#ifndef TRIALS /* for each opcode; raise it for a longer search */
#define TRIALS 25
#endif

/* One for each instruction set. */
static const char *const targets[] = {"gfx600", "gfx700", "gfx803", "gfx9-generic",   "gfx900", "gfx904",
                                      "gfx906", "gfx908", "gfx90a", "gfx9-4-generic", "gfx942", "gfx950"};

/* Between them these have every opcode. */
static const char *const unlike_targets[] = {"gfx700", "gfx900", "gfx950"};

static Inst plain_inst(const Target *target, Opcode opcode) {
    Inst inst = {.opcode = opcode, .format = op_table[opcode].format};
    inst_give_registers(target, &inst);
    return inst;
}

START_TEST(every_opcode_has_a_semantic) {
    g_autoptr(Bench) bench = bench_create(targets[_i], PATH_BASELINE);
    const OpContext *context = &bench->code.context;
    ARRAY_PUSH(&bench->code.insts)->opcode = OP_UNREACHABLE;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (!opcode_exists(context->target, opcode) || op_table[opcode].format == FORMAT_NONE)
            continue;
        const Inst inst = plain_inst(context->target, opcode);
        Op op = {.inst = &inst};
        if (!control_prepare(&op, context) && !memory_prepare(&op, context) && !matrix_prepare(&op, context) &&
            !alu_prepare(&op, context))
            g_string_append_printf(missing, " %s", opcode_name(context->target, opcode));
    }
    ARRAY_FREE(&bench->code.insts);
    ck_assert_msg(!missing->len, "%s lacks%.3500s", targets[_i], missing->str);
}

/* Zeros, denormals, ones, the largest, infinities and NaNs: of f32, of an f64's high dword, and of f16. */
static const uint32_t special_dwords[] = {0,          1,          31,         32,         0x007fffff, 0x00800000,
                                          0x3f000000, 0x3f800000, 0x4f000000, 0x4f800000, 0x7f7fffff, 0x7f800000,
                                          0x7f800001, 0x7fc00002, 0x7fffffff, 0x00100000, 0x3ff00000, 0x7fefffff,
                                          0x7ff00000, 0x7ff00003, 0x7ff80004};
static const uint16_t special_halves[] = {0, 1, 0x03ff, 0x0400, 0x3800, 0x3c00, 0x7bff, 0x7c00, 0x7c01, 0x7e02, 0x7fff};

static uint32_t awkward_dword(GRand *random) {
    const uint32_t bits = g_rand_int(random), choice = g_rand_int(random), pick = choice >> 8;
    const size_t halves = G_N_ELEMENTS(special_halves);
    switch (choice % 4) {
    case 0: return special_dwords[pick % G_N_ELEMENTS(special_dwords)] | (bits & 0x80000000);
    case 1: return special_halves[pick % halves] << 16 | special_halves[pick / halves % halves] | (bits & 0x80008000);
    case 2: return (bits & 0x87ff8fff) + 0x3c003000;
    default: return bits;
    }
}

static void scramble(Bench *bench, GRand *random) {
    for (unsigned i = 0; i < BENCH_VGPRS; i++) {
        bench->wave.scalar[i] = awkward_dword(random);
        FOR_EACH_LANE (lane)
            bench->vector[i].u32[lane] = i % 8 < 4 ? awkward_dword(random) : 0;
    }
    bench->wave.scalar[REG_VCC] = bench->wave.scalar[REG_VCC + 1] = g_rand_int(random);
    if (g_rand_boolean(random))
        bench->wave.scalar[REG_EXEC + g_rand_boolean(random)] = g_rand_int(random);
    if (g_rand_boolean(random))
        bench->wave.scalar[REG_MODE] = g_rand_int(random) & (MODE_FP16_OVERFLOW | BENCH_MODE | 0xf);
}

static bool one_in(GRand *random, int count) {
    return g_rand_int_range(random, 0, count) == 0;
}

static Inst modified_inst(const Target *target, Opcode opcode, GRand *random) {
    static const uint16_t controls[] = {0x1b, 0x103, 0x119, 0x127, 0x130, 0x134, 0x138, 0x13c, 0x140, 0x142, 0x143};
    const uint32_t bits = g_rand_int(random);
    Inst inst = {.opcode = opcode, .format = op_table[opcode].format, .truth_table = bits};
    if (inst.format < FORMAT_VOP3 && one_in(random, 6)) {
        inst.flags = INST_DPP;
        inst.dpp = (typeof(inst.dpp)){controls[bits % G_N_ELEMENTS(controls)], bits >> 8 & 15, 15, bits >> 12 & 1};
    } else if (inst.format < FORMAT_VOP3 && one_in(random, 6)) {
        inst.flags = INST_SDWA;
        inst.sdwa = (typeof(inst.sdwa)){bits % 7, bits % 3, {bits / 7 % 7, bits / 49 % 7}};
    }
    inst.flags |= one_in(random, 5) ? INST_CLAMP : 0;
    inst.omod = one_in(random, 6) ? bits >> 16 & 3 : 0;
    inst.op_sel = inst.format >= FORMAT_VOP3 ? bits >> 18 & 15 : 0;
    inst.op_sel_hi = bits >> 22 & 7;
    inst_give_registers(target, &inst);
    for (Operand *operand = inst.operands; operand < inst.operands + inst.operand_count; operand++) {
        if (operand->role < ROLE_SRC0 || operand->role > ROLE_SRC2 || operand->reg < REG_V0)
            continue;
        operand->flags |= one_in(random, 5) ? g_rand_int(random) & (OPERAND_NEG | OPERAND_ABS | OPERAND_NEG_HI) : 0;
        if (one_in(random, 4) && !(op_table[opcode].traits & SWAPS))
            operand->reg = one_in(random, 2) ? REG_V0 : operand->reg - REG_V0;
    }
    return inst;
}

static void copy_registers(Bench *bench, const Bench *start, LaneMask unset) {
    bench_reset(bench);
    memcpy(bench->vector, start->vector, sizeof bench->vector);
    memcpy(bench->wave.scalar, start->wave.scalar, sizeof bench->wave.scalar);
    for (unsigned i = 0; i < BENCH_VECTORS; i++)
        bench->vector_unset[i] = unset;
}

static void run_copy(Bench *bench, const Bench *start, const Inst *inst, LaneMask unset) {
    copy_registers(bench, start, unset);
    bench_run(bench, inst);
}

static void require_same_bits(const Bench *got, const Bench *wanted, const Bench *start, const Inst *inst) {
    const char *name = inst_info(inst)->name;
    if (memcmp(got->wave.scalar, wanted->wave.scalar, sizeof got->wave.scalar) != 0)
        ck_abort_msg("%s gives other SGPRs on path %d", name, got->code.context.path);
    for (unsigned i = 0; i < BENCH_VECTORS; i++) {
        if (memcmp(got->vector[i].u32, wanted->vector[i].u32, sizeof(Lanes)) == 0)
            continue;
        FOR_EACH_LANE (lane)
            ck_assert_msg(got->vector[i].u32[lane] == wanted->vector[i].u32[lane],
                          "%s(%x, %x, %x) with MODE %x gives %x in v%u on path %d, not %x", name,
                          start->vector[16].u32[lane], start->vector[24].u32[lane], start->vector[32].u32[lane],
                          start->wave.scalar[REG_MODE], got->vector[i].u32[lane], i, got->code.context.path,
                          wanted->vector[i].u32[lane]);
    }
}

/* Unset sources take an operation off its quick route, so the routes are compared too. */
START_TEST(every_path_gives_the_same_bits) {
    const char *mcpu = unlike_targets[_i];
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Bench) start = bench_create(mcpu, PATH_BASELINE), wanted = bench_create(mcpu, PATH_BASELINE),
                     got = bench_create(mcpu, PATH_BASELINE);
    const Target *target = &start->program.target;
    for (int trial = 0; trial < TRIALS; trial++) {
        bench_reset(start);
        scramble(start, random);
        for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
            if (op_table[opcode].unit != UNIT_VALU || !opcode_exists(target, opcode))
                continue;
            const Inst inst = modified_inst(target, opcode, random);
            if (!alu_prepare(&(Op){.inst = &inst}, &start->code.context))
                continue;
            run_copy(wanted, start, &inst, ALL_LANES);
            for (VectorPath path = 0; path <= vector_path_best(); path++) {
                got->code.context.path = path;
                run_copy(got, start, &inst, 0);
                require_same_bits(got, wanted, start, &inst);
            }
        }
    }
}

/* Moderate numbers as f32 and as f64 with a few of the less so, or selectors of v_perm_b32. */
static void fill_tamely(Bench *bench, GRand *random, int trial) {
    static const uint32_t masks[] = {0x81ffffff, 0x81000000, 0x07070707, 0x0c0c0c0c, 0x8fffffff};
    const uint32_t mask = masks[trial % G_N_ELEMENTS(masks)], base = mask >> 31 ? 0x3f000000 & ~mask : 0;
    for (unsigned i = 0; i < BENCH_VGPRS; i++)
        FOR_EACH_LANE (lane) {
            const uint32_t bits = g_rand_int(random) & mask;
            bench->vector[i].u32[lane] = mask == 0x0c0c0c0c ? bits | (bits >> 1 & mask) : bits | base;
        }
}

/* Some kernels take a shortcut unless a lane, even an idle one, holds something odd. */
START_TEST(an_idle_lane_changes_nothing) {
    enum { IDLE = WAVE_LANES - 1, FIRST_SOURCE = 16 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Bench) start = bench_create("gfx950", PATH_BASELINE), wanted = bench_create("gfx950", vector_path_best()),
                     got = bench_create("gfx950", vector_path_best());
    start->wave.scalar[REG_EXEC + 1] = INT32_MAX;
    for (int trial = 0; trial < TRIALS; trial++) {
        fill_tamely(start, random, trial);
        for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
            if (op_table[opcode].unit != UNIT_VALU || op_table[opcode].traits & SWAPS)
                continue;
            const Inst inst = plain_inst(&start->program.target, opcode);
            if (!alu_prepare(&(Op){.inst = &inst}, &start->code.context))
                continue;
            run_copy(wanted, start, &inst, 0);
            copy_registers(got, start, 0);
            got->wave.scalar[REG_VCC + 1] = 1u << 31;
            for (unsigned i = FIRST_SOURCE; i < BENCH_VGPRS; i++)
                got->vector[i].u32[IDLE] = UINT32_MAX;
            bench_run(got, &inst);
            got->wave.scalar[REG_VCC + 1] = 0;
            for (unsigned i = FIRST_SOURCE; i < BENCH_VGPRS; i++)
                got->vector[i].u32[IDLE] = start->vector[i].u32[IDLE];
            require_same_bits(got, wanted, start, &inst);
        }
    }
}

/* Any exponent, with those at and near both ends most often. */
static uint32_t edgy_dword(GRand *random, unsigned exponent_bits) {
    const uint32_t bits = one_in(random, 3) ? g_rand_int(random) << 31 : g_rand_int(random);
    const uint32_t exponent =
        one_in(random, 2) ? g_rand_int(random) : (uint32_t)g_rand_int_range(random, -4, 2 + 5 * exponent_bits);
    const uint32_t field = (UINT32_MAX >> 1) & ~(UINT32_MAX >> (1 + exponent_bits));
    return one_in(random, 8) ? bits & 0x80000000 : (bits & ~field) | (exponent << (31 - exponent_bits) & field);
}

/* With the same sources in every lane, each case decides by itself whether the shortcut is taken. */
START_TEST(shortcuts_end_where_they_must) {
    enum { CASES = 6000, IDLE = WAVE_LANES - 1, SOURCES = 16, APART = 8 };
    static const Opcode opcodes[] = {OP_V_LDEXP_F32, OP_V_DIV_SCALE_F32, OP_V_DIV_FIXUP_F32,
                                     OP_V_LDEXP_F64, OP_V_DIV_SCALE_F64, OP_V_DIV_FIXUP_F64};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Bench) start = bench_create("gfx950", PATH_BASELINE), wanted = bench_create("gfx950", vector_path_best()),
                     got = bench_create("gfx950", vector_path_best());
    start->wave.scalar[REG_EXEC + 1] = INT32_MAX;
    for (int trial = 0; trial < CASES; trial++) {
        const Inst inst = plain_inst(&start->program.target, opcodes[trial % G_N_ELEMENTS(opcodes)]);
        const bool is_f64 = inst_operand(&inst, ROLE_DST)->count == 2, takes_count = !inst_operand(&inst, ROLE_SRC2);
        for (unsigned i = SOURCES; i < BENCH_VGPRS; i += APART) {
            const uint32_t top = edgy_dword(random, is_f64 ? 11 : 8), count = g_rand_int_range(random, -60, 60);
            const uint32_t first = takes_count && i > SOURCES ? count : is_f64 ? one_in(random, 2) : top;
            FOR_EACH_LANE (lane) {
                start->vector[i].u32[lane] = first;
                start->vector[i + 1].u32[lane] = top;
            }
        }
        run_copy(got, start, &inst, 0);
        copy_registers(wanted, start, 0);
        wanted->vector[SOURCES + is_f64].u32[IDLE] = wanted->vector[SOURCES + APART + is_f64].u32[IDLE] = UINT32_MAX;
        bench_run(wanted, &inst);
        memcpy(&wanted->vector[SOURCES], &start->vector[SOURCES], (BENCH_VGPRS - SOURCES) * sizeof(Lanes));
        require_same_bits(got, wanted, start, &inst);
    }
}

START_TEST(a_constant_count_shifts_like_any_other) {
    enum { LEAST = -2, MOST = 64 };
    static const char *const forms[][2] = {{"v_lshlrev_b64 v[0:1],", ", v[16:17]"},
                                           {"v_lshrrev_b64 v[0:1],", ", v[16:17]"},
                                           {"v_ashrrev_i64 v[0:1],", ", v[16:17]"},
                                           {"v_lshl_add_u64 v[0:1], v[16:17],", ", v[24:25]"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Bench) start = bench_create("gfx950", PATH_BASELINE), wanted = bench_create("gfx950", PATH_BASELINE),
                     got = bench_create("gfx950", vector_path_best());
    scramble(start, random);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = LEAST; count <= MOST; count++)
        g_string_append_printf(text, "%s %d%s\n", forms[_i][0], count, forms[_i][1]);
    g_string_append_printf(text, "%s s0%s\n", forms[_i][0], forms[_i][1]);
    g_autoptr(Program) program = program_from_text(text->str, "gfx950");
    InstList insts = program_insts(program);
    for (int count = LEAST; count <= MOST; count++) {
        start->wave.scalar[0] = count;
        run_copy(got, start, &insts.items[count - LEAST], 0);
        run_copy(wanted, start, &insts.items[MOST + 1 - LEAST], 0);
        require_same_bits(got, wanted, start, insts.items);
    }
    ARRAY_FREE(&insts);
}

TEST_SUITE(alu_opcodes) {
    tcase_add_loop_test(tests, every_opcode_has_a_semantic, 0, G_N_ELEMENTS(targets));
    tcase_add_loop_test(tests, every_path_gives_the_same_bits, 0, G_N_ELEMENTS(unlike_targets));
    tcase_add_test(tests, an_idle_lane_changes_nothing);
    tcase_add_test(tests, shortcuts_end_where_they_must);
    tcase_add_loop_test(tests, a_constant_count_shifts_like_any_other, 0, 4);
}
