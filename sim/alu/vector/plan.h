/* How a vector operation gets its sources to its kernel, and the result to its registers. */
#pragma once

#include "sim/alu/bits.h"
#include "sim/alu/operands.h"
#include "sim/alu/vector/dpp.h"
#include "sim/alu/vector/vector.h"
#include "sim/numbers/small_float.h"

enum { MAX_DWORDS = 4, MAX_PASSES = 2, NO_FLAGS = UINT8_MAX, RESULT_SLOT = 3 };

/* Nearest even, with denormals kept. */
enum { PLAIN_MODE = 0xf << MODE_DENORM_SHIFT };

typedef enum SourceKind {
    SOURCE_VECTOR,
    SOURCE_CONSTANT,
    SOURCE_SCALAR,
    SOURCE_SHAPED_VECTOR,
    SOURCE_SHAPED_SCALAR, /* a derived one too */
} SourceKind;

typedef enum Number { NUMBER_BITS, NUMBER_F16, NUMBER_F32, NUMBER_F64 } Number;

/* Picks part of a dword, extends it, and applies abs and neg. Of a wider source, it acts on the top dword. */
typedef struct Field {
    uint8_t left, right; /* shifts, the second with the sign */
    uint32_t keep, flip;
    uint32_t swapped; /* for BOTH_HALVES: the bits that come from the other half */
} Field;

typedef struct Source {
    uint16_t index; /* into Wave.vector, Plan.constants or Wave.scalar */
    uint8_t kind;   /* SourceKind */
    uint8_t dwords;
    uint8_t number;       /* Number */
    uint8_t denormal_bit; /* in MODE */
    Field field;
} Source;

/* Where a result goes in its dword. */
typedef struct Placing {
    uint8_t left, right, shift; /* three shifts: left, right with the sign, left */
    uint32_t written, kept;     /* the bits that take it, and those that stay; the rest become zero */
} Placing;

typedef struct Plan Plan;

/* `plan` may be a changed copy of Plan.general, without the constants. */
typedef void PlanRunner(Wave *wave, const Plan *plan);

struct Plan {
    Semantic semantic;
    PlanRunner *run;
    const Plan *general; /* itself, unless it serves only the common case */
    Handler *unindexed;  /* what runs while GPR indexing is off */
    Source sources[MAX_PASSES][MAX_SOURCES];
    uint8_t source_count, pass_count;

    uint16_t result; /* into Wave.vector */
    uint8_t result_dwords;
    uint8_t number; /* Number, of the result */
    uint8_t omod;
    bool clamp;
    bool is_placed;  /* the result must be moved or joined to fill its dword */
    Placing placing; /* of a single pass; two fill a half each */

    uint8_t flags_in, flags_out; /* Reg, or NO_FLAGS */
    bool writes_exec;
    LaneMask fixed_flags;
    uint32_t mode_set, mode_clear; /* denormal bits that hold whatever MODE says */
    uint16_t vgpr_count;
    const Dpp *dpp;
    Lanes constants[];
};

static inline bool is_vector_source(const Source *source) {
    return source->kind == SOURCE_VECTOR || source->kind == SOURCE_SHAPED_VECTOR;
}

ALWAYS_INLINE uint32_t field_of(Field field, uint32_t dword) {
    const uint32_t arranged = choose_bits(field.swapped, dword << 16 | dword >> 16, dword);
    return ((uint32_t)((int32_t)(arranged << field.left) >> field.right) & field.keep) ^ field.flip;
}

/* The top dword of a source that is the same in every lane, as the kernel sees it but for flushing. */
static inline uint32_t shape_uniform(const Source *source, uint32_t dword) {
    const uint32_t bits = field_of(source->field, dword);
    return source->number == NUMBER_F16 ? f32_to_bits(small_float_decode(FLOAT_F16, bits)) : bits;
}

/* Where the two rounding bits, or the two denormal bits, of a float are within their field of MODE. */
static inline unsigned mode_shift(Number number) {
    return number == NUMBER_F32 ? 0 : 2;
}

static inline uint32_t rounding_bits(Number number) {
    return number == NUMBER_BITS ? 0 : 3u << (MODE_ROUND_SHIFT + mode_shift(number));
}

static inline uint32_t input_denormal_bit(Number number) {
    return number == NUMBER_BITS ? 0 : 1u << (MODE_DENORM_SHIFT + mode_shift(number));
}

static inline uint32_t output_denormal_bit(Number number) {
    return input_denormal_bit(number) << 1;
}

/* How MODE narrows to f16. */
static inline Narrowing narrowing_of(uint32_t mode) {
    return (Narrowing){mode >> (MODE_ROUND_SHIFT + mode_shift(NUMBER_F16)) & 3, mode & MODE_FP16_OVERFLOW};
}

/* The quickest runner for the plan and its changed copies. */
typedef PlanRunner *RunnerChooser(const Plan *plan);
RunnerChooser EVERY_PATH(plan_runner);

/* The quickest handler that runs the plan, GPR indexing apart. */
typedef Handler *HandlerChooser(const Plan *plan);
HandlerChooser EVERY_PATH(plan_handler);

/* The handlers of an operation that M0 indexes: always, or while GPR indexing is on. */
Handler run_indexed, run_indexable;

/* How far apart the lanes are that a swap exchanges; 0 for any other opcode. */
static inline unsigned swap_distance(Opcode opcode) {
    return opcode == OP_V_PERMLANE16_SWAP_B32 ? 16 : opcode == OP_V_PERMLANE32_SWAP_B32 ? 32 : 0;
}

/* The higher of each such pair. */
static inline LaneMask upper_lanes(unsigned distance) {
    return distance == 16 ? 0xffff0000ffff0000 : 0xffffffff00000000;
}

/* Where `index` in Wave.vector leads if GPR indexing applies to this slot: a source's number, or RESULT_SLOT.
 * False, and reported, if that is out of range. */
bool index_register(Wave *wave, const Inst *inst, unsigned vgpr_count, unsigned slot, unsigned dwords, uint16_t *index);
