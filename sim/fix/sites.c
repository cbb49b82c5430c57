#include "sim/fix/sites.h"

#include <string.h>

#include "isa/readers/assembly/statement.h"

static bool starts_line(const Program *program, const Inst *inst) {
    const LineRow *row = line_table_find(&program->lines, inst->address);
    return row && row->address == inst->address && (row == program->lines.items || row[-1].line != row->line);
}

static bool is_terminator(const Program *program, const Inst *inst) {
    g_autofree char *line = program_inst_text(program, inst);
    return (inst_info(inst)->unit == UNIT_BRANCH && !(inst_info(inst)->flags & OPF_CALL)) || strstr(line, "_term ");
}

/* LLVM wants a block's terminators together at its end. */
static bool follows_terminator(const Sites *sites, uint32_t index) {
    const Program *program = sites->program;
    const Inst *inst = &sites->insts[index];
    return program->kind == PROGRAM_MIR && index && !program_label_at(program, inst->address) &&
           is_terminator(program, inst - 1) && is_terminator(program, inst);
}

bool site_is_open(const Sites *sites, uint32_t index) {
    const Inst *inst = &sites->insts[index];
    return inst->opcode != OP_EDGE && inst->opcode != OP_UNREACHABLE && starts_line(sites->program, inst) &&
           !pins_find(sites->pins, inst->address) && !follows_terminator(sites, index);
}

bool site_can_rewrite(const Sites *sites, uint32_t index) {
    const Inst *inst = &sites->insts[index];
    if (inst->opcode != OP_S_NOP && inst->opcode != OP_S_WAITCNT)
        return false;
    const LineRow *row = line_table_find(&sites->program->lines, inst->address);
    return row && !(row->flags & LINE_EXPANDED) && manuscript_can_rewrite(sites->manuscript, row->line);
}

static bool line_matches(const Program *program, uint32_t line, const char *pattern) {
    g_autofree char *text = program_line_text(program, line);
    return text && g_regex_match_simple(pattern, text, 0, 0);
}

/* The first member of a bundle that has only nops and waits. LLVM takes no empty bundle. */
static bool holds_bundle_open(const Program *program, uint32_t line) {
    uint32_t before = line - 1, after = line + 1;
    while (line_matches(program, before, "^\\s*(;|$)"))
        before--;
    if (!line_matches(program, before, "^[^;]*\\{\\s*(;|$)"))
        return false;
    while (line_matches(program, after, "^\\s*(;|$|S_NOP|S_WAITCNT)"))
        after++;
    return line_matches(program, after, "^\\s*\\}");
}

bool site_can_remove(const Sites *sites, uint32_t index) {
    const Program *program = sites->program;
    const uint64_t address = sites->insts[index].address;
    return !pins_find(sites->pins, address) &&
           !(program->kind == PROGRAM_MIR && holds_bundle_open(program, program_line(program, address)));
}

static const char *enclosure_of(const Program *program, const Inst *inst) {
    if (program->kind == PROGRAM_MIR)
        return starts_line(program, inst) ? "among the terminators of a block" : "inside a pseudo-instruction";
    g_autofree char *line = program_line_text(program, program_line(program, inst->address));
    const Statement statement = statement_parse(line ?: "", &(bool){false});
    if (strcmp(statement.word, ".include") == 0 || *statement.start == '#')
        return "in an included file";
    if (word_is_listed(statement.word, " .rept .rep .irp .irpc "))
        return "in a repeated body";
    return statement.word[0] == '.' ? "among the words of one directive" : "in the body of a macro";
}

char *site_explain(const Sites *sites, uint32_t index) {
    const Inst *inst = &sites->insts[index];
    const Pin *pin = pins_find(sites->pins, inst->address);
    if (pin && starts_line(sites->program, inst))
        return g_strdup_printf("not repaired: code added here could %s at line %u", pin->reason, pin->line);
    return g_strdup_printf("not repaired: the place for it is %s", enclosure_of(sites->program, inst));
}
