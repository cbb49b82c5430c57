/* ds_read_*_tr_*. What 16 lanes read is a matrix of 16 columns, row after row, and each of them gets one column. */
#include <string.h>

#include "sim/exec/observe.h"
#include "sim/memory/lds/lds.h"
#include "sim/memory/ops/ops.h"

enum { COLUMNS = 16 };

/* What the lanes read, one after the other. */
typedef union Matrices {
    uint8_t bytes[WAVE_LANES * MAX_LANE_BYTES];
    uint16_t halves[WAVE_LANES * MAX_LANE_BYTES / 2];
} Matrices;

ALWAYS_INLINE uint32_t element(const Matrices *matrices, size_t index, unsigned bits) {
    if (bits >= 8)
        return bits == 16 ? matrices->halves[index] : matrices->bytes[index];
    uint16_t around;
    memcpy(&around, matrices->bytes + index * bits / 8, sizeof around);
    return around >> index * bits % 8 & ((1u << bits) - 1);
}

ALWAYS_INLINE void take_columns(Lanes *restrict columns, const Matrices *restrict matrices, unsigned rows,
                                unsigned bits) {
    for (size_t first = 0; first < WAVE_LANES; first += COLUMNS)
#pragma GCC unroll 4
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < COLUMNS; column++) {
                const uint32_t value = element(matrices, first * rows + row * COLUMNS + column, bits);
                const size_t start = row * bits;
                columns[start / 32].u32[first + column] |= value << start % 32;
                if (bits == 6 && start % 32 + bits > 32)
                    columns[start / 32 + 1].u32[first + column] |= value >> (32 - start % 32);
            }
}

/* The lanes in which every element of the result's dword `index` is unset. */
static LaneMask turned_marks(const LaneMask *read, unsigned index, unsigned rows, unsigned bits) {
    LaneMask unset = read[0] | read[1] | read[2] ? ALL_LANES : 0;
    for (unsigned row = 32 * index / bits; row * bits < 32 * (index + 1); row++)
        FOR_EACH_ACTIVE_LANE (lane, unset) {
            const unsigned place = row * COLUMNS + lane % COLUMNS, source = lane - lane % COLUMNS + place / rows;
            set_marks(&unset, lane_bit(lane), read[place % rows * bits / 32] >> source << lane);
        }
    return unset;
}

void run_transposing_read(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    Staging read = {0};
    lds_move(wave, &(Payload){transfer, MOTION_LOAD, transfer->size, .result = staging_registers(&read)},
             op->inst->immediate, &wave->vector[transfer->address.index], exec);
    Matrices matrices = {0};
    Lanes places;
    FOR_EACH_LANE (lane)
        places.u32[lane] = lane * transfer->size;
    transfer->mover->store(read.values, &(Reach){matrices.bytes, &places, ALL_LANES, SPREAD_RUNS}, transfer->size);
    Lanes columns[3] = {0};
    unsigned bits;
    switch (op->inst->opcode) {
    case OP_DS_READ_B64_TR_B16: take_columns(columns, &matrices, 4, bits = 16); break;
    case OP_DS_READ_B64_TR_B8: take_columns(columns, &matrices, 8, bits = 8); break;
    case OP_DS_READ_B64_TR_B4: take_columns(columns, &matrices, 16, bits = 4); break;
    default:
        take_columns(columns, &matrices, 16, bits = 6);
        observe_approximation(wave, op->inst, "the lanes of this transposition are inferred from the other widths");
    }
    for (unsigned i = 0; i < transfer->result.count; i++)
        transfer_write(wave, transfer, i, &columns[i], turned_marks(read.unset, i, 8 * transfer->size / bits, bits),
                       exec);
}
