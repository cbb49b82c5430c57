/* The transcendental operations against the C library's long double functions, and v_fma_f16 against exact sums. */
#include <float.h>

#include "sim/numbers/small_float.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

enum { ROUNDS_OF_INPUTS = 1500, FIRST_SOURCE = 16, SECOND_SOURCE = 24, THIRD_SOURCE = 32 };

static long double reciprocal(long double x) {
    return 1 / x;
}

static long double reciprocal_root(long double x) {
    return 1 / sqrtl(x);
}

static long double sine_of_turns(long double x) {
    const long double part = remainderl(x, 1);
    return fabsl(part) == 0.5 ? 0 : sinl(2 * M_PIl * part);
}

static long double cosine_of_turns(long double x) {
    return sine_of_turns(0.25 - fabsl(remainderl(x, 1)));
}

static const struct {
    Opcode opcode;
    long double (*exact)(long double);
} functions[] = {
    {OP_V_RCP_F32, reciprocal}, {OP_V_RSQ_F32, reciprocal_root}, {OP_V_SQRT_F32, sqrtl},          {OP_V_EXP_F32, exp2l},
    {OP_V_LOG_F32, log2l},      {OP_V_SIN_F32, sine_of_turns},   {OP_V_COS_F32, cosine_of_turns},
};

/* Of any size, moderate, or near 1. */
static float normal_input(GRand *random, int round) {
    const uint32_t bits = g_rand_int(random);
    const float value = f32_from_bits(round % 3 == 0   ? bits
                                      : round % 3 == 1 ? (bits & 0x87ffffff) + 0x3b000000
                                                       : (bits & 0xfff) + 0x3f7ff800);
    return isnormal(value) ? value : 1;
}

START_TEST(functions_are_all_but_correctly_rounded) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Bench) bench = bench_create("gfx900", vector_path_best());
    Inst inst = {.opcode = functions[_i].opcode, .format = FORMAT_VOP1};
    inst_give_registers(&bench->program.target, &inst);
    for (int round = 0; round < ROUNDS_OF_INPUTS; round++) {
        FOR_EACH_LANE (lane)
            bench->vector[FIRST_SOURCE].f32[lane] = normal_input(random, round);
        bench_run(bench, &inst);
        FOR_EACH_LANE (lane) {
            const float x = bench->vector[FIRST_SOURCE].f32[lane], got = bench->vector[0].f32[lane];
            const long double exact = functions[_i].exact(x);
            const bool is_right = isnormal((float)exact) ? fabsl(got - exact) <= ldexpl(0.51, ilogbl(exact) - 23)
                                  : isnan(exact)         ? isnan(got)
                                                         : got == (float)exact || (got == 0 && fabsl(exact) < FLT_MIN);
            if (!is_right)
                ck_abort_msg("%s(%a) is %a, not %La", inst_info(&inst)->name, x, got, exact);
        }
    }
}

static double half_in(const Bench *bench, unsigned reg, int lane) {
    return small_float_decode(FLOAT_F16, bench->vector[reg].u32[lane]);
}

/* Few bits in the factors put many products halfway between two f16, where a tiny addend must decide. */
START_TEST(f16_fma_rounds_once) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Bench) bench = bench_create("gfx900", vector_path_best());
    Inst inst = {.opcode = OP_V_FMA_F16, .format = FORMAT_VOP3};
    inst_give_registers(&bench->program.target, &inst);
    for (int round = 0; round < ROUNDS_OF_INPUTS; round++) {
        FOR_EACH_LANE (lane) {
            bench->vector[FIRST_SOURCE].u32[lane] = 0x4000 | (g_rand_int(random) & 0x9fe0);
            bench->vector[SECOND_SOURCE].u32[lane] = 0x4000 | (g_rand_int(random) & 0x9ff0);
            bench->vector[THIRD_SOURCE].u32[lane] = g_rand_int(random) & (round % 2 ? 0x800f : 0xbfff);
        }
        bench_run(bench, &inst);
        FOR_EACH_LANE (lane) {
            const double exact = half_in(bench, FIRST_SOURCE, lane) * half_in(bench, SECOND_SOURCE, lane) +
                                 half_in(bench, THIRD_SOURCE, lane);
            if (bench->vector[0].u32[lane] != small_float_encode(FLOAT_F16, f64_round_to_odd(exact), NEAREST_EVEN))
                ck_abort_msg("%a became %a", exact, half_in(bench, 0, lane));
        }
    }
}

TEST_SUITE(alu_accuracy) {
    tcase_add_loop_test(tests, functions_are_all_but_correctly_rounded, 0, G_N_ELEMENTS(functions));
    tcase_add_test(tests, f16_fma_rounds_once);
}
