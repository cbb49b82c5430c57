#include "sim/alu/vector/semantics/transcendental.h"

/* The 1,201 bits after the point that the hardware holds. */
static const uint64_t two_over_pi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                                       0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                                       0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                                       0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                                       0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

static uint64_t word_at(unsigned index) {
    return index < G_N_ELEMENTS(two_over_pi) ? two_over_pi[index] : 0;
}

/* Bits that only add whole turns are skipped, and for the largest inputs the result is scaled to stay normal. */
double two_over_pi_segment(unsigned exponent, unsigned segment) {
    enum { LAST_WITHOUT_SKIP = 1077, FIRST_SCALED = 1968, SCALE = 128 };
    const int skipped = segment * DBL_MANT_DIG + MAX(exponent, LAST_WITHOUT_SKIP) - LAST_WITHOUT_SKIP;
    const uint64_t bits = word_at(skipped / 64) << skipped % 64 | word_at(skipped / 64 + 1) >> 1 >> (63 - skipped % 64);
    return ldexp(bits >> (64 - DBL_MANT_DIG), (exponent >= FIRST_SCALED ? SCALE : 0) - DBL_MANT_DIG - skipped);
}
