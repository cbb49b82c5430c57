/* Who wrote a value. */
#include <inttypes.h>

#include "cli/replay/session.h"

char *writer_sentence(const Session *session, const Trigger *trigger, const TraceIssue *issue) {
    const Trace *trace = session->trace;
    const TraceOp *ops = trace->jobs.items[trace->waves.items[issue->wave].job].ops;
    g_autofree char *writer = inst_sentence(session, ops[issue->op].inst);
    if (trigger->by_outsider)
        return g_strdup_printf("by a workgroup that is not in the trace, before cycle %" PRIu64, issue->cycle);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "at cycle %" PRIu64, issue->cycle);
    if (issue->returns)
        g_string_append_printf(text, " (done at %" PRIu64 ")", issue->returns);
    g_string_append_printf(text, " by wave %u, %s", issue->wave, writer);
    if (trigger->too_early_after == TRACE_NONE)
        return g_string_free(text, FALSE);
    g_autofree char *producer = inst_sentence(session, ops[trigger->too_early_after].inst);
    g_string_append_printf(text,
                           trigger->repeats ? ", which came too early, so that its value reached %s"
                                            : ", which came too early, and so missed the result of %s",
                           producer);
    return g_string_free(text, FALSE);
}

static void print_unwritten(const Session *session, const Subject *subject) {
    static const char *const origins[] = {
        [IN_REGISTERS] = "the wave", [IN_GLOBAL] = "the run",   [IN_LDS] = "the workgroup",
        [IN_GDS] = "the run",        [IN_SCRATCH] = "the wave",
    };
    const bool may_be_unseen = session->trace->partial && subject->location.storage == IN_GLOBAL;
    print_line(session, INK_PLAIN, "%s has not been written since %s started%s", subject->name,
               origins[subject->location.storage], may_be_unseen ? ", as far as the recorded workgroups saw" : "");
}

static bool explain(Session *session, const Request *request, bool goes_there) {
    g_auto(Subject) subject = {0};
    g_autofree Trigger *trigger = g_new0(Trigger, 1);
    if (!subject_parse(session, request->argument, false, &subject) ||
        !subject_read(session, &subject, &trigger->after))
        return false;
    trigger->kind = TRIGGER_WRITE;
    trigger->location = subject.location;
    uint64_t position;
    const SearchEnd end =
        replay_search(session->replay, &(Search){trigger, 1, 0, session->position, .backwards = true}, &position);
    if (end == SEARCH_INTERRUPTED)
        return session_fail(session, "interrupted");
    if (end == SEARCH_EXHAUSTED) {
        print_unwritten(session, &subject);
        return true;
    }
    const TraceIssue issue = trace_issue_at(session->trace, position);
    g_autoptr(GString) lanes = g_string_new(NULL);
    if (location_lane_count(&subject.location) > 1 && trigger->lanes != ALL_LANES)
        append_lanes(g_string_append(lanes, " in "), trigger->lanes);
    g_autofree char *writer = writer_sentence(session, trigger, &issue);
    print_line(session, INK_PLAIN, "%s was last written%s %s", subject.name, lanes->str, writer);
    if (goes_there) {
        session_go(session, (TraceSpot){issue.wave, issue.index});
        session_show(session);
    }
    return true;
}

bool do_why(Session *session, const Request *request) {
    return explain(session, request, false);
}

bool do_follow(Session *session, const Request *request) {
    return explain(session, request, true);
}
