#include "traces/record/path.h"

#include "sim/steer/route.h"
#include "traces/record/recorder.h"

enum { CYCLES_AFTER = 2000 };

/* Looks for the issue that the finding is about. */
typedef struct Lookout {
    const Finding *finding;
    const Route *route;
    bool has_produced, was_decided, has_found;
    uint64_t cycle;
} Lookout;

static void look_at_issue(void *context, const Issue *issue) {
    Lookout *lookout = context;
    uint64_t cycle = issue->cycle;
    for (unsigned i = 0; i < issue->length && !lookout->has_found; cycle += issue->step[i++].cycles) {
        const uint64_t address = issue->op[i].inst->address;
        lookout->has_found =
            lookout->has_produced && lookout->was_decided && address == lookout->finding->consumer.address;
        lookout->has_produced |= address == lookout->finding->producer.address;
        lookout->cycle = cycle;
    }
    lookout->was_decided = route_is_decided(lookout->route);
}

static bool run_route(Route *route, Lookout *lookout, Diag *diag) {
    g_autoptr(Launch) launch = route_launch(route, diag);
    if (!launch)
        return false;
    RunOptions options = route_steer(route);
    options.observer = &(Observer){lookout, .issue = look_at_issue};
    const Finding *finding = lookout->finding;
    *lookout = (Lookout){finding, route, !finding_has_way(finding), route_is_decided(route)};
    g_auto(Report) ignored = {0};
    return run_launch(launch, &options, &ignored, diag);
}

static bool record_route(Route *route, const Lookout *lookout, const char *path, Diag *diag) {
    g_autoptr(Launch) launch = route_launch(route, diag);
    if (!launch)
        return false;
    RunOptions options = route_steer(route);
    g_autoptr(Recorder) recorder = recorder_create(launch, &(RecordOptions){path, .steered = true}, diag);
    if (!recorder)
        return false;
    options.observer = recorder_observer(recorder);
    options.max_cycles = lookout->cycle + CYCLES_AFTER;
    Finding met = *lookout->finding;
    met.first = (Occurrence){.count = 1, .cycle = lookout->cycle};
    g_auto(Report) ignored = {0};
    return run_launch(launch, &options, &ignored, diag) && recorder_commit(recorder, &met, 1, diag);
}

/* Code that no path from the entry reaches is entered at the producer. */
bool record_path(const Program *program, const Finding *finding, const char *path, Diag *diag) {
    for (int from_entry = 1; from_entry >= 0; from_entry--) {
        g_autoptr(Route) route = route_plan(program, finding, from_entry);
        Lookout lookout = {finding};
        if (route && !run_route(route, &lookout, diag))
            return false;
        if (lookout.has_found)
            return record_route(route, &lookout, path, diag);
    }
    return diag_fail(diag, (Span){program->file, finding->consumer.line},
                     "no trace was written: with zeros for inputs, a wave could not be steered to this finding");
}
