#include "traces/format/codes.h"

#include <string.h>
#include <zlib.h>

#define CODES(name, count, ...)                                                                                        \
    static const uint8_t name##_values[] = {__VA_ARGS__};                                                              \
    _Static_assert(sizeof name##_values == (count), "a new value needs a code");                                       \
    const CodeList name = {name##_values, count}

CODES(cause_codes, CAUSE_COUNT, CAUSE_ARBITRATION, CAUSE_NOP, CAUSE_SLEEP, CAUSE_BARRIER, CAUSE_BRANCH, CAUSE_INTERLOCK,
      CAUSE_VMCNT, CAUSE_EXPCNT, CAUSE_LGKMCNT, CAUSE_COUNTER_FULL, CAUSE_SCALAR_RESULT, CAUSE_UNIT_BUSY,
      CAUSE_BANK_CONFLICT);
CODES(pipe_codes, PIPE_COUNT, PIPE_NONE, PIPE_VALU, PIPE_MATRIX, PIPE_SCALAR, PIPE_VMEM, PIPE_LDS, PIPE_BRANCH,
      PIPE_EXPORT);
CODES(preset_codes, PRESET_LANES + 1, PRESET_VALUE, PRESET_GROUP_X, PRESET_GROUP_Y, PRESET_GROUP_Z, PRESET_GROUP_INFO,
      PRESET_ITEM_X, PRESET_ITEM_Y, PRESET_ITEM_Z, PRESET_ITEM_XY, PRESET_ITEM_XYZ, PRESET_LANES);
CODES(program_kind_codes, PROGRAM_MIR + 1, PROGRAM_CODE_OBJECT, PROGRAM_ASSEMBLY, PROGRAM_LISTING, PROGRAM_MIR);
CODES(region_kind_codes, REGION_RUNTIME + 1, REGION_BUFFER, REGION_IMAGE, REGION_RUNTIME);
CODES(finding_kind_codes, KIND_COUNT, KIND_WAIT_STATE, KIND_WAITCNT, KIND_LDS_RACE, KIND_OUT_OF_BOUNDS, KIND_KILL,
      KIND_HANG, KIND_UNINITIALIZED, KIND_NEEDLESS);
CODES(severity_codes, SEVERITY_NOTE + 1, SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE);
CODES(doubt_codes, DOUBT_INLINE_ASSEMBLY + 1, DOUBT_NONE, DOUBT_CONTESTED, DOUBT_XNACK, DOUBT_ADDRESSES,
      DOUBT_INLINE_ASSEMBLY);

uint8_t code_of(const CodeList *list, unsigned value) {
    const uint8_t *found = memchr(list->values, (int)value, list->count);
    g_assert(found);
    return found - list->values;
}

typedef struct RegisterCodes {
    Reg first;
    unsigned count, code;
} RegisterCodes;

/* In the order of their codes. */
static const RegisterCodes register_codes[] = {
    {REG_S0, 106, 0},           {REG_VCC, 2, 106},        {REG_TTMP0, 16, 108}, {REG_M0, 1, 124},  {REG_EXEC, 2, 126},
    {REG_FLAT_SCRATCH, 2, 128}, {REG_XNACK_MASK, 2, 130}, {REG_TBA, 2, 132},    {REG_TMA, 2, 134}, {REG_SCC, 1, 136},
    {REG_MODE, 1, 137},         {REG_V0, 256, 256},       {REG_A0, 256, 512},
};

#define FOR_EACH_RANGE(range)                                                                                          \
    for (const RegisterCodes *range = register_codes; range < register_codes + G_N_ELEMENTS(register_codes); range++)

unsigned register_code(Reg reg) {
    FOR_EACH_RANGE (range)
        if (reg >= range->first && reg < range->first + range->count)
            return range->code + reg - range->first;
    g_assert_not_reached();
}

bool register_of_code(uint64_t code, Reg *reg) {
    FOR_EACH_RANGE (range)
        if (code - range->code < range->count) {
            *reg = range->first + code - range->code;
            return true;
        }
    return false;
}

uint32_t wave_state_hash(const Wave *wave, unsigned vgpr_count) {
    static const Lanes zeros;
    uint32_t crc = 0, scalars[SCALAR_REG_COUNT][2], scalar_count = 0;
    FOR_EACH_RANGE (range)
        for (uint32_t i = 0; range->first < REG_V0 && i < range->count; i++) {
            scalars[scalar_count][0] = range->code + i;
            scalars[scalar_count][1] = wave->scalar[range->first + i];
            scalar_count += wave->scalar[range->first + i] != 0;
        }
    crc = crc32(crc, (const Bytef *)scalars, scalar_count * sizeof *scalars);
    for (unsigned i = 0; i < wave->vector_count; i++) {
        if (memcmp(wave->vector[i].u32, zeros.u32, sizeof zeros) == 0)
            continue;
        const uint32_t code = register_code(i < vgpr_count ? REG_V0 + i : REG_A0 + i - vgpr_count);
        crc = crc32(crc32(crc, (const Bytef *)&code, sizeof code), (const Bytef *)&wave->vector[i], sizeof zeros);
    }
    return crc;
}
