#include "sim/check/needless/needless.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "sim/check/needless/ordering.h"

enum { LEAST_ALIGNMENT = 16, LONGEST_FILL = 64 };

static bool is_followed_in_full(const Dataflow *dataflow) {
    for (size_t i = 0; dataflow->present & IS(INVALID) && i < dataflow->profiles.count; i++)
        if (dataflow->profiles.items[i].classes & IS(INVALID))
            return false;
    return !(dataflow->flow.all_marks & FLOW_LOST) && dataflow->budget;
}

/* Where its line cannot be seen, alignment is a run of `s_nop 0` up to an aligned branch target. */
bool is_alignment(const Flow *flow, uint32_t index) {
    const Program *program = flow->program;
    const Inst *inst = &flow->insts[index];
    if (inst->opcode != OP_S_NOP || inst->immediate || program->kind == PROGRAM_MIR ||
        program_line_is_plain(program, inst))
        return false;
    g_autofree char *line = program_line_text(program, program_line(program, inst->address));
    if (line && g_regex_match_simple("^[^;/]*\\.(p2|b)?align", line, G_REGEX_CASELESS, 0))
        return true;
    uint32_t end = index + 1;
    while (end < MIN(flow->count, index + LONGEST_FILL) && !(flow->marks.items[end] & FLOW_JOINS) &&
           flow->insts[end].opcode == OP_S_NOP && !flow->insts[end].immediate)
        end++;
    return end < flow->count && flow->marks.items[end] & (FLOW_JOINS | FLOW_ENTRY) &&
           flow->insts[end].address % LEAST_ALIGNMENT == 0;
}

/* Hand-written code pads around calls, entries and returns for the sake of code that gcnsim cannot see. */
static bool pads_for_unknown_code(const Flow *flow, uint32_t index) {
    const uint8_t *marks = flow->marks.items;
    uint32_t first = index, end = index;
    while (first && index - first < LONGEST_FILL && !(marks[first] & FLOW_ENTRY) && is_filler(&flow->insts[first - 1]))
        first--;
    while (end - index < LONGEST_FILL && end + 1 < flow->count && is_filler(&flow->insts[end]))
        end++;
    return enters_callable(flow, first) || (first && marks[first - 1] & FLOW_CALLS_UNKNOWN) || marks[end] & FLOW_EXITS;
}

static Slack slack_of_wait(const Flow *flow, uint32_t index, unsigned kept_counters) {
    const Target *target = &flow->program->target;
    const WaitCounts present = waitcnt_decode(target, flow->insts[index].immediate);
    WaitCounts weakest = no_wait(target);
    FOR_EACH_BIT (counter, kept_counters)
        weakest.count[counter] = present.count[counter];
    const uint16_t immediate = waitcnt_encode(target, weakest);
    return (Slack){index, immediate, .may_go = immediate == no_wait_immediate(target)};
}

SlackList needless_candidates(const Dataflow *dataflow, const char *function_glob) {
    const Flow *flow = &dataflow->flow;
    const Program *program = flow->program;
    SlackList slacks = {0};
    if (!is_followed_in_full(dataflow))
        return slacks;
    g_autofree uint8_t *kept_counters = ordering_counters(flow);
    bool is_chosen = true;
    for (uint32_t index = 0; index < flow->count; index++) {
        const Inst *inst = &flow->insts[index];
        const unsigned marks = flow->marks.items[index];
        if (function_glob && marks & FLOW_ENTRY)
            is_chosen = function_matches(program_function_at(program, inst->address), function_glob);
        if (!is_chosen || !(marks & FLOW_REACHED || program->kind == PROGRAM_MIR))
            continue;
        if (inst->opcode == OP_S_WAITCNT)
            *ARRAY_PUSH(&slacks) = slack_of_wait(flow, index, kept_counters[index]);
        else if (inst->opcode == OP_S_NOP && !is_alignment(flow, index) && !pads_for_unknown_code(flow, index))
            *ARRAY_PUSH(&slacks) = (Slack){index, .may_go = true};
    }
    return slacks;
}

static void describe_nop(const Target *target, const Inst *was, const Inst *now, GString *message, Finding *finding) {
    finding->elapsed = (int)inst_wait_states(target, was);
    finding->required = (int)inst_wait_states(target, now);
    if (now->opcode == OP_META)
        g_string_append(message, " can go: every hazard that passes it has enough wait states without it");
    else
        g_string_append_printf(message, " gives %d wait states, and %d would do", finding->elapsed, finding->required);
}

static void describe_wait(const Target *target, const Inst *was, const Inst *now, GString *message, Finding *finding) {
    const WaitCounts old = waitcnt_decode(target, was->immediate);
    const WaitCounts new = now->opcode == OP_META ? no_wait(target) : waitcnt_decode(target, now->immediate);
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (now->opcode == OP_META || old.count[counter] != new.count[counter])
            finding->loose_counters |= 1 << counter;
    Counter first = 0;
    while (first + 1 < COUNTER_COUNT && old.count[first] == new.count[first])
        first++;
    finding->elapsed = old.count[first];
    finding->required = new.count[first];
    if (now->opcode == OP_META)
        g_string_append(message, " can go: what it waits for is complete already, or is not used before a later wait");
    else if (now->immediate == no_wait_immediate(target))
        g_string_append(message, " is needed only as a wait state");
    else
        g_string_append(message, " also waits for what is complete already, or is not used before a later wait");
}

static char *replacement_text(const Program *program, const Inst *inst) {
    const Target *target = &program->target;
    const bool is_idle = inst->opcode == OP_S_WAITCNT && inst->immediate == no_wait_immediate(target);
    GString *text = g_string_new(NULL);
    padding_print(text, program->kind, target, is_idle ? OP_S_NOP : inst->opcode, is_idle ? 0 : inst->immediate);
    return g_string_free(text, FALSE);
}

static void describe_obstacle(const CodeRegion *region, Obstacle obstacle, GString *message) {
    const Inst *consumer = &region->insts.items[obstacle.consumer];
    g_string_append_printf(message, "; any less breaks %s at ", obstacle.rule->id);
    append_inst_position(message, region->program, consumer);
}

static void add_note(const CodeRegion *region, const Slack *slack, const Inst *was, Report *report) {
    const Program *program = region->program;
    const Inst *now = &region->insts.items[slack->index];
    const bool is_nop = was->opcode == OP_S_NOP;
    Finding finding = finding_between(program, KIND_NEEDLESS, is_nop ? "needless-nop" : "needless-wait", NULL, was);
    GString *message = g_string_new(NULL);
    padding_print(message, PROGRAM_ASSEMBLY, &program->target, was->opcode, was->immediate);
    finding.has_distance = true;
    (is_nop ? describe_nop : describe_wait)(&program->target, was, now, message, &finding);
    if (now->opcode != OP_META && slack->obstacle.rule)
        describe_obstacle(region, slack->obstacle, message);
    finding.message = g_string_free(message, FALSE);
    finding.fix = now->opcode == OP_META ? NULL : replacement_text(program, now);
    const bool is_expansion = program->kind == PROGRAM_ASSEMBLY && !program_line_is_plain(program, was);
    if (is_expansion || !finding.fix)
        finding.advice = g_strdup(!is_expansion ? "remove it"
                                  : finding.fix ? "other expansions of the same text may need more"
                                                : "remove it, unless another expansion of the same text needs it");
    report_add(report, &finding);
}

void needless_report(CodeRegion *region, Report *report) {
    SlackList slacks = needless_candidates(&region->dataflow, region->options->function);
    Inst *insts = region->insts.items;
    g_autofree Inst *originals = g_new(Inst, slacks.count);
    for (size_t i = 0; i < slacks.count; i++)
        originals[i] = insts[slacks.items[i].index];
    loosen(&(Loosening){&region->dataflow, region->book, insts, FLAT_GOES_ANYWHERE, .spares_exits = true}, &slacks,
           OP_S_NOP);
    for (size_t i = 0; i < slacks.count; i++) {
        const Inst *now = &insts[slacks.items[i].index];
        if (now->opcode != originals[i].opcode || now->immediate != originals[i].immediate)
            add_note(region, &slacks.items[i], &originals[i], report);
    }
    ARRAY_FREE(&slacks);
}
