#include "isa/opcodes/names.h"

#include <string.h>

#define ON(first, last) ISA_SPAN(ISA_GFX##first, ISA_GFX##last)

/* Where a target departs from an instruction's row. */
static const struct Spelling {
    uint16_t opcode;
    IsaSet isas;
    const char *name;
} spellings[] = {
    {OP_V_ADD_CO_U32, ON(6, 7), "v_add_i32"},
    {OP_V_SUB_CO_U32, ON(6, 7), "v_sub_i32"},
    {OP_V_SUBREV_CO_U32, ON(6, 7), "v_subrev_i32"},
    {OP_V_ADD_CO_U32, ON(8, 8), "v_add_u32"},
    {OP_V_SUB_CO_U32, ON(8, 8), "v_sub_u32"},
    {OP_V_SUBREV_CO_U32, ON(8, 8), "v_subrev_u32"},
    {OP_V_ADDC_CO_U32, ON(6, 8), "v_addc_u32"},
    {OP_V_SUBB_CO_U32, ON(6, 8), "v_subb_u32"},
    {OP_V_SUBBREV_CO_U32, ON(6, 8), "v_subbrev_u32"},
    {OP_V_MAD_LEGACY_F16, ON(8, 8), "v_mad_f16"},
    {OP_V_MAD_LEGACY_U16, ON(8, 8), "v_mad_u16"},
    {OP_V_MAD_LEGACY_I16, ON(8, 8), "v_mad_i16"},
    {OP_V_FMA_LEGACY_F16, ON(8, 8), "v_fma_f16"},
    {OP_V_DIV_FIXUP_LEGACY_F16, ON(8, 8), "v_div_fixup_f16"},
    {OP_V_INTERP_P2_LEGACY_F16, ON(8, 8), "v_interp_p2_f16"},
    {OP_V_MFMA_F32_4X4X1_16B_F32, ON(908, 90A), "v_mfma_f32_4x4x1f32"},
    {OP_V_MFMA_F32_16X16X1_4B_F32, ON(908, 90A), "v_mfma_f32_16x16x1f32"},
    {OP_V_MFMA_F32_16X16X4_F32, ON(908, 90A), "v_mfma_f32_16x16x4f32"},
    {OP_V_MFMA_F32_32X32X1_2B_F32, ON(908, 90A), "v_mfma_f32_32x32x1f32"},
    {OP_V_MFMA_F32_32X32X2_F32, ON(908, 90A), "v_mfma_f32_32x32x2f32"},
    {OP_V_MFMA_F32_4X4X4_16B_F16, ON(908, 90A), "v_mfma_f32_4x4x4f16"},
    {OP_V_MFMA_F32_16X16X4_4B_F16, ON(908, 90A), "v_mfma_f32_16x16x4f16"},
    {OP_V_MFMA_F32_16X16X16_F16, ON(908, 90A), "v_mfma_f32_16x16x16f16"},
    {OP_V_MFMA_F32_32X32X4_2B_F16, ON(908, 90A), "v_mfma_f32_32x32x4f16"},
    {OP_V_MFMA_F32_32X32X8_F16, ON(908, 90A), "v_mfma_f32_32x32x8f16"},
    {OP_V_MFMA_I32_4X4X4_16B_I8, ON(908, 90A), "v_mfma_i32_4x4x4i8"},
    {OP_V_MFMA_I32_16X16X4_4B_I8, ON(908, 90A), "v_mfma_i32_16x16x4i8"},
    {OP_V_MFMA_I32_32X32X4_2B_I8, ON(908, 90A), "v_mfma_i32_32x32x4i8"},
    {OP_V_MFMA_F32_4X4X4_16B_BF16, ON(90A, 90A), "v_mfma_f32_4x4x4bf16_1k"},
    {OP_V_MFMA_F32_16X16X4_4B_BF16, ON(90A, 90A), "v_mfma_f32_16x16x4bf16_1k"},
    {OP_V_MFMA_F32_16X16X16_BF16, ON(90A, 90A), "v_mfma_f32_16x16x16bf16_1k"},
    {OP_V_MFMA_F32_32X32X4_2B_BF16, ON(90A, 90A), "v_mfma_f32_32x32x4bf16_1k"},
    {OP_V_MFMA_F32_32X32X8_BF16, ON(90A, 90A), "v_mfma_f32_32x32x8bf16_1k"},
    {OP_V_MFMA_F64_4X4X4_4B_F64, ON(90A, 90A), "v_mfma_f64_4x4x4f64"},
    {OP_V_MFMA_F64_16X16X4_F64, ON(90A, 90A), "v_mfma_f64_16x16x4f64"},
    /* No target is printed so, but LLVM takes these. */
    {OP_V_MFMA_I32_16X16X32_I8, 0, "v_mfma_i32_16x16x32i8"},
    {OP_V_MFMA_I32_32X32X16_I8, 0, "v_mfma_i32_32x32x16i8"},
    {OP_V_MFMA_F32_16X16X8_XF32, 0, "v_mfma_f32_16x16x8xf32"},
    {OP_V_MFMA_F32_32X32X4_XF32, 0, "v_mfma_f32_32x32x4xf32"},
};

static const struct Renumbering {
    uint16_t opcode;
    IsaSet isas;
    Encoding encoding;
} renumberings[] = {
    {OP_V_MUL_LEGACY_F32, ON(90A, 950), {FORMAT_VOP3, 673}},
    {OP_V_MFMA_F32_32X32X4_2B_BF16, ON(90A, 90A), {FORMAT_VOP3P, 99}},
    {OP_V_MFMA_F32_16X16X4_4B_BF16, ON(90A, 90A), {FORMAT_VOP3P, 100}},
    {OP_V_MFMA_F32_4X4X4_16B_BF16, ON(90A, 90A), {FORMAT_VOP3P, 101}},
    {OP_V_MFMA_F32_32X32X8_BF16, ON(90A, 90A), {FORMAT_VOP3P, 102}},
    {OP_V_MFMA_F32_16X16X16_BF16, ON(90A, 90A), {FORMAT_VOP3P, 103}},
};

Encoding opcode_encoding(const Target *target, Opcode opcode) {
    const OpInfo *info = &op_table[opcode];
    const Isa isa = target->processor->isa;
    if (isa < ISA_GFX8) {
        const unsigned number = info->numbers[0], in_vop2 = number - VOP2_IN_VOP3;
        return info->format == FORMAT_VOP3 && in_vop2 < 64 ? (Encoding){FORMAT_VOP2, in_vop2}
                                                           : (Encoding){info->format, number};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(renumberings); i++)
        if (renumberings[i].opcode == opcode && renumberings[i].isas >> isa & 1)
            return renumberings[i].encoding;
    return (Encoding){info->format, info->numbers[1]};
}

static const char *mnemonic(Opcode opcode) {
    static char *names[OPCODE_COUNT];
    if (g_once_init_enter(&names[opcode]))
        g_once_init_leave(&names[opcode], g_ascii_strdown(op_table[opcode].name, -1));
    return names[opcode];
}

const char *opcode_name(const Target *target, Opcode opcode) {
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (spellings[i].opcode == opcode && spellings[i].isas >> target->processor->isa & 1)
            return spellings[i].name;
    return mnemonic(opcode);
}

static GHashTable *opcodes_by_name(void) {
    static GHashTable *opcodes;
    if (g_once_init_enter(&opcodes)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
            g_hash_table_insert(table, (char *)spellings[i].name, GUINT_TO_POINTER(spellings[i].opcode));
        for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
            if (op_table[opcode].isas)
                g_hash_table_insert(table, (char *)mnemonic(opcode), GUINT_TO_POINTER(opcode));
        g_once_init_leave(&opcodes, table);
    }
    return opcodes;
}

Opcode opcode_find(const Target *target, const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; target && i < G_N_ELEMENTS(spellings); i++)
        if (spellings[i].isas >> target->processor->isa & 1 && strcmp(spellings[i].name, lower) == 0)
            return spellings[i].opcode;
    return GPOINTER_TO_UINT(g_hash_table_lookup(opcodes_by_name(), lower));
}
