/* The judged passes add, change and remove nops and waits, and little else, so one walk along both lists will do. */
#include "sim/crosscheck/origins.h"

#include <string.h>

enum { MOST_PASSED_OVER = 64, MOST_REWRITTEN = 4 };

static bool is_padding(const Inst *inst) {
    return inst->opcode == OP_S_NOP || inst->opcode == OP_S_WAITCNT || inst_info(inst)->unit == UNIT_NONE;
}

static bool are_alike(const Inst *a, const Inst *b) {
    return a->opcode == b->opcode && a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0 &&
           (!is_padding(a) || a->opcode == OP_EDGE || a->immediate == b->immediate);
}

/* Padding never matches beyond a real instruction, since one nop is much like another. */
static const Inst *match_for(const Inst *inst, const Inst *next, const Inst *end) {
    unsigned may_rewrite = is_padding(inst) ? 0 : MOST_REWRITTEN;
    for (const Inst *candidate = next; candidate < end && candidate - next < MOST_PASSED_OVER; candidate++) {
        if (are_alike(inst, candidate))
            return candidate;
        if (!is_padding(candidate) && !may_rewrite--)
            break;
    }
    return NULL;
}

Origin *origins_find(const Program *input, const Function *before, const Function *after) {
    Origin *origins = g_new(Origin, after->insts.count);
    const Inst *next = before->insts.items, *end = next + before->insts.count;
    for (size_t i = 0; i < after->insts.count; i++) {
        const Inst *match = match_for(&after->insts.items[i], next, end);
        origins[i] = (Origin){program_line(input, (match ?: MIN(next, end - 1))->address), .is_new = !match};
        next = match ? match + 1 : next;
    }
    return origins;
}

static void move_place(const Origin *origins, const Program *input, const Function *after, Place *place) {
    if (!place->text)
        return;
    const Origin origin = origins[mir_index(after, place->address)];
    place->line = origin.line;
    if (origin.is_new) {
        g_autofree char *note = place->note;
        place->note = g_strconcat("from llc", note ? ": " : NULL, note, NULL);
    } else {
        g_free(place->written);
        place->written = program_line_text(input, origin.line);
    }
}

void origins_apply(const Origin *origins, const Program *input, const Function *after, Finding *finding) {
    move_place(origins, input, after, &finding->producer);
    move_place(origins, input, after, &finding->consumer);
    for (size_t i = 0; i < finding->path.count; i++)
        move_place(origins, input, after, &finding->path.items[i]);
}
