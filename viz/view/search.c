#include "viz/view/search.h"

#include <string.h>

#include "traces/timeline/names.h"

/* How many steps in that direction lead from the selection to `index`, going round at the wave's end. Never 0. */
static uint64_t steps_to(const View *view, uint64_t index, int direction) {
    const uint64_t count = view->focus.wave->issue_count;
    return (count + direction * (index - view->selected) - 1) % count + 1;
}

/* `wanted` says of each operation of the selected wave's job whether it will do. The wave must issue one that does.
 * The issues are read only between an operation's first and last. */
static void select_next(View *view, const bool *wanted, int direction) {
    const Focus *focus = &view->focus;
    const uint64_t count = focus->wave->issue_count;
    uint64_t steps = count;
    for (uint32_t op = 0; op < focus->job->op_count; op++) {
        const OpUse *use = &focus->uses[op];
        if (!wanted[op] || !use->issues)
            continue;
        const uint64_t to_first = steps_to(view, use->first, direction), to_last = steps_to(view, use->last, direction);
        const bool is_among_them = direction > 0 ? to_last < to_first : to_first < to_last;
        steps = MIN(steps, is_among_them ? 1 : MIN(to_first, to_last));
    }
    uint64_t index = (view->selected + count + direction * steps) % count;
    while (!wanted[view_issue(view, index).op])
        index += direction;
    view_select(view, (TraceSpot){focus->number, index});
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
