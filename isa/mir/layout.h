/* Which operand of a MIR instruction is which. */
#pragma once

#include "isa/mir/line.h"
#include "isa/mir/spelling.h"

/* A layout has one of these letters for each operand. Capitals take a register or a constant, and must be there.
 * The others are settings, which a line may leave off its end. */
typedef enum MirField {
    FIELD_DST = 'D',
    FIELD_SDST = 'K',
    FIELD_SOURCE = 'S', /* the next of ROLE_SRC0 and on */
    FIELD_INDEX = 'I',  /* ROLE_SRC3 */
    FIELD_ADDEND = 'Z', /* ROLE_SRC2 */
    FIELD_ADDRESS = 'A',
    FIELD_DATA = 'V',
    FIELD_DATA1 = 'W',
    FIELD_BASE = 'B',
    FIELD_SAMPLER = 'P',
    FIELD_SOFFSET = 'O',
    FIELD_TIED = 'T', /* says again what another operand says */
    FIELD_TARGET = 'J',

    FIELD_IGNORED = '-',
    FIELD_MODIFIERS = 'm',       /* of the next source */
    FIELD_THIRD_MODIFIERS = '+', /* of ROLE_SRC2 */
    FIELD_SCALE_MODIFIERS = 'n', /* of one scale and then the other */
    FIELD_CLAMP = 'c',
    FIELD_OMOD = 'o',
    FIELD_IMMEDIATE = 'i',
    FIELD_SECOND_OFFSET = 'j',
    FIELD_CACHE_POLICY = 'p',
    FIELD_GLC = 'g',
    FIELD_SLC = 's',
    FIELD_TFE = 't',
    FIELD_GDS = 'd',
    FIELD_PROBE_MODE = '!',
    FIELD_BUFFER_FORMAT = 'f',
    FIELD_SDWA_DST_SELECT = '2',
    FIELD_SDWA_UNUSED = '3',
    FIELD_SDWA_SELECT0 = '0',
    FIELD_SDWA_SELECT1 = '1',
    FIELD_DPP_CONTROL = '4',
    FIELD_DPP_ROWS = '5',
    FIELD_DPP_BANKS = '6',
    FIELD_DPP_BOUND = '7',
    FIELD_CBSZ = 'x',
    FIELD_ABID = 'y',
    FIELD_BLGP = 'z',
    FIELD_TRUTH_TABLE = 'b',
    FIELD_ATTRIBUTE = 'a',
    FIELD_CHANNEL = '.',
    FIELD_PARAMETER = '#',
    FIELD_HIGH = '^',
    FIELD_DMASK = 'k',
    FIELD_UNORM = 'u',
    FIELD_R128 = 'r',
    FIELD_LWE = 'l',
    FIELD_DA = 'w',
    FIELD_D16 = 'h',
    FIELD_EXPORT_TARGET = '>',
    FIELD_VALID_MASK = 'v',
    FIELD_COMPRESSED = 'q',
    FIELD_ENABLE = 'e',
} MirField;

typedef struct Layout {
    char fields[32]; /* ends in NUL */
    unsigned count;
} Layout;

/* The releases differ in their operand lists, and a file does not say which wrote it: the list itself tells. */
Layout layout_of(const Spelling *spelling, const MirOperands *operands);

/* LLVM gives such a source other modifiers than it gives an integer. */
static inline bool type_is_float(DataType type) {
    return type == TYPE_F16 || type == TYPE_BF16 || type == TYPE_F32 || type == TYPE_F64 || type == TYPE_V2F16 ||
           type == TYPE_V2BF16 || type == TYPE_V2F32;
}
