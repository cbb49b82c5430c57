/* VALU instructions with their modifiers, and exports. */
#include "isa/encoding/dpp.h"
#include "isa/encoding/printer.h"

/* The encoding is named only where the instruction has a choice. */
static const char *encoding_suffix(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const Format shortest = opcode_encoding(target, inst->opcode).format;
    if (!info->shapes[0] || shortest == FORMAT_VOP3 || shortest == FORMAT_VOP3P)
        return "";
    if (inst->flags & INST_DPP)
        return "_dpp";
    if (inst->flags & INST_SDWA)
        return inst->format == FORMAT_VOPC && target_in(target, ONLY(GFX8)) ? "" : "_sdwa";
    if (info->traits & (NO_VOP3 | LITERAL_SRC1 | LITERAL_SRC2 | IGNORES_EXEC) ||
        (shortest == FORMAT_VINTRP && !target_in(target, SINCE(GFX8))))
        return "";
    return inst->format == FORMAT_VOP3 ? "_e64" : "_e32";
}

/* " name:[0,1,0]", unless the bits are `usual`. */
static void print_bit_list(Printer *printer, const char *name, unsigned bits, unsigned count, unsigned usual) {
    if (((bits ^ usual) & ((1u << count) - 1)) == 0)
        return;
    g_string_append(printer->out, name);
    for (unsigned i = 0; i < count; i++)
        print_number(printer->out, i ? "," : ":[", bits >> i & 1);
    g_string_append_c(printer->out, ']');
}

static unsigned sources_flagged(const Inst *inst, OperandFlag flag) {
    unsigned mask = 0;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->flags & flag)
            mask |= 1u << (operand->role - ROLE_SRC0);
    return mask;
}

static unsigned source_count(const OpInfo *info) {
    return info->shapes[3] ? 3 : info->shapes[2] ? 2 : 1;
}

static void print_output_modifiers(Printer *printer) {
    static const char *const omods[] = {"", " mul:2", " mul:4", " div:2"};
    print_if(printer, printer->inst->flags & INST_CLAMP, " clamp");
    g_string_append(printer->out, omods[printer->inst->omod]);
}

static void print_sdwa(Printer *printer) {
    static const char *const selects[] = {"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"};
    static const char *const unused[] = {"PAD", "SEXT", "PRESERVE"};
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    print_output_modifiers(printer);
    if (inst->format != FORMAT_VOPC && info->shapes[0] && !(info->traits & WHOLE_DST))
        g_string_append_printf(printer->out, " dst_sel:%s dst_unused:UNUSED_%s", selects[inst->sdwa.dst_sel],
                               unused[inst->sdwa.dst_unused]);
    for (unsigned source = 0; source < 2 && info->shapes[1 + source]; source++)
        g_string_append_printf(printer->out, " src%u_sel:%s", source, selects[inst->sdwa.src_sel[source]]);
}

static void print_dpp(Printer *printer) {
    const Inst *inst = printer->inst;
    const DppControl *control = dpp_control_find(printer->target, inst->dpp.control);
    if (!control) /* from MIR, which does not check */
        return;
    g_string_append(g_string_append_c(printer->out, ' '), control->text);
    if (control->last == DPP_LAST_QUAD_PERM) {
        print_quad(g_string_append_c(printer->out, '['), inst->dpp.control);
        g_string_append_c(printer->out, ']');
    } else if (control->first != control->last) {
        print_number(printer->out, "", inst->dpp.control & 15);
    }
    print_hex(printer->out, " row_mask:", inst->dpp.row_mask);
    print_hex(printer->out, " bank_mask:", inst->dpp.bank_mask);
    print_if(printer, inst->dpp.bound_ctrl, " bound_ctrl:1");
}

static void print_matrix(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    print_bit_list(printer, " op_sel", inst->op_sel, 3, 0);
    print_bit_list(printer, " op_sel_hi", inst->op_sel_hi, 3, info->traits & SCALED ? 7 : 0);
    print_nonzero(printer, " cbsz:", inst->matrix.cbsz);
    print_nonzero(printer, " abid:", inst->matrix.abid);
    if (shape_type(info->shapes[0]) == TYPE_F64 && target_in(printer->target, SINCE(GFX942)))
        print_bit_list(printer, " neg", inst->matrix.blgp, 3, 0);
    else if (!(info->traits & SPARSE))
        print_nonzero(printer, " blgp:", inst->matrix.blgp);
}

static void print_packed(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    const unsigned count = source_count(info);
    const bool has_halves = count > 1 && shape_type(info->shapes[1]) != TYPE_U32;
    if (has_halves) {
        print_bit_list(printer, " op_sel", inst->op_sel, count, 0);
        print_bit_list(printer, " op_sel_hi", inst->op_sel_hi, count, info->traits & MIXED ? 0 : 7);
    }
    if (!(info->traits & MIXED)) {
        print_bit_list(printer, " neg_lo", sources_flagged(inst, OPERAND_NEG), count, 0);
        print_bit_list(printer, " neg_hi", sources_flagged(inst, OPERAND_NEG_HI), count, 0);
    }
    print_output_modifiers(printer);
}

static void print_plain(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    if (info->traits & HAS_TRUTH_TABLE && inst->truth_table)
        (inst->truth_table <= 10 ? print_number : print_hex)(printer->out, " bitop3:", inst->truth_table);
    if (info->flags & OPF_INTERP)
        print_output_modifiers(printer);
    if (info->traits & SWAPS) {
        print_if(printer, inst->op_sel & 2, " bound_ctrl:1");
        print_if(printer, inst->op_sel & 1, " fi:1");
    } else {
        /* The result's bit comes last. */
        const unsigned count = info->traits & PLACES_BYTE ? 3 : source_count(info);
        const unsigned sources = inst->op_sel & ((1u << count) - 1);
        print_bit_list(printer, " op_sel", sources | (inst->op_sel >> 3) << count, count + 1, 0);
    }
    if (!(info->flags & OPF_INTERP))
        print_output_modifiers(printer);
}

static void print_interpolation(Printer *printer) {
    static const char *const parameters[] = {"p10", "p20", "p0"};
    const Inst *inst = printer->inst;
    if (!print_role(printer, ROLE_SRC0)) {
        if (inst->interp.parameter < G_N_ELEMENTS(parameters))
            g_string_append(print_separator(printer), parameters[inst->interp.parameter]);
        else
            print_number(print_separator(printer), "invalid_param_", inst->interp.parameter);
    }
    g_string_append_printf(print_separator(printer), "attr%u.%c", inst->interp.attribute, "xyzw"[inst->interp.channel]);
    print_role(printer, ROLE_SRC2);
    print_if(printer, inst->interp.high, " high");
}

void print_vector(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    g_string_append(printer->out, encoding_suffix(printer->target, inst));
    print_role(printer, ROLE_DST);
    if (info->flags & OPF_INTERP)
        print_interpolation(printer);
    else
        for (Role role = ROLE_SDST; role <= ROLE_SRC4; role++)
            if (role != ROLE_SRC2 || !(info->traits & ACCUMULATES))
                print_role(printer, role);

    if (inst->flags & INST_SDWA)
        print_sdwa(printer);
    else if (inst->flags & INST_DPP)
        print_dpp(printer);
    else if (info->flags & OPF_MATRIX)
        print_matrix(printer);
    else if (inst->format == FORMAT_VOP3P)
        print_packed(printer);
    else
        print_plain(printer);
}

static void print_export_target(GString *out, unsigned target) {
    static const struct {
        const char *name;
        unsigned first, count;
    } kinds[] = {{" mrt", 0, 8}, {" mrtz", 8, 1}, {" null", 9, 1}, {" pos", 12, 4}, {" param", 32, 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (target - kinds[i].first < kinds[i].count) {
            g_string_append(out, kinds[i].name);
            if (kinds[i].count > 1)
                print_number(out, "", target - kinds[i].first);
            return;
        }
    print_number(out, " invalid_target_", target);
}

void print_export(Printer *printer) {
    const Inst *inst = printer->inst;
    print_export_target(printer->out, inst->export.target);
    for (Role role = ROLE_SRC0; role <= ROLE_SRC3; role++)
        print_role_or_off(printer, role);
    print_if(printer, inst->export.done, " done");
    print_if(printer, inst->export.compressed, " compr");
    print_if(printer, inst->export.valid_mask, " vm");
}
