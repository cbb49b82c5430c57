/* Carries `unset` marks from a vector operation's sources to its result. */
#include "sim/alu/vector/stages.h"

static void flip_lanes(Lanes *to, const Lanes *from, LaneMask lanes) {
    signs_from_mask(to, lanes);
    FOR_ALL_LANES (lane)
        to->i32[lane] = to->i32[lane] >> 31 ^ from->i32[lane];
}

static LaneMask differing_lanes(const Lanes *a, const Lanes *b, uint32_t bits) {
    Lanes differs;
    FOR_ALL_LANES (lane)
        differs.i32[lane] = (a->u32[lane] ^ b->u32[lane]) & bits ? -1 : 0;
    return lanes_signs(&differs);
}

/* The lanes of each dword that change when the unset bits of a source, or of several, are flipped. */
static void probe(const Plan *plan, const Inputs *inputs, LaneMask unset[MAX_SOURCES][MAX_DWORDS], const Lanes *result,
                  unsigned dwords, LaneMask *changed) {
    Lanes flipped[MAX_SOURCES][MAX_DWORDS], other[MAX_DWORDS];
    unsigned marked = 0;
    for (unsigned slot = 0; slot < plan->source_count; slot++)
        for (unsigned dword = 0; dword < plan->sources[0][slot].dwords; dword++) {
            flip_lanes(&flipped[slot][dword], &inputs->lanes[slot][dword], unset[slot][dword]);
            marked |= (unset[slot][dword] != 0) << slot;
        }
    for (unsigned chosen = marked; chosen; chosen = (chosen - 1) & marked) {
        const Lanes *lanes[MAX_SOURCES];
        for (unsigned slot = 0; slot < MAX_SOURCES; slot++)
            lanes[slot] = chosen >> slot & 1 ? flipped[slot] : inputs->lanes[slot];
        plan->semantic.kernel(other, lanes[0], lanes[1], lanes[2], inputs->flags, inputs->mode);
        for (unsigned dword = 0; dword < dwords; dword++)
            changed[dword] |= plan->semantic.traits & BY_HALVES
                                  ? differing_lanes(other, result, 0xffff) & differing_lanes(other, result, 0xffff0000)
                                  : differing_lanes(&other[dword], &result[dword], UINT32_MAX);
    }
}

static LaneMask packed_marks(unsigned traits, LaneMask unset[MAX_SOURCES][MAX_DWORDS]) {
    LaneMask parts = ALL_LANES, controls = 0;
    for (unsigned slot = 0; slot < MAX_SOURCES; slot++)
        if (traits & PACKS_A << slot)
            parts &= unset[slot][0];
        else
            controls |= unset[slot][0];
    return parts | controls;
}

void PER_PATH(carry_marks)(const Plan *plan, const Inputs *inputs, LaneMask unset[MAX_SOURCES][MAX_DWORDS],
                           const Lanes *result, unsigned dwords, LaneMask *result_unset) {
    const unsigned traits = plan->semantic.traits;
    if (traits & (PACKS_AB | PACKS_C)) {
        result_unset[0] = packed_marks(traits, unset);
        return;
    }
    if (traits & SELECTS) {
        result_unset[0] = (unset[0][0] & ~inputs->flags) | (unset[1][0] & inputs->flags);
        return;
    }
    if (traits & COPIES) {
        memcpy(result_unset, unset[0], dwords * sizeof *result_unset);
        return;
    }
    LaneMask below = 0, changed[MAX_DWORDS] = {0};
    for (unsigned dword = 0; dword < MAX_DWORDS; dword++) {
        below |= unset[0][dword] | unset[1][dword] | unset[2][dword];
        result_unset[MIN(dword, dwords - 1)] = below;
    }
    if (!(traits & (BY_BIT | BY_HALVES)) || (traits & ADDS_C && !(unset[0][0] | unset[1][0])))
        return;
    probe(plan, inputs, unset, result, dwords, changed);
    for (unsigned dword = 0; dword < dwords; dword++)
        result_unset[dword] &= changed[dword];
}
