#include "sim/crosscheck/confirm.h"

#include "sim/engine/run.h"

/* Enough for any instruction, so that the limit stops only a wave that loops after the path has ended. */
enum { CYCLES_PER_STEP = 20000, SPARE_STEPS = 4 };

typedef struct Decision {
    uint64_t address;
    bool taken;
} Decision;

typedef struct Route {
    const InstList *insts;
    ARRAY(Decision) decisions; /* of each conditional branch on the way, in order */
    size_t steps, decided;
} Route;

bool findings_coincide(const Finding *a, const Finding *b) {
    return a->rule == b->rule && a->consumer.address == b->consumer.address &&
           (!a->producer.text || !b->producer.text || a->producer.address == b->producer.address);
}

char *finding_summary(const Finding *finding) {
    const Place *place = &finding->consumer;
    return place->line ? g_strdup_printf("%s at line %u: %s", finding->rule, place->line, finding->message)
                       : g_strdup_printf("%s at 0x%" G_GINT64_MODIFIER "x: %s", finding->rule, place->address,
                                         finding->message);
}

static int address_order(const void *address, const void *inst) {
    const uint64_t wanted = *(const uint64_t *)address, found = ((const Inst *)inst)->address;
    return (wanted > found) - (wanted < found);
}

static const Inst *inst_at(const InstList *insts, uint64_t address) {
    return bsearch(&address, insts->items, insts->count, sizeof(Inst), address_order);
}

static const Inst *successor(const InstList *insts, const Inst *inst, bool taken) {
    if (taken)
        return inst_info(inst)->flags & OPF_BRANCH ? inst_at(insts, inst->target) : NULL;
    return inst_falls_through(inst) && inst + 1 < insts->items + insts->count ? inst + 1 : NULL;
}

/* For each instruction, the next one on a shortest way to `goal`, found from `start` on. NULL where there is no way. */
static const Inst **way_between(const InstList *insts, const Inst *start, const Inst *goal) {
    g_autofree const Inst **came_from = g_new0(const Inst *, insts->count),
                          **queue = g_new(const Inst *, insts->count + 1);
    size_t queued = 0;
    queue[queued++] = start;
    for (size_t i = 0; i < queued && !came_from[goal - insts->items]; i++) {
        for (int taken = 0; taken < 2; taken++) {
            const Inst *next = successor(insts, queue[i], taken);
            if (next && !came_from[next - insts->items]) {
                came_from[next - insts->items] = queue[i];
                queue[queued++] = next;
            }
        }
    }
    if (!came_from[goal - insts->items])
        return NULL;
    const Inst **goes_to = g_new(const Inst *, insts->count), *at = goal;
    do {
        goes_to[came_from[at - insts->items] - insts->items] = at;
        at = came_from[at - insts->items];
    } while (at != start);
    return goes_to;
}

static void take_step(Route *route, const Inst *from, const Inst *to) {
    route->steps++;
    if (inst_info(from)->flags & OPF_CONDITIONAL)
        *ARRAY_PUSH(&route->decisions) = (Decision){from->address, to != from + 1};
}

static bool lead_to(Route *route, const Inst *start, const Inst *goal) {
    g_autofree const Inst **goes_to = start == goal ? NULL : way_between(route->insts, start, goal);
    for (const Inst *at = start; goes_to && at != goal; at = goes_to[at - route->insts->items])
        take_step(route, at, goes_to[at - route->insts->items]);
    return start == goal || goes_to;
}

static uint64_t waypoint(const Finding *finding, size_t index) {
    return (index < finding->path.count ? &finding->path.items[index] : &finding->consumer)->address;
}

/* A path lists every branch that is taken. One that is listed and not taken has the next instruction after it. */
static void follow_path(Route *route, const Inst *at, const Finding *finding) {
    for (size_t passed = 0; at && passed <= finding->path.count;) {
        const bool is_listed = passed && waypoint(finding, passed - 1) == at->address;
        const Inst *onward = successor(route->insts, at, false);
        const bool taken = !onward || (is_listed && waypoint(finding, passed) != onward->address);
        const Inst *next = (taken ? successor(route->insts, at, true) : NULL) ?: onward;
        if (next)
            take_step(route, at, next);
        if (route->steps > (finding->path.count + 2) * route->insts->count)
            return;
        passed += next && next->address == waypoint(finding, passed);
        at = next;
    }
}

static bool choose_branch(const Inst *branch, void *context) {
    Route *route = context;
    if (route->decided == route->decisions.count || route->decisions.items[route->decided].address != branch->address)
        return false;
    return route->decisions.items[route->decided++].taken;
}

static void run_route(const Program *program, const Function *function, const Inst *start, Route *route,
                      Finding *finding) {
    Diag ignored;
    g_autoptr(Launch) launch = launch_bare(program, function, &ignored);
    if (!launch)
        return;
    launch->dispatches.items[0].entry_address = start->address;
    const RunOptions options = {.max_cycles = (route->steps + SPARE_STEPS) * CYCLES_PER_STEP,
                                .choose_branch = choose_branch,
                                .chooser_context = route};
    g_auto(Report) seen = {0};
    run_launch(launch, &options, &seen, &ignored);
    const FindingList *lists[] = {&seen.findings, &seen.silenced_findings};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (findings_coincide(&lists[list]->items[i], finding))
                finding->first = lists[list]->items[i].first;
}

/* Starting at the producer is quick and needs no way there. Starting at the entry also sets up its addresses. */
void finding_confirm(const Program *program, const Function *function, Finding *finding) {
    InstList insts = {0};
    function_read(program, function, &insts);
    const Inst *producer = finding->producer.text ? inst_at(&insts, finding->producer.address) : NULL;
    const Inst *first = producer ?: inst_at(&insts, finding->consumer.address);
    const Inst *starts[] = {first, insts.items};
    for (size_t i = 0; first && i < G_N_ELEMENTS(starts) && !finding->first.count; i++) {
        Route route = {&insts};
        if (lead_to(&route, starts[i], first)) {
            if (producer)
                follow_path(&route, producer, finding);
            run_route(program, function, starts[i], &route, finding);
        }
        ARRAY_FREE(&route.decisions);
    }
    ARRAY_FREE(&insts);
}
