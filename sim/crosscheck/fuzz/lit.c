#include "sim/crosscheck/fuzz/lit.h"

#include "isa/mir/line.h"
#include "isa/mir/mir.h"
#include "sim/crosscheck/origins.h"

typedef struct Checks {
    GString *out;
    const Program *output;
    const FindingList *misses;
    const Inst *consumer;
    bool follows; /* the next check is of the very next line */
} Checks;

static void G_GNUC_PRINTF(2, 3) check_next(Checks *checks, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(checks->out, checks->follows ? "# CHECK-NEXT: " : "# CHECK: ");
    g_string_append_vprintf(checks->out, format, arguments);
    g_string_append_c(checks->out, '\n');
    va_end(arguments);
    checks->follows = true;
}

static void check_opcode(Checks *checks, const Inst *inst) {
    g_autofree char *text = program_inst_text(checks->output, inst);
    g_auto(MirLine) line = {0};
    mir_line_parse(slice_of(text), &line);
    check_next(checks, "%s%.*s", line.opcode.start > text ? "{{.*}} = " : "", SLICE_FORMAT(line.opcode));
}

/* The blocks and instructions before `end`, so that what follows is looked for in the right place. */
static void check_lead_up(Checks *checks, const Inst *inst, const Inst *end, Opcode padding) {
    for (; inst <= end; inst++, checks->follows = false) {
        const char *label = program_label_at(checks->output, inst->address);
        if (label && inst->address)
            g_string_append_printf(checks->out, "# CHECK: %s:\n", label);
        if (inst < end && inst->opcode != padding && inst_info(inst)->unit != UNIT_NONE)
            check_opcode(checks, inst);
    }
}

/* The input's own nops stay, and llc's grow by what the worst miss lacks. */
static void check_nops(Checks *checks, const Inst *first, const Origin *origins) {
    const Target *target = &checks->output->target;
    unsigned states = 0;
    for (const Finding *miss = checks->misses->items; miss < checks->misses->items + checks->misses->count; miss++)
        if (miss->consumer.address == checks->consumer->address && miss->kind == KIND_WAIT_STATE)
            states = MAX(states, (unsigned)(miss->required - miss->elapsed));
    for (const Inst *nop = first; nop < checks->consumer; nop++, origins++)
        if (origins->is_new)
            states += inst_wait_states(target, nop);
        else
            check_next(checks, "S_NOP %d{{$}}", nop->immediate);
    for (; states; states -= MIN(states, longest_nop(target)))
        check_next(checks, "S_NOP %u{{$}}", MIN(states, longest_nop(target)) - 1);
}

static void check_wait(Checks *checks, const Inst *first) {
    const Target *target = &checks->output->target;
    WaitCounts counts = waitcnt_decode(target, first < checks->consumer ? checks->consumer[-1].immediate : UINT16_MAX);
    for (const Finding *miss = checks->misses->items; miss < checks->misses->items + checks->misses->count; miss++) {
        for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
            Slice rest = slice_of(strstr(miss->fix ?: "", counter_names[counter]) ?: "");
            uint64_t count;
            if (miss->consumer.address == checks->consumer->address && slice_take(&rest, counter_names[counter]) &&
                slice_take(&rest, "(") && slice_take_number(&rest, &count))
                counts.count[counter] = MIN(counts.count[counter], count);
        }
    }
    check_next(checks, "S_WAITCNT %u{{$}}", waitcnt_encode(target, counts));
}

static void add_checks(Checks *checks, const Program *input, const Finding *miss) {
    if (!miss->fix) {
        g_string_append_printf(checks->out, "# CHECK-NOT: %s\n", miss->consumer.text);
        return;
    }
    const Function *function = checks->output->functions.items;
    const Inst *insts = function->insts.items, *first = &insts[mir_index(function, miss->consumer.address)];
    const Opcode padding = miss->kind == KIND_WAITCNT ? OP_S_WAITCNT : OP_S_NOP;
    checks->consumer = first;
    while (first > insts && first[-1].opcode == padding && !program_label_at(checks->output, first->address))
        first--;
    check_lead_up(checks, insts, first, padding);
    g_autofree Origin *origins = origins_find(input, input->functions.items, function);
    if (padding == OP_S_NOP)
        check_nops(checks, first, origins + (first - insts));
    else
        check_wait(checks, first);
    check_opcode(checks, checks->consumer);
}

static const Finding *finding_with(const FindingList *findings, Symptom symptom) {
    for (const Finding *finding = findings->items; finding < findings->items + findings->count; finding++)
        if (finding->rule == symptom.rule && (finding->severity != SEVERITY_ERROR) == symptom.contested)
            return finding;
    return NULL;
}

static void add_account(GString *out, const Finding *miss, const char *release) {
    g_string_append_printf(out, "# %s leaves a hazard in this function:\n#   %s\n", release, miss->message);
    g_string_append_printf(out, "# `gcnsim rules %s --mcpu %s` gives the sources of the rule.%s\n", miss->rule,
                           miss->mcpu, miss->severity == SEVERITY_ERROR ? "" : " This case of it is contested.");
    g_string_append(out, "# The hazard was found by a model of the hardware, not on a GPU.\n");
}

char *lit_test(const Miss *miss, const char *name, const RunLine *line, const JudgeOptions *options,
               const char *release) {
    g_autoptr(GString) body = g_string_new(NULL);
    sample_print(body, &miss->sample, name);
    const LlcSubject subject = {name, body->str, .line = *line};
    g_auto(GStrv) words = llc_options(&subject);
    g_autofree char *command = g_strjoinv(" ", words);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "# RUN: llc %s -verify-machineinstrs -o - %%s | FileCheck %%s\n\n", command);

    LlcFailure failure = {.cause = "the fault did not come again"};
    g_autoptr(Program) output =
        llc_compile(miss->symptom.is_fixed ? &options->base : &options->llc, &subject, &failure);
    g_auto(Report) misses = {0};
    if (output)
        misses_find(output, line, options->filter, &misses);
    const Finding *finding = finding_with(&misses.findings, miss->symptom);
    if (finding)
        add_account(out, finding, release);
    else
        g_string_append_printf(out, "# With %s: %s\n", release, failure.cause);
    g_string_append_printf(out, "\n# CHECK-LABEL: name: %s\n", name);
    if (finding) {
        Diag ignored;
        g_autoptr(Program) input = mir_read(name, body->str, &output->target, &ignored);
        add_checks(&(Checks){out, output, &misses.findings}, input, finding);
    }
    return g_string_free(g_string_append(out, body->str), FALSE);
}
