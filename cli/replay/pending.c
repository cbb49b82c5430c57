/* info pending. */
#include "traces/replay/pending.h"

#include <inttypes.h>

#include "cli/replay/session.h"
#include "sim/hazards/describe.h"

static void print_operation(const Session *session, const Unproved *unproved) {
    const TraceIssue *issue = &unproved->issue;
    g_autofree char *sentence = inst_sentence(session, trace_op(session->trace, issue)->inst);
    g_autofree char *wait = waitcnt_text(&session->trace->program->target, unproved->wait);
    const bool has_returned = issue->returns <= session->shown.cycle;
    print_line(session, INK_BOLD, "%s", sentence);
    print_line(session, INK_PLAIN, "  issued at cycle %" PRIu64 "; %s at %" PRIu64 "%s; `%s` waits for it",
               issue->cycle, has_returned ? "returned" : "returns", issue->returns,
               has_returned ? " in this run, which proves nothing" : "", wait);
}

static void print_debt(const Session *session, const Debt *debt, bool is_first) {
    g_autofree char *sentence = inst_sentence(session, session_job(session)->ops[debt->op].inst);
    g_autoptr(GString) owed = g_string_new(NULL);
    append_count(owed, debt->wait_states, "wait state");
    if (is_first)
        print_line(session, INK_BOLD, "%s", sentence);
    print_line(session, INK_PLAIN, "  %s before %s [%s%s]", owed->str, debt->rule->then.text, debt->rule->id,
               debt->is_contested ? ", contested" : "");
}

bool info_pending(Session *session, G_GNUC_UNUSED const Request *request) {
    Pending pending = pending_at(session->trace, (TraceSpot){session->shown.wave, session->shown.index});
    print_line(session, INK_CYAN, pending.operations.count ? "Operations in flight:" : "No operation is in flight.");
    for (size_t i = 0; i < pending.operations.count; i++)
        print_operation(session, &pending.operations.items[i]);
    print_line(session, INK_CYAN, pending.debts.count ? "Wait states still owed:" : "No wait state is owed.");
    const Debt *debts = pending.debts.items;
    for (size_t i = 0; i < pending.debts.count; i++)
        print_debt(session, &debts[i], i == 0 || debts[i].op != debts[i - 1].op);
    pending_clear(&pending);
    return true;
}
