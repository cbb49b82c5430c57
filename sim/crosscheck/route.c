#include "sim/crosscheck/route.h"

/* Enough for any instruction, so that the limit stops only a wave that loops after the path has ended. */
enum { CYCLES_PER_STEP = 20000, SPARE_STEPS = 4 };

typedef struct Decision {
    uint64_t address;
    bool taken;
} Decision;

struct Route {
    InstList insts;
    uint64_t start;
    ARRAY(Decision) decisions; /* of each conditional branch on the way, in order */
    size_t steps, decided;
};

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
    g_autofree const Inst **goes_to = start == goal ? NULL : way_between(&route->insts, start, goal);
    for (const Inst *at = start; goes_to && at != goal; at = goes_to[at - route->insts.items])
        take_step(route, at, goes_to[at - route->insts.items]);
    return start == goal || goes_to;
}

static uint64_t waypoint(const Finding *finding, size_t index) {
    return (index < finding->path.count ? &finding->path.items[index] : &finding->consumer)->address;
}

/* A path lists every branch that is taken. One that is listed and not taken has the next instruction after it. */
static void follow_path(Route *route, const Inst *at, const Finding *finding) {
    for (size_t passed = 0; at && passed <= finding->path.count;) {
        const bool is_listed = passed && waypoint(finding, passed - 1) == at->address;
        const Inst *onward = successor(&route->insts, at, false);
        const bool taken = !onward || (is_listed && waypoint(finding, passed) != onward->address);
        const Inst *next = (taken ? successor(&route->insts, at, true) : NULL) ?: onward;
        if (next)
            take_step(route, at, next);
        if (route->steps > (finding->path.count + 2) * route->insts.count)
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

Route *route_plan(const Program *program, const Function *function, const Finding *finding, bool from_entry) {
    g_autoptr(Route) route = g_new0(Route, 1);
    function_read(program, function, &route->insts);
    const Inst *producer = finding->producer.text ? inst_at(&route->insts, finding->producer.address) : NULL;
    const Inst *first = producer ?: inst_at(&route->insts, finding->consumer.address);
    const Inst *start = from_entry ? route->insts.items : first;
    if (!first || !lead_to(route, start, first))
        return NULL;
    if (producer)
        follow_path(route, producer, finding);
    route->start = start->address;
    return g_steal_pointer(&route);
}

void route_free(Route *route) {
    if (!route)
        return;
    ARRAY_FREE(&route->insts);
    ARRAY_FREE(&route->decisions);
    g_free(route);
}

RunOptions route_steer(Route *route, Launch *launch) {
    launch->dispatches.items[0].entry_address = route->start;
    route->decided = 0;
    return (RunOptions){.max_cycles = (route->steps + SPARE_STEPS) * CYCLES_PER_STEP,
                        .choose_branch = choose_branch,
                        .chooser_context = route};
}

bool route_is_decided(const Route *route) {
    return route->decided == route->decisions.count;
}
