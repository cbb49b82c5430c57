#include <inttypes.h>

#include "isa/constants.h"
#include "isa/encoding/printer.h"

/* By hand, since printf would take most of the time of listing a library. */
static void print_digits(GString *out, const char *prefix, int64_t value, unsigned base) {
    char text[24], *start = text + sizeof text;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--start = "0123456789abcdef"[rest % base];
    while (rest /= base);
    if (base == 16) {
        *--start = 'x';
        *--start = '0';
    }
    if (value < 0)
        *--start = '-';
    g_string_append_len(g_string_append(out, prefix), start, text + sizeof text - start);
}

void print_number(GString *out, const char *prefix, int64_t value) {
    print_digits(out, prefix, value, 10);
}

void print_hex(GString *out, const char *prefix, int64_t value) {
    print_digits(out, prefix, value, 16);
}

void print_quad(GString *out, unsigned lanes) {
    for (unsigned lane = 0; lane < 4; lane++)
        print_number(out, lane ? "," : "", lanes >> 2 * lane & 3);
}

GString *print_separator(Printer *printer) {
    g_string_append(printer->out, printer->has_operand ? ", " : " ");
    printer->has_operand = true;
    return printer->out;
}

static bool is_16_bit(DataType type) {
    return type == TYPE_U16 || type == TYPE_I16 || type == TYPE_F16 || type == TYPE_BF16;
}

/* The number of the inline constant that has the literal's value, or CONSTANT_LITERAL. */
static unsigned inline_equivalent(const Printer *printer, const Operand *operand) {
    const DataType type = operand->type;
    const bool is_half = type == TYPE_F16 || type == TYPE_BF16;
    const uint32_t literal = is_half ? (uint16_t)printer->inst->literal : printer->inst->literal;
    const uint64_t bits = type == TYPE_F64 ? (uint64_t)literal << 32 : literal;
    const int64_t integer = type_is_64_bit(type) ? (int64_t)bits : is_half ? (int16_t)bits : (int32_t)bits;
    return inline_constant_for(printer->target, type, integer, bits);
}

static void print_inline_constant(Printer *printer, Operand operand) {
    if (operand.reg < CONSTANT_FIRST_FLOAT) {
        print_number(printer->out, "", (int32_t)constant_bits(printer->inst, &operand));
        return;
    }
    const unsigned index = operand.reg - CONSTANT_FIRST_FLOAT;
    if (operand.type == TYPE_U16 || operand.type == TYPE_I16)
        print_hex(printer->out, "", float_constants[index].f16);
    else
        g_string_append(printer->out, float_constants[index].text);
    print_if(printer, index == FLOAT_CONSTANT_COUNT - 1 && type_is_64_bit(operand.type), "309189532");
}

/* lit() marks a literal that would otherwise assemble to an inline constant. LLVM leaves it off for f64. */
static void print_literal(Printer *printer, const Operand *operand) {
    const uint32_t traits = inst_info(printer->inst)->traits, literal = printer->inst->literal;
    const unsigned equivalent = inline_equivalent(printer, operand);
    if (traits & (LITERAL_SRC1 | LITERAL_SRC2) && operand->role != ROLE_SRC0) {
        print_hex(printer->out, "", literal);
    } else if (equivalent == CONSTANT_LITERAL) {
        print_hex(printer->out, "", is_16_bit(operand->type) ? (uint16_t)literal : literal);
    } else if (operand->type == TYPE_F64 || traits & LITERAL_SRC0) {
        print_inline_constant(printer, (Operand){.reg = equivalent, .type = operand->type});
    } else {
        print_hex(printer->out, "lit(", literal);
        g_string_append_c(printer->out, ')');
    }
}

static void print_operand(Printer *printer, const Operand *operand) {
    const Inst *inst = printer->inst;
    const bool shows_modifiers = inst->format != FORMAT_VOP3P || inst_info(inst)->traits & MIXED;
    const unsigned flags = shows_modifiers ? operand->flags : 0;
    /* "-1" would be another constant. */
    const bool neg_as_call = flags & OPERAND_NEG && !operand->count && !(flags & OPERAND_ABS);
    print_if(printer, flags & OPERAND_SEXT, "sext(");
    print_if(printer, flags & OPERAND_NEG, neg_as_call ? "neg(" : "-");
    print_if(printer, flags & OPERAND_ABS, "|");
    print_if(printer, operand->count && operand->reg == REG_SCC, "src_");
    if (operand->count)
        registers_print(printer->out, operand->reg, operand->count);
    else if (operand->reg == CONSTANT_LITERAL)
        print_literal(printer, operand);
    else
        print_inline_constant(printer, *operand);
    print_if(printer, flags & OPERAND_ABS, "|");
    print_if(printer, neg_as_call, ")");
    print_if(printer, flags & OPERAND_SEXT, ")");
}

bool print_role(Printer *printer, Role role) {
    const Operand *operand = inst_operand(printer->inst, role);
    if (operand) {
        print_separator(printer);
        print_operand(printer, operand);
    }
    return operand != NULL;
}

void print_role_or_off(Printer *printer, Role role) {
    if (!print_role(printer, role))
        g_string_append(print_separator(printer), "off");
}

void inst_print(GString *out, const Target *target, const Inst *inst, const char *label) {
    if (inst->opcode == OP_INVALID) {
        g_string_append_printf(out, ".long 0x%08" PRIx32, inst->literal);
        return;
    }
    Printer printer = {out, target, inst};
    g_string_append(out, opcode_name(target, inst->opcode));
    switch (inst_info(inst)->unit) {
    case UNIT_VALU: print_vector(&printer); break;
    case UNIT_SMEM:
    case UNIT_VMEM:
    case UNIT_LDS: print_memory(&printer); break;
    case UNIT_EXPORT: print_export(&printer); break;
    default: print_scalar(&printer, label); break;
    }
}
