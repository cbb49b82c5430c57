/* The line tables of the two programs say where each byte should have gone. The references of the revised program are
 * found afresh from its machine code, and must be the old ones moved likewise. */
#include "sim/fix/proof.h"

#include <string.h>

enum { KERNEL_ALIGNMENT = 256, BRANCH_RANGE_BYTES = 4 * INT16_MAX };

#define NOWHERE UINT64_MAX

/* Where the code of one line of the old text starts. */
typedef struct LineMove {
    uint64_t old, new;
    uint64_t padded; /* the first of what was put before it */
} LineMove;

typedef struct Move {
    const Program *old, *new;
    LineMove *lines; /* by their old numbers */
} Move;

void proof_init(Proof *proof, const Flow *flow) {
    *proof = (Proof){flow};
    proof->references = references_find(flow, &proof->pins);
    pins_settle(&proof->pins);
}

void proof_clear(Proof *proof) {
    ARRAY_FREE(&proof->references);
    ARRAY_FREE(&proof->pins);
}

void proof_pin_all(Proof *proof, uint32_t line, const char *reason) {
    *ARRAY_PUSH(&proof->pins) = (Pin){0, UINT64_MAX, line, reason};
    pins_settle(&proof->pins);
}

/* The caller frees the result. */
static LineMove *find_moves(const Program *old, const Program *new, const Revision *revision) {
    const size_t count = old->line_starts.count + 1;
    LineMove *lines = memset(g_new(LineMove, count), UINT8_MAX, count * sizeof(LineMove));
    for (size_t i = old->lines.count; i-- > 0;)
        lines[old->lines.items[i].line].old = old->lines.items[i].address;
    for (size_t i = new->lines.count; i-- > 0;) {
        const LineRow *row = &new->lines.items[i];
        const RevisedLine revised = revision_line(revision, row->line);
        LineMove *line = &lines[revised.old_line];
        line->padded = row->address;
        line->new = revised.is_added ? line->new : row->address;
    }
    return lines;
}

static uint64_t end_of_code(const Program *program) {
    return program->lines.items[program->lines.count - 1].address;
}

/* A jump to a line arrives at its padding, and one to a line that is gone arrives at the next. */
static uint64_t moved(const Move *move, uint64_t address, bool is_arrival) {
    const LineTable *rows = &move->old->lines;
    const LineRow *row = line_table_find(rows, address);
    for (; row && row->line && row < rows->items + rows->count - 1; address = (++row)->address) {
        const LineMove *line = &move->lines[row->line];
        if (is_arrival && address == line->old && line->padded != NOWHERE)
            return line->padded;
        if (line->new != NOWHERE)
            return line->new + (address - line->old);
    }
    return address - end_of_code(move->old) + end_of_code(move->new);
}

static const Inst *next_fixed(const Flow *flow, uint32_t *index) {
    while (*index < flow->count) {
        const Inst *inst = &flow->insts[*index];
        if (flow->marks.items[(*index)++] & FLOW_REACHED && inst->opcode != OP_S_NOP && inst->opcode != OP_S_WAITCNT &&
            inst_info(inst)->unit != UNIT_NONE)
            return inst;
    }
    return NULL;
}

/* A literal may differ, since the assembler works it out again from the labels in it. */
static bool is_same_instruction(const Inst *a, const Inst *b) {
    return a->opcode == b->opcode && a->size == b->size && a->flags == b->flags &&
           a->operand_count == b->operand_count &&
           (a->immediate == b->immediate || inst_info(a)->immediate == IMMEDIATE_BRANCH) &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof(Operand)) == 0;
}

/* The first instruction of `old` that `new` does not have in its place, or NULL. */
static const Inst *first_difference(const Flow *old, const Flow *new) {
    for (uint32_t old_index = 0, new_index = 0;;) {
        const Inst *a = next_fixed(old, &old_index), *b = next_fixed(new, &new_index);
        if (!a || !b || !is_same_instruction(a, b))
            return a || !b ? a : &old->insts[old->count - 1];
    }
}

/* Where pinning the stretch itself has not been enough, alignment inside it depends on all that comes before. */
static void widen_pins(const Proof *proof, Pin pin, PinList *more) {
    if (pins_cover(&proof->pins, pin))
        pin.start = 0;
    *ARRAY_PUSH(more) = pin;
}

static void find_broken_references(const Proof *proof, const Move *move, const Flow *revised, PinList *more) {
    PinList unused = {0};
    ReferenceList now = references_find(revised, &unused);
    for (size_t i = 0; i < proof->references.count; i++) {
        const Reference *was = &proof->references.items[i];
        const Reference wanted = {moved(move, was->from, false), moved(move, was->to, true)};
        /* Bytes that no line made, and that are not at the end, are data that a symbol names. */
        if (!line_table_find(&move->old->lines, was->to) && was->to != end_of_code(move->old))
            continue;
        if (!now.count || !bsearch(&wanted, now.items, now.count, sizeof wanted, reference_order))
            widen_pins(proof, reference_pin(move->old, was), more);
    }
    ARRAY_FREE(&now);
    ARRAY_FREE(&unused);
}

static void find_misaligned_kernels(const Move *move, PinList *more) {
    for (size_t i = 0; i < move->old->functions.count; i++) {
        const Function *function = &move->old->functions.items[i];
        if (function->kernel && function->address % KERNEL_ALIGNMENT == 0 &&
            moved(move, function->address, true) % KERNEL_ALIGNMENT != 0)
            *ARRAY_PUSH(more) = (Pin){0, function->address, program_line(move->old, function->address),
                                      "spoil the alignment of the kernel"};
    }
}

static bool add_pins(Proof *proof, PinList *more) {
    const bool has_any = more->count;
    ARRAY_APPEND(&proof->pins, more->items, more->count);
    pins_settle(&proof->pins);
    ARRAY_FREE(more);
    return has_any;
}

bool proof_holds(Proof *proof, const Flow *revised, const Revision *revision) {
    const Program *program = proof->flow->program;
    g_autofree LineMove *lines = find_moves(program, revised->program, revision);
    const Move move = {program, revised->program, lines};
    PinList more = {0};
    find_broken_references(proof, &move, revised, &more);
    find_misaligned_kernels(&move, &more);
    const Inst *different = more.count ? NULL : first_difference(proof->flow, revised);
    if (different)
        widen_pins(proof, (Pin){0, UINT64_MAX, program_line(program, different->address), "change the instruction"},
                   &more);
    return !add_pins(proof, &more);
}

bool proof_pin_long_branches(Proof *proof, uint64_t growth) {
    PinList more = {0};
    for (size_t i = 0; i < proof->references.count; i++) {
        Pin pin = reference_pin(proof->flow->program, &proof->references.items[i]);
        const uint64_t length = pin.end - pin.start;
        pin.reason = "put the target out of the range of the branch";
        if (length <= BRANCH_RANGE_BYTES + 4 && length + growth + KERNEL_ALIGNMENT > BRANCH_RANGE_BYTES &&
            !pins_cover(&proof->pins, pin))
            *ARRAY_PUSH(&more) = pin;
    }
    return add_pins(proof, &more);
}
