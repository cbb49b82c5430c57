/* info pending. */
#include "traces/replay/pending.h"

#include <inttypes.h>

#include "cli/replay/session.h"
#include "isa/encoding/print.h"
#include "sim/hazards/describe.h"
#include "sim/hazards/match.h"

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

/* "v[2:5]: ", or "" for a rule that names none. The caller frees it. */
static char *debt_registers(const Debt *debt, const Inst *inst) {
    GString *text = g_string_new(NULL);
    FOR_EACH_OPERAND (operand, inst)
        if (debt->rule->first.part && rule_links_through(debt->rule, operand))
            registers_print(g_string_append(text, text->len ? ", " : ""), operand->reg, operand->count);
    return g_string_free(g_string_append(text, text->len ? ": " : ""), FALSE);
}

/* An MFMA's C is often its result too, and then the longer wait says all. */
static bool is_covered(const Debt *debt, const Debt *first, const Inst *inst, const char *registers) {
    for (const Debt *earlier = first; earlier < debt; earlier++) {
        g_autofree char *its_registers = debt_registers(earlier, inst);
        if (earlier->wait_states >= debt->wait_states && earlier->is_contested <= debt->is_contested &&
            strcmp(earlier->rule->then.text, debt->rule->then.text) == 0 && strcmp(its_registers, registers) == 0)
            return true;
    }
    return false;
}

/* `first` is the first debt of the same producer. */
static void print_debt(const Session *session, const Debt *debt, const Debt *first) {
    const Inst *inst = session_job(session)->ops[debt->op].inst;
    g_autofree char *sentence = inst_sentence(session, inst);
    g_autofree char *registers = debt_registers(debt, inst);
    g_autoptr(GString) owed = g_string_new(registers);
    append_count(owed, debt->wait_states, "wait state");
    if (debt == first)
        print_line(session, INK_BOLD, "%s", sentence);
    if (!is_covered(debt, first, inst, registers))
        print_line(session, INK_PLAIN, "  %s before %s [%s%s]", owed->str, debt->rule->then.text, debt->rule->id,
                   debt->is_contested ? ", contested" : "");
}

bool info_pending(Session *session, G_GNUC_UNUSED const Request *request) {
    Pending pending = pending_at(session->trace, (TraceSpot){session->shown.wave, session->shown.index});
    print_line(session, INK_CYAN, pending.operations.count ? "Operations in flight:" : "No operation is in flight.");
    for (size_t i = 0; i < pending.operations.count; i++)
        print_operation(session, &pending.operations.items[i]);
    print_line(session, INK_CYAN, pending.debts.count ? "Wait states still owed:" : "No wait state is owed.");
    for (size_t i = 0, first = 0; i < pending.debts.count; i++) {
        first = pending.debts.items[i].op == pending.debts.items[first].op ? first : i;
        print_debt(session, &pending.debts.items[i], &pending.debts.items[first]);
    }
    pending_clear(&pending);
    return true;
}
