#include "sim/steer/confirm.h"

#include "sim/steer/route.h"

bool findings_coincide(const Finding *a, const Finding *b) {
    return a->rule == b->rule && a->consumer.address == b->consumer.address &&
           (!a->producer.text || !b->producer.text || a->producer.address == b->producer.address);
}

char *finding_summary(const Finding *finding) {
    GString *text = g_string_new(finding->rule);
    append_position(g_string_append(text, " at "), &finding->consumer);
    g_string_append_printf(text, ": %s", finding->message);
    return g_string_free(text, FALSE);
}

static void run_route(Route *route, Finding *finding) {
    Diag ignored;
    g_autoptr(Launch) launch = route_launch(route, &ignored);
    if (!launch)
        return;
    const RunOptions options = route_steer(route);
    g_auto(Report) seen = {0};
    run_launch(launch, &options, &seen, &ignored);
    const FindingList *lists[] = {&seen.findings, &seen.silenced_findings};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (findings_coincide(&lists[list]->items[i], finding))
                finding->first = lists[list]->items[i].first;
}

/* Starting at the producer is quick and needs no way there. Starting at the entry also sets up its addresses. */
void finding_confirm(const Program *program, Finding *finding) {
    for (int from_entry = 0; from_entry < 2 && !finding->first.count; from_entry++) {
        g_autoptr(Route) route = route_plan(program, finding, from_entry);
        if (route)
            run_route(route, finding);
    }
}
