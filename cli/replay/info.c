/* list, info waves and info findings. */
#include <inttypes.h>
#include <string.h>

#include "cli/replay/session.h"

enum { LISTED = 11 };

static bool choose_first_listed(Session *session, const char *name, uint32_t *first) {
    const TraceJob *job = session_job(session);
    uint32_t middle = session->shown.op;
    if (*name) {
        g_autoptr(GHashTable) addresses = addresses_named(session, name);
        if (!addresses)
            return false;
        const TraceOp *op = first_op_among(job, addresses);
        if (!op)
            return session_fail(session, "%s is in the code of another launch", name);
        middle = op - job->ops;
    }
    *first = *name || session->next_listed == TRACE_NONE ? middle - MIN(middle, LISTED / 2) : session->next_listed;
    return true;
}

static bool has_breakpoint(const Session *session, const Inst *inst) {
    for (size_t i = 0; i < session->breakpoint_count; i++)
        if (session->triggers[i].kind == TRIGGER_ADDRESS &&
            g_hash_table_contains(session->triggers[i].addresses, &inst->address))
            return true;
    return false;
}

bool do_list(Session *session, const Request *request) {
    const Program *program = session->trace->program;
    const TraceJob *job = session_job(session);
    uint32_t first = 0;
    if (!choose_first_listed(session, request->argument, &first))
        return false;
    if (first + 1 >= job->op_count)
        return session_fail(session, "the listing has ended");
    session->next_listed = MIN(first + LISTED, job->op_count);
    g_autofree char *last_source = NULL;
    for (uint32_t op = first; op < session->next_listed; op++) {
        const Inst *inst = job->ops[op].inst;
        const char *label = program_label_at(program, inst->address);
        const uint32_t line = program_line(program, inst->address);
        const bool is_shown = op == session->shown.op;
        if (inst->size == 0)
            continue;
        if (label)
            print_line(session, INK_FAINT, "%13s%s:", "", label);
        g_autofree char *gutter = line ? g_strdup_printf("%u", line) : g_strdup_printf("0x%" PRIx64, inst->address);
        g_autofree char *words = inst_words(session, inst);
        g_autofree char *source = inst_source(session, inst);
        if (source && g_strcmp0(source, last_source) != 0) {
            print_line(session, INK_FAINT, "%15s; %s", "", source);
            g_free(last_source);
            last_source = g_steal_pointer(&source);
        }
        print_line(session, is_shown ? INK_BOLD : INK_PLAIN, "%c%2s%7s |   %s",
                   has_breakpoint(session, inst) ? '*' : ' ', is_shown ? "=>" : "", gutter, words);
    }
    return true;
}

/* What holds the issue back at `cycle`, which is before it. */
static const char *cause_at(const TraceIssue *issue, uint64_t cycle) {
    uint64_t start = issue->cycle;
    for (unsigned part = STALL_PARTS; cycle < issue->cycle && part-- > 0;)
        if ((start -= issue->stall_cycles[part]) <= cycle)
            return cause_name(issue->stall_causes[part]);
    return NULL;
}

static void append_state(GString *text, const Session *session, uint32_t number, uint64_t now) {
    const Trace *trace = session->trace;
    const uint64_t index =
        number == session->shown.wave ? session->shown.index : trace_count_before_cycle(trace, number, now);
    if (index == trace->waves.items[number].issue_count) {
        g_string_append(text, trace->waves.items[number].ended ? "ended" : "issues nothing more");
        return;
    }
    const TraceIssue next = trace_issue(trace, (TraceSpot){number, index});
    g_autofree char *sentence = inst_sentence(session, trace_op(trace, &next)->inst);
    g_string_append_printf(text, "at cycle %" PRIu64, next.cycle);
    if (cause_at(&next, now))
        g_string_append_printf(text, " (%s)", cause_at(&next, now));
    g_string_append_printf(text, ", %s", sentence);
}

bool info_waves(Session *session, const Request *request) {
    const Trace *trace = session->trace;
    const TraceWave *present = session_wave(session);
    const bool all = strcmp(request->argument, "all") == 0;
    if (*request->argument && !all)
        return session_fail(session, "`info waves` takes only `all`");
    const uint64_t now = session->now;
    size_t shown = 0;
    for (uint32_t number = 0; number < trace->waves.count; number++) {
        const TraceWave *wave = &trace->waves.items[number];
        const bool is_here = wave->job == present->job && wave->unit == present->unit &&
                             (wave->group == present->group || (wave->start <= now && now < wave->end));
        if (!is_here && !all)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        if (trace->jobs.count > 1)
            g_string_printf(text, "launch %u, ", wave->job + 1);
        append_wave(text, wave->workgroup, wave->index);
        g_string_append_printf(text, ", unit %u, SIMD %u: ", wave->unit, wave->simd);
        if (is_here)
            append_state(text, session, number, now);
        else
            g_string_append_printf(text, "cycles %" PRIu64 " to %" PRIu64, wave->start, wave->end);
        print_line(session, wave == present ? INK_BOLD : INK_PLAIN, "%c %5u  %s", wave == present ? '*' : ' ', number,
                   text->str);
        shown++;
    }
    if (shown < trace->waves.count)
        print_line(session, INK_FAINT, "%zu more are on other units or at other times; `info waves all` lists them.",
                   trace->waves.count - shown);
    return true;
}

bool info_findings(Session *session, G_GNUC_UNUSED const Request *request) {
    const Trace *trace = session->trace;
    for (size_t i = 0; i < trace->findings.count; i++) {
        const TraceFinding *placed = &trace->findings.items[i];
        const Finding *finding = &placed->finding;
        g_autoptr(GString) where = g_string_new(NULL);
        if (placed->consumer.wave != TRACE_NONE)
            g_string_printf(where, "cycle %" PRIu64 ", wave %u, ", trace_issue(trace, placed->consumer).cycle,
                            placed->consumer.wave);
        append_position(where, &finding->consumer);
        print_line(session, INK_PLAIN, "%3zu  %s: %s: %s [%s]", i + 1, where->str, severity_names[finding->severity],
                   finding->message, finding->rule);
        if (placed->producer.wave != TRACE_NONE && placed->producer.wave != placed->consumer.wave)
            print_line(session, INK_PLAIN, "     the other access is at cycle %" PRIu64 ", wave %u",
                       trace_issue(trace, placed->producer).cycle, placed->producer.wave);
    }
    if (trace->findings.count == 0)
        print_line(session, INK_PLAIN, "The trace has no findings.");
    return true;
}
