/* info pending: what the wave has started and must still wait for. */
#include <inttypes.h>

#include "cli/replay/session.h"

enum { FARTHEST_BACK = 1 << 16 }; /* issues */

bool info_pending(Session *session, G_GNUC_UNUSED const Request *request) {
    const Trace *trace = session->trace;
    const TraceIssue *shown = &session->shown;
    size_t count = 0;
    for (uint64_t index = shown->index - MIN(shown->index, FARTHEST_BACK); index < shown->index; index++) {
        const TraceIssue issue = trace_issue(trace, (TraceSpot){shown->wave, index});
        if (issue.returns <= shown->cycle)
            continue;
        g_autofree char *sentence = inst_sentence(session, trace_op(trace, &issue)->inst);
        print_line(session, INK_PLAIN, "in flight from cycle %" PRIu64 " to %" PRIu64 ", %s", issue.cycle,
                   issue.returns, sentence);
        count++;
    }
    if (count == 0)
        print_line(session, INK_PLAIN, "No operation is in flight.");
    return true;
}
