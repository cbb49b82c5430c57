#include "isa/mir/line.h"

#include <limits.h>

enum { WIDEST_REGISTER = 32 };

static const struct {
    char name[5];
    Reg first, limit;
} files[] = {
    {"vgpr", REG_V0, REG_A0}, {"sgpr", REG_S0, SGPR_LIMIT}, {"agpr", REG_A0, REG_COUNT}, {"ttmp", REG_TTMP0, REG_M0}};

/* A pair's halves add _lo and _hi. */
static const struct {
    const char *name;
    Reg reg;
    uint8_t count;
} named_registers[] = {
    {"exec", REG_EXEC, 2},
    {"mode", REG_MODE, 1},
    {"vcc", REG_VCC, 2},
    {"scc", REG_SCC, 1},
    {"m0", REG_M0, 1},
    {"flat_scr", REG_FLAT_SCRATCH, 2},
    {"xnack_mask", REG_XNACK_MASK, 2},
    {"tba", REG_TBA, 2},
    {"tma", REG_TMA, 2},
    {"src_scc", REG_SCC, 1},
    {"src_vccz", REG_VCCZ, 1},
    {"src_execz", REG_EXECZ, 1},
    {"lds_direct", REG_LDS_DIRECT, 1},
    {"src_shared_base", REG_SHARED_BASE, 2},
    {"src_shared_limit", REG_SHARED_LIMIT, 2},
    {"src_private_base", REG_PRIVATE_BASE, 2},
    {"src_private_limit", REG_PRIVATE_LIMIT, 2},
    {"src_pops_exiting_wave_id", REG_POPS_EXITING_WAVE_ID, 1},
    /* Stand-ins, as the calling convention settles them. */
    {"private_rsrc_reg", REG_S0, 4},
    {"sp_reg", REG_S0 + 32, 1},
    {"fp_reg", REG_S0 + 33, 1},
};

static const char *const register_flags[] = {"killed",   "renamable", "undef",         "dead",
                                             "internal", "implicit",  "early-clobber", "debug-use"};

static char peek(Slice text) {
    return slice_is_empty(text) ? '\0' : *text.start;
}

static bool is_in_word(char letter) {
    static const bool table[UCHAR_MAX + 1] = {
        ['0' ... '9'] = true, ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['-'] = true, ['.'] = true};
    return table[(unsigned char)letter];
}

static Slice take_word(Slice *text) {
    const char *start = text->start, *end = start;
    while (end < text->end && is_in_word(*end))
        end++;
    text->start = end;
    return (Slice){start, end};
}

/* Moves past what `text` starts with, up to and with `closer`. */
static Slice take_through(Slice *text, const char *closer) {
    const char *found = slice_find(*text, closer);
    const Slice inside = {text->start, found ?: text->end};
    text->start = found ? found + strlen(closer) : text->end;
    return inside;
}

static bool take_file(Slice *text, size_t file) {
    const bool present = slice_length(*text) > 4 && memcmp(text->start, files[file].name, 4) == 0;
    text->start += present ? 4 : 0;
    return present;
}

/* Moves past the register only if it is one. */
static bool take_numbered_register(Slice *text, MirOperand *operand) {
    Slice name = *text;
    size_t file = 0;
    while (file < G_N_ELEMENTS(files) && !take_file(&name, file))
        file++;
    uint64_t first, number, count = 1;
    if (file == G_N_ELEMENTS(files) || !slice_take_number(&name, &first))
        return false;
    while (slice_take(&name, "_") && take_file(&name, file))
        if (!slice_take_number(&name, &number) || number != first + count++)
            return false;
    const MirPart part = slice_take(&name, "lo16") ? PART_LOW : slice_take(&name, "hi16") ? PART_HIGH : PART_WHOLE;
    if (is_in_word(peek(name)) || count > WIDEST_REGISTER || first >= REG_COUNT ||
        files[file].first + first + count > files[file].limit)
        return false;
    operand->part = part;
    operand->reg = files[file].first + first;
    operand->count = count;
    *text = name;
    return true;
}

static bool read_named_register(Slice name, MirOperand *operand) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_registers); i++) {
        Slice rest = name;
        if (peek(name) != *named_registers[i].name || !slice_take(&rest, named_registers[i].name))
            continue;
        const bool high = slice_is(rest, "_hi") && named_registers[i].reg < SCALAR_REG_COUNT;
        const bool half = named_registers[i].count == 2 && (high || slice_is(rest, "_lo"));
        operand->reg = named_registers[i].reg + high;
        operand->count = half ? 1 : named_registers[i].count;
        return half || slice_is_empty(rest);
    }
    return false;
}

static MirKind take_register(Slice *text, MirOperand *operand) {
    if (take_numbered_register(text, operand))
        return MIR_REGISTER;
    const Slice name = take_word(text);
    return read_named_register(name, operand) ? MIR_REGISTER : slice_is(name, "noreg") ? MIR_NO_REGISTER : MIR_UNKNOWN;
}

static void read_reference(Slice name, MirOperand *operand) {
    operand->kind = slice_take(&name, "bb.")            ? MIR_BLOCK
                    : slice_take(&name, "stack.")       ? MIR_STACK
                    : slice_take(&name, "fixed-stack.") ? MIR_FIXED_STACK
                                                        : MIR_VIRTUAL;
    uint64_t number;
    if (!slice_take_number(&name, &number) && operand->kind != MIR_VIRTUAL)
        operand->kind = MIR_UNKNOWN;
    operand->value = number;
    operand->part = slice_is(name, ".sub0") ? PART_LOW : slice_is(name, ".sub1") ? PART_HIGH : PART_WHOLE;
}

static void read_number(Slice word, MirOperand *operand) {
    const bool negative = slice_take(&word, "-");
    uint64_t magnitude;
    if (slice_take_number(&word, &magnitude) && slice_is_empty(word))
        operand->kind = MIR_NUMBER;
    operand->value = negative ? -magnitude : magnitude;
}

/* Moves to the comma, equals sign or comment that ends an operand, past "(tied-def 0)", "+ 4" and the like. */
static void skip_to_separator(Slice *text) {
    for (int depth = 0; !slice_is_empty(*text);) {
        const char next = *text->start;
        if (depth <= 0 && (next == ',' || next == '=' || next == ';' || slice_starts_with(*text, "::")))
            return;
        if (slice_take(text, "\""))
            take_through(text, "\"");
        else if (slice_take(text, "/*"))
            take_through(text, "*/");
        else
            depth += (next == '(' || next == '<') - (next == ')' || next == '>'), text->start++;
    }
}

static void take_value(Slice *text, MirOperand *operand) {
    const char *start = text->start;
    if (slice_take(text, "@") || slice_take(text, "&")) {
        operand->kind = MIR_SYMBOL;
        operand->text = slice_take(text, "\"") ? take_through(text, "\"") : take_word(text);
        return;
    }
    if (slice_take(text, "<"))
        operand->kind = slice_starts_with(take_through(text, ">"), "mcsymbol") ? MIR_SYMBOL : MIR_UNKNOWN;
    else if (slice_take(text, "$"))
        operand->kind = take_register(text, operand);
    else if (slice_take(text, "%"))
        read_reference(take_word(text), operand);
    else
        read_number(take_word(text), operand);
    operand->text = (Slice){start, text->start};
}

static bool is_register_flag(Slice word) {
    for (size_t i = 0; i < G_N_ELEMENTS(register_flags); i++)
        if (slice_is(word, register_flags[i]))
            return true;
    return false;
}

/* llc writes these before nearly every register. */
static void skip_common_flags(Slice *text) {
    slice_skip_spaces(text);
    slice_take(text, "killed ");
    slice_take(text, "renamable ");
}

/* False at a word that is no flag: a register mask, "debug-location" or the like. */
static bool take_flags(Slice *text, MirOperand *operand) {
    for (; g_ascii_isalpha(peek(*text)); slice_skip_spaces(text)) {
        const Slice word = take_word(text);
        if (slice_is(word, "def") || slice_is(word, "implicit-def")) {
            operand->defines = true;
        } else if (slice_is(word, "target-flags")) {
            const Slice flag = take_through(text, ")");
            operand->part = slice_is(flag, "(amdgpu-rel32-lo")   ? PART_LOW
                            : slice_is(flag, "(amdgpu-rel32-hi") ? PART_HIGH
                                                                 : PART_WHOLE;
        } else if (!is_register_flag(word)) {
            return false;
        }
    }
    return true;
}

static bool ends_operands(char next) {
    return next == '\0' || next == ';' || next == ':' || next == '{';
}

typedef enum Stretch { RESULTS, LISTED, IMPLICIT } Stretch;

/* An implicit operand ends the listed ones. Among the results, where old tests put some, it is passed over. */
static void take_operands(Slice *text, Stretch stretch, MirOperands *operands) {
    Slice rest = *text;
    do {
        skip_common_flags(&rest);
        slice_skip_spaces(&rest);
        const bool is_unwanted = stretch != IMPLICIT && slice_starts_with(rest, "implicit");
        if (is_unwanted && stretch == LISTED)
            break;
        MirOperand *operand = ARRAY_PUSH(operands);
        *operand = (MirOperand){.kind = MIR_UNKNOWN, .defines = stretch == RESULTS};
        if (!is_unwanted && take_flags(&rest, operand) && !ends_operands(peek(rest)))
            take_value(&rest, operand);
        else
            operands->count--;
        if (peek(rest) != ',')
            skip_to_separator(&rest);
    } while (slice_take(&rest, ","));
    *text = rest;
}

/* The opcode is the first word with a capital; the words before it are flags. */
static bool take_opcode(Slice *text, Slice *opcode) {
    do {
        skip_common_flags(text);
        *opcode = take_word(text);
    } while (g_ascii_islower(peek(*opcode)));
    return g_ascii_isupper(peek(*opcode));
}

bool mir_line_parse(Slice text, MirLine *line) {
    line->operands.count = 0;
    line->rest = text;
    if (!take_opcode(&line->rest, &line->opcode)) {
        line->rest = text;
        take_operands(&line->rest, RESULTS, &line->operands);
        if (!slice_take(&line->rest, "=") || !take_opcode(&line->rest, &line->opcode))
            return false;
    }
    take_operands(&line->rest, LISTED, &line->operands);
    line->listed = line->operands.count;
    return true;
}

void mir_line_add_implicit(MirLine *line) {
    take_operands(&line->rest, IMPLICIT, &line->operands);
}

void mir_line_clear(MirLine *line) {
    ARRAY_FREE(&line->operands);
}

void mir_register_print(GString *out, Reg first, unsigned count) {
    for (size_t file = 0; file < G_N_ELEMENTS(files); file++)
        for (unsigned i = 0; i < count && first >= files[file].first && first < files[file].limit; i++)
            g_string_append_printf(out, "%c%s%u", i ? '_' : '$', files[file].name, first + i - files[file].first);
}
