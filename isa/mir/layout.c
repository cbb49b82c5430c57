#include "isa/mir/layout.h"

enum { MOST_SETTINGS = 7 };

/* The settings that end a memory instruction, by how many of them there are. Up to LLVM 12 each cache bit is an
 * operand; from 13 they share one. */
typedef const char *Tails[MOST_SETTINGS];
static const Tails buffer_tails = {[1] = "p", [2] = "p-", [3] = "pt-", [4] = "gs--", [5] = "gst--"};
static const Tails atomic_tails = {[1] = "p", [2] = "gs"};
static const Tails flat_tails = {[1] = "p", [2] = "gs", [3] = "gs-"};
static const Tails scalar_tails = {[1] = "p", [2] = "g-"};
static const Tails image_tails = {[4] = "prlw", [5] = "prtlw", [6] = "gsrtlw"};

static void add(Layout *layout, const char *fields) {
    while (*fields && layout->count + 1 < sizeof layout->fields)
        layout->fields[layout->count++] = *fields++;
}

static void add_if(Layout *layout, bool wanted, const char *fields) {
    if (wanted)
        add(layout, fields);
}

/* How many operands the layout has no field for yet. */
static int left_over(const Layout *layout, const MirOperands *operands) {
    return (int)operands->count - (int)layout->count;
}

static int numbers_next(const Layout *layout, const MirOperands *operands) {
    size_t end = layout->count;
    while (end < operands->count && operands->items[end].kind == MIR_NUMBER)
        end++;
    return (int)(end - layout->count);
}

static void add_tail(Layout *layout, const Tails tails, int count) {
    if (count > 0 && count < MOST_SETTINGS && tails[count])
        add(layout, tails[count]);
}

static bool has_result(const MirOperands *operands) {
    return operands->count && operands->items[0].defines;
}

static void lay_out_scalar(Layout *layout, const OpInfo *info) {
    add_if(layout, info->shapes[0], "D");
    add_if(layout, info->format == FORMAT_SOPK && info->traits & READS_DST, "T");
    add_if(layout, info->shapes[1], "S");
    add_if(layout, info->shapes[2], "S");
    add_if(layout, info->immediate, info->immediate == IMMEDIATE_BRANCH ? "J" : "i");
}

static void lay_out_scalar_memory(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    add_if(layout, has_result(operands), "D");
    add_if(layout, info->flags & (OPF_STORE | OPF_ATOMIC), "V");
    add_if(layout, info->immediate, "!");
    add_if(layout, info->access.count || info->shapes[1], "B");
    add_if(layout, spelling->flags & INST_SCALAR_ADDRESS, "O");
    add_if(layout, spelling->flags & INST_IMMEDIATE_OFFSET, "i");
    add_tail(layout, scalar_tails, numbers_next(layout, operands));
}

static void lay_out_buffer(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    if (!info->access.count) {
        add(layout, "p");
        return;
    }
    const bool moves_lds = spelling->flags & INST_LDS;
    add_if(layout, has_result(operands), moves_lds ? "T" : "D");
    add_if(layout, info->flags & (OPF_STORE | OPF_ATOMIC) && !moves_lds, "V");
    add_if(layout, spelling->flags & (INST_OFFEN | INST_IDXEN | INST_ADDR64), "A");
    add(layout, info->format == FORMAT_MTBUF ? "BOif" : "BOi");
    add_tail(layout, info->flags & OPF_ATOMIC ? atomic_tails : buffer_tails, numbers_next(layout, operands));
}

static void lay_out_flat(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    const bool has_data = info->flags & (OPF_STORE | OPF_ATOMIC), has_base = spelling->flags & INST_SCALAR_ADDRESS;
    add_if(layout, has_result(operands), "D");
    if (info->format == FORMAT_SCRATCH) {
        add_if(layout, has_data, "V");
        add_if(layout, spelling->flags & INST_OFFEN, "A");
        add_if(layout, has_base, "B");
    } else if (has_base && left_over(layout, operands) > 0 && operands->items[layout->count].reg < REG_V0) {
        add(layout, "BA"); /* a load, from LLVM 12 on */
    } else {
        add(layout, has_data ? "AV" : "A");
        add_if(layout, has_base, "B");
    }
    add(layout, "i");
    add_tail(layout, flat_tails, numbers_next(layout, operands));
}

static void lay_out_lds(Layout *layout, const OpInfo *info) {
    add_if(layout, info->shapes[0], "D");
    add_if(layout, info->shapes[1], "A");
    add_if(layout, info->shapes[2], "V");
    add_if(layout, info->shapes[3], "W");
    add(layout, info->access.flags & ACCESS_PAIR ? "ijd" : "id");
}

static void lay_out_image(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    const bool has_d16 = !(info->flags & OPF_ATOMIC) && !strstr(info->name, "_PCK") && !strstr(info->name, "_GET_");
    add_if(layout, has_result(operands), "D");
    add_if(layout, info->flags & (OPF_STORE | OPF_ATOMIC), "V");
    add(layout, info->flags & OPF_SAMPLER ? "ABPku" : "ABku");
    add_tail(layout, image_tails, numbers_next(layout, operands) - has_d16);
    add_if(layout, has_d16, "h");
}

static void lay_out_matrix(Layout *layout, const OpInfo *info, const MirOperands *operands) {
    if (info->traits & SPARSE) {
        add(layout, "DSSIxy");
        return;
    }
    const int scale_operands = info->traits & SCALED ? 4 : 0;
    add(layout, "DSSS");
    add(layout, left_over(layout, operands) - scale_operands == 2 ? "xz" : "xyz");
    add_if(layout, scale_operands, "SSnn");
}

static void lay_out_interpolation(Layout *layout, const Spelling *spelling) {
    const OpInfo *info = &op_table[spelling->opcode];
    const bool wide = spelling->format == FORMAT_VOP3;
    add(layout, !wide && info->traits & READS_DST ? "DT" : "D");
    add(layout, !info->shapes[1] ? "#a." : wide ? "mSa." : "Sa.");
    add_if(layout, info->shapes[3], "+Z");
    add_if(layout, info->format == FORMAT_VOP3, "^");
    add_if(layout, wide, "co");
}

/* LLVM leaves the accumulator of v_pk_fmac_f16 out. */
static bool lists_accumulator(const Spelling *spelling) {
    return op_table[spelling->opcode].traits & ACCUMULATES && spelling->opcode != OP_V_PK_FMAC_F16;
}

/* Those that the line lists. The short encodings have VCC as their mask without saying so. */
static int source_count(const Spelling *spelling) {
    const OpInfo *info = &op_table[spelling->opcode];
    int count = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(info->shapes); i++)
        count += info->shapes[i] && (!(info->shapes[i] & SHAPE_MASK) || spelling->format == FORMAT_VOP3);
    return count - (info->traits & ACCUMULATES && !lists_accumulator(spelling));
}

/* `room` is how many operands the sources and what follows them can take up. Either all sources have modifiers or
 * none has, except that a last one with no room for them has none: a mask, a class, an accumulator. */
static void add_sources(Layout *layout, int count, int room, bool with_modifiers) {
    for (int i = 0; i < count; i++) {
        const bool modified = with_modifiers && room >= 2;
        add(layout, modified ? "mS" : "S");
        room -= 1 + modified;
    }
}

static void lay_out_sdwa(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const int count = source_count(spelling), selected = MIN(count, 2);
    add_sources(layout, count, 2 * selected + count - selected, true);
    static const Tails tails = {[1] = "c", [2] = "co", [3] = "c23", [4] = "co23"};
    add_tail(layout, tails, left_over(layout, operands) - selected);
    add(layout, selected == 2 ? "01" : "0");
}

static void lay_out_dpp(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const int count = source_count(spelling);
    add_if(layout, count && !lists_accumulator(spelling), "T");
    const int room = left_over(layout, operands) - 4;
    add_sources(layout, count, room, room > count);
    add(layout, "4567");
}

static void lay_out_wide(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    const int count = source_count(spelling), room = left_over(layout, operands);
    const int most_without_modifiers = count + (type_is_float(info->shapes[1] & UINT8_MAX) ? 0 : count == 1 ? 2 : 1);
    add_sources(layout, count, room, room > most_without_modifiers);
    if (spelling->opcode == OP_V_BITOP3_B16 || spelling->opcode == OP_V_BITOP3_B32)
        add(layout, "b");
    else if (info->traits & MERGES_DST && !(info->traits & MIXED))
        add_if(layout, count == 2 && numbers_next(layout, operands), "+"); /* a byte select, as a third source's */
    else if (!strstr(info->name, "_SCALEF32_") && !strstr(info->name, "_ASHR_PK_")) /* which have no clamp */
        add(layout, type_is_float(info->shapes[0] & UINT8_MAX) && spelling->format == FORMAT_VOP3 ? "co" : "c");
}

static void lay_out_vector(Layout *layout, const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    const bool wide = spelling->format == FORMAT_VOP3 || spelling->format == FORMAT_VOP3P;
    add_if(layout, spelling->format == FORMAT_VOPC ? has_result(operands) : info->shapes[0], "D");
    add_if(layout, wide && info->traits & CARRY_OUT, "K");
    if (info->traits & SWAPS)
        add(layout, "S");
    else if (spelling->flags & INST_SDWA)
        lay_out_sdwa(layout, spelling, operands);
    else if (spelling->flags & INST_DPP)
        lay_out_dpp(layout, spelling, operands);
    else if (wide)
        lay_out_wide(layout, spelling, operands);
    else
        add_sources(layout, source_count(spelling), 0, false);
}

Layout layout_of(const Spelling *spelling, const MirOperands *operands) {
    const OpInfo *info = &op_table[spelling->opcode];
    Layout layout = {0};
    if (info->flags & OPF_MATRIX)
        lay_out_matrix(&layout, info, operands);
    else if (info->flags & OPF_INTERP)
        lay_out_interpolation(&layout, spelling);
    else if (info->unit == UNIT_VALU)
        lay_out_vector(&layout, spelling, operands);
    else if (info->unit == UNIT_SMEM)
        lay_out_scalar_memory(&layout, spelling, operands);
    else if (info->unit == UNIT_LDS)
        lay_out_lds(&layout, info);
    else if (info->unit == UNIT_EXPORT)
        add(&layout, ">SSSSvqe");
    else if (info->format == FORMAT_MIMG)
        lay_out_image(&layout, spelling, operands);
    else if (info->format == FORMAT_MUBUF || info->format == FORMAT_MTBUF)
        lay_out_buffer(&layout, spelling, operands);
    else if (info->unit == UNIT_VMEM)
        lay_out_flat(&layout, spelling, operands);
    else
        lay_out_scalar(&layout, info);
    return layout;
}
