/* A source of any width and with no modifiers, as matrix products and the widest conversions have. */
#pragma once

#include "sim/exec/op.h"

typedef enum SourceFile { FROM_NOWHERE, FROM_VECTOR, FROM_SCALAR, FROM_CONSTANT } SourceFile;

typedef struct WideSource {
    uint8_t file; /* SourceFile */
    uint8_t registers;
    uint16_t first;
    uint32_t constant[2]; /* for even and odd registers */
} WideSource;

/* False if the instruction has no such operand, or one that cannot give that many registers. */
bool wide_source_resolve(const Inst *inst, Role role, unsigned registers, const OpContext *context, WideSource *source);

/* Lists the instruction as approximate if GPR indexing is on, for wide operands do not follow it. */
void wide_source_note_indexing(Wave *wave, const Inst *inst);

/* Its registers, or `room` filled with its value. */
static inline const Lanes *wide_source_fetch(const Wave *wave, const WideSource *source, Lanes *room) {
    if (source->file == FROM_VECTOR)
        return &wave->vector[source->first];
    for (unsigned i = 0; i < source->registers; i++) {
        const uint32_t value = source->file == FROM_SCALAR ? wave->scalar[source->first] : source->constant[i % 2];
        FOR_EACH_LANE (lane)
            room[i].u32[lane] = value;
    }
    return room;
}

/* The lanes in which its register number `index` is unset. */
static inline LaneMask wide_source_unset(const Wave *wave, const WideSource *source, unsigned index) {
    if (source->file == FROM_VECTOR)
        return wave->vector_unset[source->first + index];
    return source->file == FROM_SCALAR && wave->scalar_unset[source->first] ? ALL_LANES : 0;
}
