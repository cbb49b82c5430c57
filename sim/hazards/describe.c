#include "sim/hazards/describe.h"

#include <string.h>

#include "base/phrases.h"
#include "isa/encoding/print.h"

enum { LONGEST_FULL_PATH = 8, USUAL_MESSAGE_BYTES = 120 };

static bool waits_for_counter(const Violation *violation) {
    return violation->fact.stage < QUEUE_COUNT && !violation->rule->repair;
}

int violation_gravity(const Violation *violation) {
    const int shortfall =
        waits_for_counter(violation) ? -violation->required : violation->required - violation->elapsed;
    return shortfall + (violation->doubt ? 0 : 2 * UINT8_MAX);
}

/* A library can have a finding for every few instructions, and printf would take most of the time. */
#define APPEND(text, ...) append_all(text, (const char *[]){__VA_ARGS__, NULL})

static GString *append_all(GString *text, const char *const *pieces) {
    while (*pieces)
        g_string_append(text, *pieces++);
    return text;
}

char *nops_text(const Target *target, unsigned wait_states) {
    GString *text = g_string_new(NULL);
    for (unsigned part; wait_states; wait_states -= part) {
        part = MIN(wait_states, longest_nop(target));
        append_thousands(APPEND(text, text->len ? "\n" : "", "s_nop "), part - 1);
    }
    return g_string_free(text, FALSE);
}

static void append_counter(GString *text, Counter counter, unsigned count) {
    append_thousands(APPEND(text, " ", counter_names[counter], "("), count);
    g_string_append_c(text, ')');
}

char *waitcnt_text(const Target *target, WaitCounts counts) {
    GString *text = g_string_new("s_waitcnt");
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (counts.count[counter] < counter_limit(target, counter))
            append_counter(text, counter, counts.count[counter]);
    return g_string_free(text, FALSE);
}

WaitCounts violation_wait(const Violation *violation, const Target *target) {
    WaitCounts wait = no_wait(target);
    const bool goes_anywhere = violation->fact.event.profile->classes & IS(FLAT) &&
                               (target_in(target, SINCE(GFX9)) || violation->fact.stage != QUEUE_VMEM);
    if (goes_anywhere)
        wait.count[COUNTER_VM] = wait.count[COUNTER_LGKM] = 0;
    else
        wait.count[queue_table[violation->fact.stage].counter] = violation->required;
    return wait;
}

/* Where only the number of instructions counts. */
static char *single_nops_text(unsigned count) {
    GString *text = g_string_new("s_nop 0");
    while (--count)
        g_string_append(text, "\ns_nop 0");
    return g_string_free(text, FALSE);
}

static char *repair_text(const Violation *violation, const Target *target) {
    const Rule *rule = violation->rule;
    if (rule->advice || rule->repair)
        return g_strdup(rule->repair);
    if (waits_for_counter(violation))
        return waitcnt_text(target, violation_wait(violation, target));
    const unsigned missing = violation->required - violation->elapsed;
    return violation->fact.stage >= STAGE_RUN ? single_nops_text(missing) : nops_text(target, missing);
}

static const char *name_of(const Target *target, const Inst *inst) {
    return inst->opcode == OP_INLINE_ASM ? "inline assembly" : opcode_name(target, inst->opcode);
}

static bool is_written(Part part, const Operand *operand) {
    return operand->flags & OPERAND_WRITE && (part & WRITES || !(part & ALL_USES));
}

static bool is_unsure_address(const Violation *violation, const Event *event, const Operand *operand) {
    return operand_unsure_count(event->profile->inst, operand) && violation->reg >= operand->reg + operand->count;
}

/* "v_mov_b32 overwrites v2 while global_store_dwordx4 still reads it" */
static void describe_link(const Violation *violation, const Target *target, GString *message, Finding *finding) {
    const Rule *rule = violation->rule;
    const Event *first = &violation->fact.event, *then = &violation->consumer;
    const bool produces = is_written(rule->first.part, violation->source);
    const bool is_pending = violation->fact.stage < QUEUE_COUNT;
    const bool first_may_read = is_unsure_address(violation, first, violation->source);
    const bool then_may_read = is_unsure_address(violation, then, violation->use);
    const bool is_guess = then_may_read || (first->indexed && first->index == INDEX_UNKNOWN) ||
                          (then->indexed && then->index == INDEX_UNKNOWN);
    const char *const verbs[2][2] = {{"reads", "overwrites"}, {"may read", "may overwrite"}};
    APPEND(message, name_of(target, then->profile->inst), " ",
           verbs[is_guess][is_written(rule->then.part, violation->use)], " ");
    registers_print(message, violation->reg, violation->reg_count);
    const char *producer = name_of(target, first->profile->inst);
    if (rule->flags & NEEDS_XNACK)
        APPEND(message, ", which ", producer,
               produces         ? " writes"
               : first_may_read ? " may read"
                                : " reads",
               " in the same XNACK clause");
    else if (produces && !is_pending)
        APPEND(message, " too soon after ", producer, " writes it");
    else
        APPEND(message, " while ", producer, produces ? " may still be loading it" : " still reads it");
    if (first_may_read || then_may_read)
        APPEND(message, ", if the image has that many coordinates");

    GString *note = g_string_new(first_may_read ? "may read "
                                 : !produces    ? "reads "
                                 : is_pending   ? "loads "
                                                : "writes ");
    const bool shows_link = first->indexed || first_may_read;
    registers_print(note, shows_link ? violation->reg : violation->source->reg,
                    shows_link ? violation->reg_count : violation->source->count);
    finding->producer.note = g_string_free(note, FALSE);
}

static void describe_pair(const Violation *violation, const Target *target, GString *message, Finding *finding) {
    const Rule *rule = violation->rule;
    const char *producer = name_of(target, violation_producer(violation));
    const char *consumer = name_of(target, violation->consumer.profile->inst);
    const char *format = rule->flags & NEEDS_XNACK      ? "%s joins the XNACK clause of %s"
                         : waits_for_counter(violation) ? "%s issues while %s may still be in flight"
                         : rule->repair                 ? "%s is not safe after %s"
                                                        : "%s comes too soon after %s";
    g_string_append_printf(message, format, consumer, producer);
    finding->producer.note = g_strdup(rule->first.text);
    if (rule->flags & (NEEDS_ADDRESSES | NEEDS_XNACK))
        finding->consumer.note = g_strdup(rule->then.text);
}

static void describe_distance(const Violation *violation, const Target *target, GString *message, Finding *finding) {
    finding->has_distance = true;
    finding->required = violation->required;
    finding->elapsed = violation->elapsed;
    if (waits_for_counter(violation)) {
        const Counter counter = queue_table[violation->fact.stage].counter;
        const unsigned limit = counter_limit(target, counter);
        finding->elapsed = (int)MIN(violation->elapsed, limit);
        append_counter(APPEND(message, ":"), counter, finding->required);
        APPEND(message, " needed,");
        if (violation->elapsed < limit)
            append_counter(message, counter, finding->elapsed);
        APPEND(message, violation->elapsed < limit ? " assured" : " nothing assured");
        if (violation->fact.caveats & CAVEAT_SKIPS)
            APPEND(message, ", if VSKIP skips operations that the wait counts on");
        return;
    }
    append_count(APPEND(message, ": "), finding->required, "wait state");
    append_thousands(APPEND(message, " needed, "), finding->elapsed);
    APPEND(message, " passed");
    if (violation->passes_cover_it)
        g_string_append(message, ", though the MFMAs between them take long enough");
    if (violation->is_relayed)
        g_string_append(message, ", though an SALU between them waits for the value and replaces it");
}

void violation_describe(const Violation *violation, const Target *target, Finding *finding) {
    const Rule *rule = violation->rule;
    GString *message = g_string_sized_new(USUAL_MESSAGE_BYTES);
    if (!rule->first.is) {
        g_string_append(message, rule->then.text);
    } else {
        (rule->first.part ? describe_link : describe_pair)(violation, target, message, finding);
        finding->consumer.note = finding->consumer.note ?: g_strdup("too early");
        if (!rule->repair)
            describe_distance(violation, target, message, finding);
    }
    finding->message = g_string_free(message, FALSE);
    finding->doubt = violation->doubt;
    finding->severity = violation->doubt ? SEVERITY_WARNING : SEVERITY_ERROR;
    finding->fix = repair_text(violation, target);
    finding->advice = g_strdup(rule->advice);
}

static void add_pseudos_before(Finding *finding, const Program *program, const Inst *inst) {
    for (uint32_t line = 0; finding->kind == KIND_WAIT_STATE && (line = program_next_pseudo(program, inst, line));) {
        char *written = program_line_text(program, line);
        *ARRAY_PUSH(&finding->path) =
            (Place){inst->address, line, g_strchug(g_strdup(written)), written, .note = g_strdup("no wait state")};
    }
}

static void add_step(Finding *finding, const Program *program, const Inst *inst, bool jumps) {
    Place *place = ARRAY_PUSH(&finding->path);
    *place = place_of(program, inst);
    const unsigned wait_states = inst_wait_states(&program->target, inst);
    if (jumps)
        place->note = g_strdup("taken");
    else if (finding->kind == KIND_WAIT_STATE && wait_states != 1)
        place->note = wait_states ? g_strdup_printf("%u wait states", wait_states) : g_strdup("no wait state");
}

void finding_add_path(Finding *finding, const Program *program, const Inst *insts, uint32_t producer,
                      const JumpList *taken, uint32_t consumer) {
    if (taken->count && taken->items[0].from == producer) /* which leaves nothing between it and its jump */
        return;
    size_t length = 0;
    uint32_t start = producer + 1;
    for (size_t i = 0; i < taken->count; start = taken->items[i++].to)
        length += taken->items[i].from + 1 - start;
    const bool is_short = length + consumer - start <= LONGEST_FULL_PATH;

    start = producer + 1;
    for (size_t i = 0; i <= taken->count; i++) {
        const uint32_t end = i < taken->count ? taken->items[i].from : consumer;
        for (uint32_t index = start; is_short && index <= end; index++) {
            if (i == 0 || index > start)
                add_pseudos_before(finding, program, &insts[index]);
            if (index < end && insts[index].opcode != OP_EDGE && !(insts[index].flags & INST_FOLLOW_ON))
                add_step(finding, program, &insts[index], false);
        }
        if (i < taken->count) {
            add_step(finding, program, &insts[end], true);
            start = taken->items[i].to;
        }
    }
}
