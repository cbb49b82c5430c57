#include "sim/fix/draft.h"

#include <string.h>

#include "sim/check/needless/loosen.h"

/* The marks of a place, which go to the first of an instruction's padding. */
enum { ARRIVAL_MARKS = FLOW_JOINS | FLOW_ENTRY };

void draft_init(Draft *draft, const CodeRegion *region) {
    const size_t count = region->insts.count;
    *draft = (Draft){region, g_memdup2(region->insts.items, count * sizeof(Inst)), g_new(Padding, count)};
    for (size_t i = 0; i < count; i++)
        draft->paddings[i] = (Padding){no_wait(&region->program->target)};
}

static void add(Draft *draft, DraftOrigin origin, Opcode opcode, int32_t immediate) {
    *ARRAY_PUSH(&draft->insts) = (Inst){.address = draft->wanted[origin.index].address,
                                        .immediate = immediate,
                                        .opcode = opcode,
                                        .format = FORMAT_SOPP};
    *ARRAY_PUSH(&draft->origins) = origin;
}

static void add_padding(Draft *draft, uint32_t index) {
    const Target *target = &draft->region->program->target;
    const Padding *padding = &draft->paddings[index];
    const uint16_t wait = waitcnt_encode(target, padding->wait);
    if (wait != no_wait_immediate(target))
        add(draft, (DraftOrigin){index, ADDED}, OP_S_WAITCNT, wait);
    for (unsigned left = padding->states; left; left -= MIN(left, longest_nop(target)))
        add(draft, (DraftOrigin){index, ADDED}, OP_S_NOP, (int32_t)MIN(left, longest_nop(target)) - 1);
    for (unsigned i = 0; i < padding->single_nops; i++)
        add(draft, (DraftOrigin){index, ADDED_SINGLY}, OP_S_NOP, 0);
}

/* `starts` has the place of each instruction's padding, and then the draft's length. */
static void copy_flow(Draft *draft, const uint32_t *starts) {
    const Flow *original = &draft->region->dataflow.flow;
    Flow *flow = &draft->dataflow.flow;
    flow->program = original->program;
    flow->insts = draft->insts.items;
    flow->count = draft->insts.count;
    flow->all_marks = original->all_marks;
    flow->marks.count = flow->jumps.count = 0;
    for (uint32_t index = 0; index < flow->count; index++) {
        const uint32_t origin = draft->origins.items[index].index;
        const unsigned own = draft_added(draft, index) ? FLOW_REACHED : ~ARRIVAL_MARKS;
        *ARRAY_PUSH(&flow->marks) =
            original->marks.items[origin] & (own | (index == starts[origin] ? ARRIVAL_MARKS : 0));
    }
    ARRAY_RESERVE(&flow->jumps, original->jumps.count + 1);
    for (size_t i = 0; i < original->jumps.count; i++) {
        const Jump *jump = &original->jumps.items[i];
        *ARRAY_PUSH(&flow->jumps) = (Jump){starts[jump->from + 1] - 1, starts[jump->to], jump->kind};
    }
}

/* A profile may rest on the rest of the function, so those of the program are kept where they still hold. */
static void copy_profiles(Draft *draft) {
    const Dataflow *original = &draft->region->dataflow;
    Dataflow *dataflow = &draft->dataflow;
    dataflow->tracker.book = draft->region->book;
    dataflow->present = original->present;
    dataflow->profiles.count = 0;
    for (uint32_t index = 0; index < draft->insts.count; index++) {
        const Inst *inst = &draft->insts.items[index], *was = draft_original(draft, index);
        Profile *profile = ARRAY_PUSH(&dataflow->profiles);
        *profile = original->profiles.items[draft->origins.items[index].index];
        profile->inst = inst;
        if (draft_added(draft, index) || inst->opcode != was->opcode || inst->immediate != was->immediate)
            dataflow->present |= rulebook_profile(draft->region->book, NULL, inst, 1, profile);
    }
}

void draft_build(Draft *draft) {
    const uint32_t count = draft->region->insts.count;
    g_autofree uint32_t *starts = g_new(uint32_t, count + 1);
    draft->insts.count = draft->origins.count = 0;
    for (uint32_t index = 0; index < count; index++) {
        starts[index] = draft->insts.count;
        add_padding(draft, index);
        *ARRAY_PUSH(&draft->insts) = draft->wanted[index];
        *ARRAY_PUSH(&draft->origins) = (DraftOrigin){index, FROM_PROGRAM};
    }
    starts[count] = draft->insts.count;
    copy_flow(draft, starts);
    copy_profiles(draft);
}

void draft_clear(Draft *draft) {
    g_free(draft->wanted);
    g_free(draft->paddings);
    ARRAY_FREE(&draft->insts);
    ARRAY_FREE(&draft->origins);
    dataflow_clear(&draft->dataflow);
}
