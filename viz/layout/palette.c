#include "viz/layout/palette.h"

/* A terminal's colours are those of xterm's 256. Text keeps the terminal's own, to suit a light ground too. */
#define UNIT(colour, letter, xterm)                                                                                    \
    { colour, letter, "38;5;16;48;5;" #xterm }
#define STALL(colour, letter, xterm)                                                                                   \
    { colour, letter, "38;5;" #xterm, TEXTURE_HATCHED }
#define LINE(colour, xterm)                                                                                            \
    { colour, U'═', "38;5;" #xterm }

const Palette palette = {
    .ground = {0x12151b},
    .panel = {0x1b2029},
    .stripe = {0x171b23},
    .squeeze = {0x222835, 0, NULL, TEXTURE_HATCHED},
    .grid = {0x232935},
    .edge = {0x3a4353},
    .selection = {0x27344b},
    .button = {0x2c3442},
    .veil = {0x242b38, ' '},
    .text = {0xd2d8e2},
    .note = {0xa9b3c2},
    .faint = {0x808b9c, 0, "2"},
    .strong = {0xffffff, 0, "1"},
    .accent = {0x8fb8ff, 0, "1;34"},
    .on_unit = {0x10131a},
    .lane_on = {0x5fd0c5, '#', "36"},
    .lane_off = {0x343c4a, '.', "2"},
    .heat = {0xc98a3c},
    .written = {0x8fdc9a, 0, "32"},
    .severities = {{0xff5257, '!', "1;31"}, {0xff4dff, '!', "1;35"}, {0xd0faff, '!', "1;36"}},
    .severity_grounds = {{0x3d1a1f}, {0x3a1a40}, {0x17353f}},
    .activities =
        {
            [PIPE_NONE] = UNIT(0xaab3c0, 'I', 249),
            [PIPE_VALU] = UNIT(0x62c875, 'V', 77),
            [PIPE_MATRIX] = UNIT(0x35d6d0, 'M', 44),
            [PIPE_SCALAR] = UNIT(0x62a8ff, 'S', 75),
            [PIPE_VMEM] = UNIT(0xf5b73e, 'G', 214),
            [PIPE_LDS] = UNIT(0xb98cff, 'L', 141),
            [PIPE_BRANCH] = UNIT(0xf29ccb, 'B', 218),
            [PIPE_EXPORT] = UNIT(0xe2e85e, 'X', 191),
            [ACTIVITY_STALL + CAUSE_NOP] = STALL(0x646c79, 'n', 245),
            [ACTIVITY_STALL + CAUSE_SLEEP] = STALL(0x41457a, 'z', 61),
            [ACTIVITY_STALL + CAUSE_BARRIER] = STALL(0x23606b, 'b', 30),
            [ACTIVITY_STALL + CAUSE_BRANCH] = STALL(0x74465e, 'j', 132),
            [ACTIVITY_STALL + CAUSE_INTERLOCK] = STALL(0x7d6a62, 'i', 138),
            [ACTIVITY_STALL + CAUSE_VMCNT] = STALL(0x725420, 'v', 136),
            [ACTIVITY_STALL + CAUSE_EXPCNT] = STALL(0x65692a, 'e', 100),
            [ACTIVITY_STALL + CAUSE_LGKMCNT] = STALL(0x544080, 'l', 97),
            [ACTIVITY_STALL + CAUSE_COUNTER_FULL] = STALL(0x8a4526, 'f', 130),
            [ACTIVITY_STALL + CAUSE_SCALAR_RESULT] = STALL(0x2d5a94, 'r', 32),
            [ACTIVITY_STALL + CAUSE_UNIT_BUSY] = STALL(0x2f5c3a, 'u', 65),
            [ACTIVITY_STALL + CAUSE_BANK_CONFLICT] = STALL(0x96348c, 'c', 163),
            [ACTIVITY_STALL + CAUSE_ARBITRATION] = STALL(0x39404d, '.', 244),
        },
    .results =
        {
            [PIPE_NONE] = LINE(0x7f8794, 245),
            [PIPE_VALU] = LINE(0x53a862, 71),
            [PIPE_MATRIX] = LINE(0x2db5b0, 37),
            [PIPE_SCALAR] = LINE(0x528ed8, 68),
            [PIPE_VMEM] = LINE(0xcf9b35, 172),
            [PIPE_LDS] = LINE(0x9c77d8, 140),
            [PIPE_EXPORT] = LINE(0xbcc14f, 142),
        },
    .tracks =
        {
            [COUNTER_VM] = {0xb5882f, 0, "38;5;172"},
            [COUNTER_EXP] = {0xa3a844, 0, "38;5;142"},
            [COUNTER_LGKM] = {0x8a69c0, 0, "38;5;140"},
            [TRACK_LANES] = {0x3f938c, 0, "36"},
        },
};
