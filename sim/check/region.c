#include "sim/check/region.h"

#include <inttypes.h>
#include <string.h>

#include "base/order.h"
#include "sim/hazards/describe.h"

void region_read(CodeRegion *region, const uint32_t *functions, size_t count) {
    const Program *program = region->program;
    InstList *insts = &region->insts, *more = &region->scratch;
    function_read(program, &program->functions.items[functions[0]], insts);
    for (size_t i = 1; i < count; i++) {
        function_read(program, &program->functions.items[functions[i]], more);
        ARRAY_APPEND(insts, more->items, more->count);
    }
    flow_build(&region->dataflow.flow, program, insts->items, insts->count);
}

/* Which of two operations a rule by address is about cannot be known, and the wait for the later covers both. */
static const Inst *distinct_producer(const Violation *violation) {
    return violation->rule->flags & NEEDS_ADDRESSES ? NULL : violation_producer(violation);
}

static int identity_order(const Violation *a, const Violation *b) {
    const uintptr_t a_producer = (uintptr_t)distinct_producer(a), b_producer = (uintptr_t)distinct_producer(b);
    const int by_place = ORDER(a->consumer.profile, b->consumer.profile) ?: ORDER(a_producer, b_producer);
    if (by_place || a->rule == b->rule)
        return by_place;
    return strcmp(a->rule->id, b->rule->id) ?: a_producer ? 0 : ORDER(a->rule, b->rule);
}

static int gravest_first(const void *left, const void *right) {
    const Violation *a = left, *b = right;
    const Inst *a_producer = violation_producer(a), *b_producer = violation_producer(b);
    return identity_order(a, b)
               ?: violation_gravity(b) - violation_gravity(a)
               ?: ORDER(b_producer, a_producer)
               ?: ORDER(a->fact.trail, b->fact.trail) ?: a->fact.stage - b->fact.stage;
}

static void collect(const Violation *violation, void *context) {
    CodeRegion *region = context;
    ViolationList *violations = &region->violations;
    if (region->options->left_out >> violation->rule->kind & 1)
        return;
    Violation *last = violations->count ? &violations->items[violations->count - 1] : NULL;
    if (!last || identity_order(last, violation) != 0)
        *ARRAY_PUSH(violations) = *violation;
    else if (gravest_first(violation, last) < 0)
        *last = *violation;
}

static bool is_chosen(const CodeRegion *region, const Inst *inst) {
    const char *glob = region->options->function;
    return !glob || function_matches(program_function_at(region->program, inst->address), glob);
}

static void report_violation(CodeRegion *region, const Violation *violation, Report *report) {
    const Inst *insts = region->insts.items;
    const Inst *producer = violation_producer(violation), *consumer = violation->consumer.profile->inst;
    if (!is_chosen(region, producer) && !is_chosen(region, consumer))
        return;
    Finding finding = finding_between(region->program, violation->rule->kind, violation->rule->id, producer, consumer);
    violation_describe(violation, &region->program->target, &finding);
    if (violation->fact.event.profile) {
        dataflow_path(&region->dataflow, &violation->fact, &region->taken);
        finding_add_path(&finding, region->program, insts, producer - insts, &region->taken, consumer - insts);
    }
    report_add(report, &finding);
}

static void skip_at(const CodeRegion *region, const Inst *inst, const char *cause, Report *report) {
    const Program *program = region->program;
    g_autofree char *text = program_inst_text(program, inst);
    g_autoptr(GString) place = g_string_new(NULL);
    append_inst_position(place, program, inst);
    if (is_chosen(region, inst))
        report_skip(report, program, program_function_at(program, inst->address), "`%s` at %s %s", text, place->str,
                    cause);
}

/* Lists each function's first unknown instruction, and every jump that was not followed. Bytes that nothing reaches
 * and that do not decode are data: their stretch is given no class, so that no rule sees it. */
static void report_gaps(CodeRegion *region, Report *report) {
    const Flow *flow = &region->dataflow.flow;
    const uint8_t *marks = flow->marks.items;
    bool function_is_listed = false;
    for (uint32_t index = 0; index < flow->count; index++) {
        const Inst *inst = &flow->insts[index];
        function_is_listed &= !(marks[index] & FLOW_ENTRY);
        const bool may_run = marks[index] & FLOW_REACHED || flow->all_marks & FLOW_LOST;
        if (marks[index] & FLOW_LOST && may_run)
            skip_at(region, inst,
                    inst_info(inst)->flags & OPF_INDIRECT ? "jumps to an address that could not be worked out"
                                                          : "jumps to where no instruction starts",
                    report);
        if (inst->opcode != OP_INVALID)
            continue;
        if (!may_run) {
            uint32_t first = index, end = index;
            while (first && !(marks[first - 1] & FLOW_REACHED))
                first--;
            while (end < flow->count && !(marks[end] & FLOW_REACHED))
                end++;
            rulebook_blank(region->book, &region->dataflow.profiles.items[first], end - first);
            index = end - 1;
        } else if (!function_is_listed) {
            skip_at(region, inst, "is an unknown instruction", report);
            function_is_listed = true;
        }
    }
}

/* A compiler ends a kernel with nothing after a trap or a call that cannot return, so only a plain slip is told. */
static void report_missing_end(const CodeRegion *region, Report *report) {
    const Flow *flow = &region->dataflow.flow;
    const Inst *last = &flow->insts[flow->count - 1];
    for (const Inst *inst = flow->insts; inst <= last; inst++)
        if (inst->opcode == OP_S_TRAP || inst->opcode == OP_INVALID || inst_info(inst)->flags & OPF_CALL)
            return;
    if (flow->marks.items[flow->count - 1] & FLOW_REACHED && inst_falls_through(last) &&
        program_function_at(region->program, last->address)->kernel)
        skip_at(region, last, "is the kernel's last instruction, and a wave runs past it: s_endpgm is missing", report);
}

void region_check(CodeRegion *region, Report *report) {
    Dataflow *dataflow = &region->dataflow;
    ViolationList *violations = &region->violations;
    if (!region->insts.count)
        return;
    region->book = region->book ?: rulebook_create(&region->program->target);
    dataflow_prepare(dataflow, region->book);
    if (dataflow->present & IS(INVALID) || dataflow->flow.all_marks & FLOW_LOST)
        report_gaps(region, report);
    if (!(dataflow->present & IS(END)))
        report_missing_end(region, report);
    violations->count = 0;
    if (!dataflow_solve(dataflow, FLAT_AS_COMPILED, collect, region))
        skip_at(region, region->insts.items, "starts code with too many operations in flight to follow on every path",
                report);
    drop_infeasible(dataflow, violations);
    ARRAY_SORT(violations, gravest_first);
    for (size_t i = 0; i < violations->count; i++)
        if (!i || identity_order(&violations->items[i - 1], &violations->items[i]) != 0)
            report_violation(region, &violations->items[i], report);
}

void region_clear(CodeRegion *region) {
    rulebook_destroy(region->book);
    dataflow_clear(&region->dataflow);
    ARRAY_FREE(&region->insts);
    ARRAY_FREE(&region->scratch);
    ARRAY_FREE(&region->violations);
    ARRAY_FREE(&region->taken);
}
