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

ALU_INLINE void broadcast(Lanes *to, uint32_t value) {
    UNROLLED for (int lane = 0; lane < WAVE_LANES; lane += HOST_LANES) {
        *(HostDwords *)&to->u32[lane] = (HostDwords){0} + value;
    }
}

/* The source's lanes after its field is picked and an f16 widened. `from` is its registers, and may be `scratch`. */
const Lanes *PER_PATH(shape_vector)(const Source *source, unsigned traits, const Lanes *from, Lanes *scratch);

/* Broadcasts a SOURCE_SHAPED_SCALAR. */
void PER_PATH(shape_scalar)(const Wave *wave, const Source *source, Lanes *scratch);

/* Makes denormals zero. An f16 is in its widened form. */
void PER_PATH(flush_denormals)(Lanes *to, const Lanes *from, Number number);

/* Applies omod, clamp and MODE to a float result in place, and narrows an f16. */
void PER_PATH(finish_float)(const Plan *plan, Lanes *result, uint32_t mode);

/* Puts the result of each pass in its part of a dword. `to` may be `results` or `old`. */
void PER_PATH(place_results)(const Plan *plan, Lanes *to, const Lanes *results, const Lanes *old);

/* The marks of the result's dwords, from those of the sources' dwords. `result` is what the kernel gave. */
void PER_PATH(carry_marks)(const Plan *plan, const Inputs *inputs, LaneMask unset[MAX_SOURCES][MAX_DWORDS],
                           const Lanes *result, unsigned dwords, LaneMask *result_unset);

ALU_INLINE LaneMask source_unset(const Wave *wave, SourceKind kind, unsigned index, unsigned dword) {
    if (kind == SOURCE_VECTOR || kind == SOURCE_SHAPED_VECTOR)
        return wave->vector_unset[index + dword];
    if (kind == SOURCE_CONSTANT || (kind == SOURCE_SHAPED_SCALAR && index >= REG_SCC && dword))
        return 0;
    const bool derived = kind == SOURCE_SHAPED_SCALAR && is_derived(index);
    return (derived ? derived_is_unset(wave, index) : wave->scalar_unset[index + dword]) ? ALL_LANES : 0;
}

/* A source that needs neither DPP nor flushing. `kind`, `index` and `dwords` repeat what `source` says. */
ALU_INLINE const Lanes *fetch_source(const Wave *wave, const Plan *plan, const Lanes *constants, const Source *source,
                                     SourceKind kind, unsigned index, unsigned dwords, Lanes *scratch) {
    if (G_LIKELY(kind == SOURCE_VECTOR))
        return &wave->vector[index];
    if (kind == SOURCE_CONSTANT)
        return &constants[index];
    if (kind == SOURCE_SHAPED_VECTOR)
        return PER_PATH(shape_vector)(source, plan->semantic.traits, &wave->vector[index], scratch);
    if (kind == SOURCE_SHAPED_SCALAR)
        PER_PATH(shape_scalar)(wave, source, scratch);
    else
        for (unsigned dword = 0; dword < dwords; dword++)
            broadcast(&scratch[dword], wave->scalar[index + dword]);
    return scratch;
}

/* Writes the active lanes of `dwords` registers. */
void PER_PATH(merge_result)(Lanes *to, const Lanes *from, unsigned dwords, LaneMask active);
