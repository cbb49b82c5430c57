#include <inttypes.h>
#include <string.h>

#include "cli/replay/session.h"

/* The reachable instruction that costs least, or NULL if all cost UINT64_MAX. */
typedef uint64_t Cost(const Program *program, const Inst *inst, uint64_t wanted);

static const Inst *cheapest_inst(const Trace *trace, Cost *cost, uint64_t wanted) {
    const Inst *best = NULL;
    uint64_t least = UINT64_MAX;
    for (const TraceJob *job = trace->jobs.items; job < trace->jobs.items + trace->jobs.count; job++)
        for (const TraceOp *op = job->ops; op < job->ops + job->op_count; op++)
            if (op->inst->size && cost(trace->program, op->inst, wanted) < least)
                least = cost(trace->program, best = op->inst, wanted);
    return best;
}

/* A binary has only the lines of its debug information. */
static uint64_t lines_after(const Program *program, const Inst *inst, uint64_t wanted) {
    const LineRow *row =
        program->text ? line_table_find(&program->lines, inst->address) : program_source_line(program, inst->address);
    return row && row->line >= wanted ? row->line - wanted : UINT64_MAX;
}

static uint64_t is_elsewhere(G_GNUC_UNUSED const Program *program, const Inst *inst, uint64_t wanted) {
    return inst->address == wanted ? 0 : UINT64_MAX;
}

static bool label_address(const Program *program, const char *name, uint64_t *address) {
    for (size_t i = 0; i < program->labels.count; i++)
        if (strcmp(program->labels.items[i].name, name) == 0) {
            *address = program->labels.items[i].address;
            return true;
        }
    for (size_t i = 0; i < program->functions.count; i++)
        if (function_matches(&program->functions.items[i], name)) {
            *address = program->functions.items[i].address;
            return true;
        }
    return false;
}

const Inst *inst_named(Session *session, const char *name) {
    const Trace *trace = session->trace;
    const char *digits = strrchr(name, ':') ? strrchr(name, ':') + 1 : name; /* FILE:LINE, as reports print it */
    const bool is_address = *name == '*' || g_str_has_prefix(digits, "0x");
    uint64_t number;
    const bool is_number = number_parse(digits + (*digits == '*'), &number);
    if (!is_number && !label_address(trace->program, name, &number)) {
        session_fail(session, "'%s' is no line, label or address of the program", name);
        return NULL;
    }
    const bool is_line = is_number && !is_address;
    const Inst *inst = cheapest_inst(trace, is_line ? lines_after : is_elsewhere, number);
    if (!inst)
        session_fail(session,
                     is_line ? "the run's code has no instruction from line %s on"
                             : "no instruction of the run's code starts at %s",
                     digits);
    return inst;
}

static void print_breakpoint(const Session *session, size_t index) {
    const Breakpoint *breakpoint = &session->breakpoints[index];
    const Trigger *trigger = &session->triggers[index];
    const Storage storage = trigger->location.storage;
    if (trigger->kind != TRIGGER_CHANGE)
        print_line(session, INK_PLAIN, "Breakpoint %u at %s", breakpoint->number, breakpoint->subject.name);
    else if (storage == IN_GLOBAL || storage == IN_GDS)
        print_line(session, INK_PLAIN, "Watchpoint %u on %s", breakpoint->number, breakpoint->subject.name);
    else
        print_line(session, INK_PLAIN, "Watchpoint %u on %s of wave %u", breakpoint->number, breakpoint->subject.name,
                   trigger->location.wave);
}

/* Takes the subject's name. */
static bool add(Session *session, TriggerKind kind, uint64_t address, Subject *subject) {
    if (session->breakpoint_count == MOST_TRIGGERS)
        return session_fail(session, "there can be at most %d breakpoints and watchpoints", MOST_TRIGGERS);
    const size_t index = session->breakpoint_count++;
    session->triggers[index] = (Trigger){kind, address, subject->location};
    session->breakpoints[index] = (Breakpoint){++session->last_number, *subject};
    subject->name = NULL;
    print_breakpoint(session, index);
    return true;
}

bool do_break(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    if (g_ascii_strcasecmp(request->argument, "nan") == 0) {
        subject.name = g_strdup("each instruction that makes a NaN");
        return add(session, TRIGGER_NAN, 0, &subject);
    }
    const Inst *inst =
        *request->argument ? inst_named(session, request->argument) : trace_op(session->trace, &session->shown)->inst;
    if (!inst)
        return false;
    subject.name = inst_sentence(session, inst);
    return add(session, TRIGGER_ADDRESS, inst->address, &subject);
}

bool do_watch(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    Values values;
    return subject_parse(session, request->argument, false, &subject) && subject_read(session, &subject, &values) &&
           add(session, TRIGGER_CHANGE, 0, &subject);
}

bool do_delete(Session *session, const Request *request) {
    uint64_t number = 0;
    if (*request->argument && !number_argument(session, request, "a breakpoint's number", &number))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < session->breakpoint_count; i++) {
        if (!*request->argument || session->breakpoints[i].number == number) {
            subject_clear(&session->breakpoints[i].subject);
            continue;
        }
        memmove(&session->triggers[kept], &session->triggers[i], sizeof(Trigger));
        session->breakpoints[kept++] = session->breakpoints[i];
    }
    const bool found = kept < session->breakpoint_count || !*request->argument;
    session->breakpoint_count = kept;
    return found || session_fail(session, "there is no breakpoint %" PRIu64, number);
}

bool info_breakpoints(Session *session, G_GNUC_UNUSED const Request *request) {
    for (size_t i = 0; i < session->breakpoint_count; i++)
        print_breakpoint(session, i);
    if (session->breakpoint_count == 0)
        print_line(session, INK_PLAIN, "There are no breakpoints or watchpoints.");
    return true;
}

void print_trigger(const Session *session, size_t index, bool backwards) {
    const Breakpoint *breakpoint = &session->breakpoints[index];
    const Trigger *trigger = &session->triggers[index];
    g_autoptr(GString) text = g_string_new(NULL);
    if (trigger->kind == TRIGGER_NAN)
        append_lanes(g_string_append(text, ": this makes a NaN in "), trigger->lanes);
    if (trigger->kind != TRIGGER_CHANGE) {
        print_line(session, INK_CYAN, "Breakpoint %u%s", breakpoint->number, text->str);
        return;
    }
    print_line(session, INK_CYAN, "Watchpoint %u: %s %s", breakpoint->number, breakpoint->subject.name,
               backwards ? "is about to change" : "has changed");
    append_values(g_string_assign(text, "  from "), &breakpoint->subject, &trigger->before, (Notation){0},
                  trigger->lanes);
    print_line(session, INK_PLAIN, "%s", text->str);
    append_values(g_string_assign(text, "  to   "), &breakpoint->subject, &trigger->after, (Notation){0},
                  trigger->lanes);
    print_line(session, INK_PLAIN, "%s", text->str);
    g_autofree char *writer = writer_sentence(session, trigger, &session->shown);
    print_line(session, INK_PLAIN, "  %s", writer);
}
