#include "viz/view/search.h"

#include <string.h>

#include "traces/timeline/names.h"

/* `wanted` says of each operation of the selected wave's job whether it will do. The wave must issue one that does. */
static void select_next(View *view, const bool *wanted, int direction) {
    const uint64_t count = view->focus.wave->issue_count;
    uint64_t index = view->selected;
    do
        index = (index + count + direction) % count;
    while (!wanted[view_issue(view, index).op]);
    view_select(view, (TraceSpot){view->focus.number, index});
}

static bool seek_in_job(View *view, uint32_t job, const bool *wanted, int direction) {
    uint32_t runner = 0;
    for (uint32_t op = 0; op < view->trace->jobs.items[job].op_count; op++) {
        if (wanted[op] && job == view->focus.wave->job && view->focus.uses[op].issues) {
            select_next(view, wanted, direction);
            return true;
        }
        runner = wanted[op] && !runner ? view->timeline.runners[job][op] : runner;
    }
    if (runner) {
        view_select(view, (TraceSpot){runner - 1, view->trace->waves.items[runner - 1].issue_count - 1});
        select_next(view, wanted, 1);
    }
    return runner != 0;
}

static bool matches(const Trace *trace, const TraceOp *op, const char *sought) {
    g_autofree char *text = op_text(trace, op);
    const char *label = program_label_at(trace->program, op->inst->address);
    return strcasestr(text, sought) || (label && strcasestr(label, sought));
}

bool view_search(View *view, int direction) {
    const Trace *trace = view->trace;
    for (size_t i = 0; i < trace->jobs.count; i++) {
        const uint32_t number = (view->focus.wave->job + i) % trace->jobs.count;
        const TraceJob *job = &trace->jobs.items[number];
        g_autofree bool *wanted = g_new(bool, job->op_count);
        for (uint32_t op = 0; op < job->op_count; op++)
            wanted[op] = view->timeline.runners[number][op] && matches(trace, &job->ops[op], view->sought);
        if (seek_in_job(view, number, wanted, direction))
            return true;
    }
    return false;
}

bool view_seek_op(View *view, uint32_t op) {
    g_autofree bool *wanted = g_new0(bool, view->focus.job->op_count);
    wanted[op] = true;
    return seek_in_job(view, view->focus.wave->job, wanted, 1);
}
