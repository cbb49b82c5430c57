/* Memory instructions with their offsets, formats and cache bits. */
#include "isa/encoding/printer.h"
#include "isa/opcodes/image_address.h"
#include "isa/opcodes/operands.h"

/* An atomic that returns into its data names those registers once. */
static void print_data(Printer *printer) {
    if (!print_role(printer, ROLE_DATA))
        print_role(printer, ROLE_DST);
}

static void print_cache_bits(Printer *printer) {
    const Inst *inst = printer->inst;
    const bool has_scopes = target_in(printer->target, SINCE(GFX942)) && inst->format != FORMAT_SMEM;
    print_if(printer, inst->flags & INST_GLC, has_scopes ? " sc0" : " glc");
    print_if(printer, inst->flags & INST_SLC, has_scopes ? " nt" : " slc");
    print_if(printer, inst->flags & INST_SCC, has_scopes ? " sc1" : " scc");
}

static void print_scalar_memory(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    if (info->immediate)
        (inst->probe_mode <= 64 ? print_number : print_hex)(print_separator(printer), "", inst->probe_mode);
    print_data(printer);
    if (!print_role(printer, ROLE_BASE))
        return;
    const bool counts_dwords = !target_in(printer->target, SINCE(GFX8));
    const int64_t offset = !counts_dwords    ? inst->immediate
                           : inst->size == 8 ? (int64_t)inst->literal
                                             : inst->immediate / 4;
    if (!print_role(printer, ROLE_OFFSET))
        print_hex(print_separator(printer), "", offset);
    else if (inst->flags & INST_IMMEDIATE_OFFSET)
        print_hex(printer->out, " offset:", offset);
    if (info->access.count)
        print_cache_bits(printer);
}

static bool is_power_of_two(unsigned value) {
    return value && !(value & (value - 1));
}

/* A lane reads lane (own & and_mask | or_mask) ^ xor_mask of its group of 32. */
static void print_swizzle_masks(GString *out, unsigned and_mask, unsigned or_mask, unsigned xor_mask) {
    const unsigned group = 32 - and_mask;
    if (and_mask == 31 && !or_mask && is_power_of_two(xor_mask)) {
        print_number(out, "SWAP,", xor_mask);
    } else if (and_mask == 31 && !or_mask && xor_mask && is_power_of_two(xor_mask + 1)) {
        print_number(out, "REVERSE,", xor_mask + 1);
    } else if (group > 1 && is_power_of_two(group) && or_mask < group && !xor_mask) {
        g_string_append_printf(out, "BROADCAST,%u,%u", group, or_mask);
    } else {
        const unsigned from_0 = or_mask ^ xor_mask, from_1 = (and_mask | or_mask) ^ xor_mask;
        g_string_append(out, "BITMASK_PERM,\"");
        for (int i = 4; i >= 0; i--)
            g_string_append_c(out, "0pi1"[(from_0 >> i & 1) << 1 | (from_1 >> i & 1)]);
        g_string_append_c(out, '"');
    }
}

static void print_swizzle(Printer *printer, unsigned pattern) {
    GString *out = printer->out;
    const bool rotates = pattern >= 0xc000 && target_in(printer->target, SINCE(GFX9));
    if (!pattern || (pattern >= 0x8100 && !rotates)) {
        print_nonzero(printer, " offset:", pattern);
        return;
    }
    g_string_append(out, " offset:swizzle(");
    if (pattern >= 0xe000)
        print_number(out, "FFT,", pattern & 31);
    else if (rotates)
        g_string_append_printf(out, "ROTATE,%u,%u", pattern >> 10 & 1, pattern >> 5 & 31);
    else if (pattern >= 0x8000)
        print_quad(g_string_append(out, "QUAD_PERM,"), pattern);
    else
        print_swizzle_masks(out, pattern & 31, pattern >> 5 & 31, pattern >> 10 & 31);
    g_string_append_c(out, ')');
}

static void print_data_share(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    print_role(printer, ROLE_DST);
    for (Role role = ROLE_ADDRESS; role <= ROLE_DATA1; role++)
        print_role(printer, role);
    if (info->immediate == IMMEDIATE_SWIZZLE) {
        print_swizzle(printer, inst->immediate);
    } else if (info->access.flags & ACCESS_PAIR) {
        print_nonzero(printer, " offset0:", inst->immediate & 0xff);
        print_nonzero(printer, " offset1:", inst->immediate >> 8);
    } else {
        print_nonzero(printer, " offset:", inst->immediate);
    }
    print_if(printer, inst->flags & INST_GDS, " gds");
}

/* The usual format, 8 bits UNORM, is left out. */
static void print_buffer_format(Printer *printer) {
    static const char *const data[] = {"INVALID",     "8",        "16",          "8_8",        "32",      "16_16",
                                       "10_11_11",    "11_11_10", "10_10_10_2",  "2_10_10_10", "8_8_8_8", "32_32",
                                       "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"};
    static const char *const numbers[] = {"UNORM", "SNORM", "USCALED",    "SSCALED",
                                          "UINT",  "SINT",  "RESERVED_6", "FLOAT"};
    const unsigned data_format = printer->inst->typed.data_format, number_format = printer->inst->typed.number_format;
    if (data_format == 1 && !number_format)
        return;
    g_string_append(printer->out, " format:[");
    if (data_format != 1)
        g_string_append_printf(printer->out, "BUF_DATA_FORMAT_%s%s", data[data_format], number_format ? "," : "");
    if (number_format)
        g_string_append_printf(printer->out, "BUF_NUM_FORMAT_%s",
                               number_format == 6 && !target_in(printer->target, SINCE(GFX8)) ? "SNORM_OGL"
                                                                                              : numbers[number_format]);
    g_string_append_c(printer->out, ']');
}

static void print_buffer(Printer *printer) {
    const Inst *inst = printer->inst;
    const OpInfo *info = inst_info(inst);
    const bool stores_lds = info->traits & MOVES_LDS;
    if (!info->access.count) {
        if (target_in(printer->target, SINCE(GFX942)))
            print_cache_bits(printer);
        return;
    }
    print_data(printer);
    if (!stores_lds)
        print_role_or_off(printer, ROLE_ADDRESS);
    print_role(printer, ROLE_BASE);
    print_role(printer, ROLE_OFFSET);
    if (inst->format == FORMAT_MTBUF)
        print_buffer_format(printer);
    print_if(printer, inst->flags & INST_IDXEN, " idxen");
    print_if(printer, inst->flags & INST_OFFEN, " offen");
    print_if(printer, inst->flags & INST_ADDR64, " addr64");
    print_nonzero(printer, " offset:", inst->immediate);
    print_if(printer, stores_lds, " lds");
    print_cache_bits(printer);
    print_if(printer, inst->flags & INST_LDS && !stores_lds, " lds");
    print_if(printer, inst->flags & INST_TFE, " tfe");
}

/* llvm-objdump's widths are not all those that the instruction uses. */
static void print_image(Printer *printer) {
    enum { LISTED_DESCRIPTOR_SGPRS = 8 };
    const Inst *inst = printer->inst;
    const Operand *data = inst_operand(inst, ROLE_DATA) ?: inst_operand(inst, ROLE_DST);
    registers_print(print_separator(printer), data->reg, data->count - lwe_adds_status(inst));
    registers_print(print_separator(printer), inst_operand(inst, ROLE_ADDRESS)->reg, image_listed_addresses(inst));
    registers_print(print_separator(printer), inst_operand(inst, ROLE_BASE)->reg, LISTED_DESCRIPTOR_SGPRS);
    print_role(printer, ROLE_SAMPLER);
    if (inst->image.dmask)
        print_hex(printer->out, " dmask:", inst->image.dmask);
    print_if(printer, inst->image.unorm, " unorm");
    print_cache_bits(printer);
    print_if(printer, inst->image.r128, " r128");
    print_if(printer, inst->image.a16, " a16");
    print_if(printer, inst->flags & INST_TFE, " tfe");
    print_if(printer, inst->image.lwe, " lwe");
    print_if(printer, inst->image.da, " da");
    print_if(printer, inst->image.d16, " d16");
}

static void print_flat(Printer *printer) {
    const Inst *inst = printer->inst;
    print_role(printer, ROLE_DST);
    print_role_or_off(printer, ROLE_ADDRESS);
    print_role(printer, ROLE_DATA);
    if (inst->format != FORMAT_FLAT)
        print_role_or_off(printer, ROLE_BASE);
    print_nonzero(printer, " offset:", inst->immediate);
    print_cache_bits(printer);
    print_if(printer, inst->flags & INST_LDS && !(inst_info(inst)->traits & MOVES_LDS), " lds");
}

void print_memory(Printer *printer) {
    switch (inst_info(printer->inst)->format) {
    case FORMAT_SMEM: print_scalar_memory(printer); break;
    case FORMAT_DS: print_data_share(printer); break;
    case FORMAT_MUBUF:
    case FORMAT_MTBUF: print_buffer(printer); break;
    case FORMAT_MIMG: print_image(printer); break;
    default: print_flat(printer); break;
    }
}
