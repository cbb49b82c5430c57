#include <inttypes.h>
#include <string.h>

#include "cli/replay/session.h"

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
static bool add(Session *session, TriggerKind kind, GHashTable *addresses, Subject *subject) {
    if (session->breakpoint_count == MOST_TRIGGERS)
        return session_fail(session, "there can be at most %d breakpoints and watchpoints", MOST_TRIGGERS);
    const size_t index = session->breakpoint_count++;
    session->triggers[index] = (Trigger){kind, addresses ? g_hash_table_ref(addresses) : NULL, subject->location};
    session->breakpoints[index] = (Breakpoint){++session->last_number, *subject};
    subject->name = NULL;
    print_breakpoint(session, index);
    return true;
}

static char *places_sentence(const Session *session, GHashTable *addresses) {
    const TraceOp *first = first_op_among(session_job(session), addresses);
    for (const TraceJob *job = session->trace->jobs.items; !first; job++)
        first = first_op_among(job, addresses);
    g_autofree char *sentence = inst_sentence(session, first->inst);
    GString *text = g_string_new(sentence);
    if (g_hash_table_size(addresses) > 1)
        append_count(g_string_append(text, "; and at "), g_hash_table_size(addresses) - 1, "other place");
    return g_string_free(text, FALSE);
}

bool do_break(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    if (g_ascii_strcasecmp(request->argument, "nan") == 0) {
        subject.name = g_strdup("each instruction that makes a NaN");
        return add(session, TRIGGER_NAN, NULL, &subject);
    }
    g_autoptr(GHashTable) addresses = addresses_named(session, request->argument);
    if (!addresses)
        return false;
    subject.name = places_sentence(session, addresses);
    return add(session, TRIGGER_ADDRESS, addresses, &subject);
}

bool do_watch(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    Values values;
    return subject_parse(session, request->argument, false, &subject) && subject_read(session, &subject, &values) &&
           add(session, TRIGGER_CHANGE, NULL, &subject);
}

bool do_delete(Session *session, const Request *request) {
    uint64_t number = 0;
    if (*request->argument && !number_argument(session, request, "a breakpoint's number", &number))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < session->breakpoint_count; i++) {
        if (!*request->argument || session->breakpoints[i].number == number) {
            subject_clear(&session->breakpoints[i].subject);
            g_clear_pointer(&session->triggers[i].addresses, g_hash_table_unref);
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
