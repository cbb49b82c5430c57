/* The steps before and after a kernel. For *_lanes.c files. */
#pragma once

#include "sim/alu/vector/loops.h"
#include "sim/alu/vector/plan.h"

/* The sources of one pass, as the kernel takes them. */
typedef struct Inputs {
    const Lanes *lanes[MAX_SOURCES];
    LaneMask flags;
    uint32_t mode;
} Inputs;

ALWAYS_INLINE void broadcast(Lanes *to, uint32_t value) {
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += HOST_LANES) {
        *(HostDwords *)&to->u32[lane] = (HostDwords){0} + value;
    }
}

/* In either half of any lane. */
ALWAYS_INLINE bool has_f16_nan(const Lanes *lanes) {
    int16_t largest = 0;
    UNROLLED for (int i = 0; i < 2 * WAVE_LANES; i++) {
        const int16_t magnitude = ((const int16_t *)lanes)[i] & INT16_MAX;
        largest = MAX(largest, magnitude);
    }
    return largest > float_layouts[FLOAT_F16].largest + 1;
}

/* Moves the lanes as DPP says, and then clears those of `zeroed`. */
void PER_PATH(permute)(Lanes *restrict to, const Lanes *from, const Dpp *dpp, LaneMask zeroed);

/* Picks the source's field and widens an f16. `from` is its registers, and may be `to`. */
void PER_PATH(shape_vector)(Lanes *to, const Lanes *from, const Source *source, unsigned traits);

/* Broadcasts a SOURCE_SHAPED_SCALAR, and gives its marks. */
LaneMask PER_PATH(shape_scalar)(Lanes *to, const Wave *wave, const Source *source);

/* Makes denormals zero. An f16 is in its widened form. */
void PER_PATH(flush_denormals)(Lanes *to, const Lanes *from, Number number);

/* Applies omod, clamp and MODE to a float result in place, and narrows an f16. */
void PER_PATH(finish_float)(const Plan *plan, Lanes *result, uint32_t mode);

/* Puts the result of each pass in its part of a dword. `to` may be `results` or `old`. */
void PER_PATH(place_results)(const Plan *plan, Lanes *to, const Lanes *results, const Lanes *old);

/* The marks of the result's dwords, from those of the sources' dwords. `result` is what the kernel gave. */
void PER_PATH(carry_marks)(const Plan *plan, const Inputs *inputs, LaneMask unset[MAX_SOURCES][MAX_DWORDS],
                           const Lanes *result, unsigned dwords, LaneMask *result_unset);

ALWAYS_INLINE LaneMask source_unset(const Wave *wave, SourceKind kind, unsigned index, unsigned dword) {
    if (kind == SOURCE_VECTOR || kind == SOURCE_SHAPED_VECTOR)
        return wave->vector_unset[index + dword];
    if (kind == SOURCE_CONSTANT || (kind == SOURCE_SHAPED_SCALAR && index >= REG_SCC && dword))
        return 0;
    const bool derived = kind == SOURCE_SHAPED_SCALAR && is_derived(index);
    return (derived ? derived_is_unset(wave, index) : wave->scalar_unset[index + dword]) ? ALL_LANES : 0;
}

/* A vector register or a constant. Adds its marks to `unset`. */
ALWAYS_INLINE const Lanes *find_source(const Wave *wave, const Plan *plan, SourceKind kind, size_t index,
                                       unsigned dwords, LaneMask *unset) {
    if (kind == SOURCE_CONSTANT)
        return &plan->constants[index];
    for (unsigned dword = 0; dword < dwords; dword++)
        *unset |= wave->vector_unset[index + dword];
    return &wave->vector[index];
}

/* Any source, before DPP and flushing. `kind`, `index` and `dwords` repeat what `source` says, from nearer at hand. */
ALWAYS_INLINE const Lanes *fetch_source(const Wave *wave, const Plan *plan, const Source *source, SourceKind kind,
                                        size_t index, unsigned dwords, Lanes *scratch, LaneMask *unset) {
    if (kind <= SOURCE_CONSTANT)
        return find_source(wave, plan, kind, index, dwords, unset);
    if (kind == SOURCE_SCALAR)
#pragma GCC unroll 2
        for (unsigned dword = 0; dword < dwords; dword++) {
            *unset |= source_unset(wave, kind, index, dword);
            broadcast(&scratch[dword], wave->scalar[index + dword]);
        }
    else if (kind == SOURCE_SHAPED_VECTOR)
        PER_PATH(shape_vector)
    (scratch, find_source(wave, plan, kind, index, dwords, unset), source, plan->semantic.traits);
    else *unset |= PER_PATH(shape_scalar)(scratch, wave, source);
    return scratch;
}

/* Writes the active lanes of `dwords` registers. */
void PER_PATH(merge_result)(Lanes *to, const Lanes *from, unsigned dwords, LaneMask active);
