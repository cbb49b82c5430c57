#include "sim/steer/route.h"

#include "base/order.h"
#include "isa/flow/flow.h"

/* Enough for any instruction, so that the limit stops only a wave that loops after the path has ended. */
enum { CYCLES_PER_STEP = 20000, SPARE_STEPS = 4 };

typedef struct Decision {
    uint64_t address;
    bool taken;
} Decision;

struct Route {
    const Program *program;
    InstList insts; /* of the functions that the finding passes through */
    Flow flow;
    uint64_t start;
    JumpList returns;          /* from calls that were made before the producer, innermost first */
    ARRAY(Decision) decisions; /* of each conditional branch on the way, in order */
    size_t steps, decided;
};

static int address_order(const void *address, const void *inst) {
    const uint64_t wanted = *(const uint64_t *)address, found = ((const Inst *)inst)->address;
    return ORDER(wanted, found);
}

static const Inst *inst_at(const InstList *insts, uint64_t address) {
    return bsearch(&address, insts->items, insts->count, sizeof(Inst), address_order);
}

/* A long branch is an s_setpc_b64, whose target only the flow knows. */
static const Inst *successor(const Route *route, const Inst *inst, bool taken) {
    const InstList *insts = &route->insts;
    if (!taken)
        return inst_falls_through(inst) && inst + 1 < insts->items + insts->count ? inst + 1 : NULL;
    FOR_EACH_JUMP (jump, &route->flow, (uint32_t)(inst - insts->items))
        if (jump->kind == JUMP_BRANCH)
            return &insts->items[jump->to];
    return NULL;
}

/* For each instruction, the next one on a shortest way to `goal`, found from `start` on. NULL where there is no way. */
static const Inst **way_between(const Route *route, const Inst *start, const Inst *goal) {
    const InstList *insts = &route->insts;
    g_autofree const Inst **came_from = g_new0(const Inst *, insts->count),
                          **queue = g_new(const Inst *, insts->count + 1);
    size_t queued = 0;
    queue[queued++] = start;
    for (size_t i = 0; i < queued && !came_from[goal - insts->items]; i++) {
        for (int taken = 0; taken < 2; taken++) {
            const Inst *next = successor(route, queue[i], taken);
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
    g_autofree const Inst **goes_to = start == goal ? NULL : way_between(route, start, goal);
    for (const Inst *at = start; goes_to && at != goal; at = goes_to[at - route->insts.items])
        take_step(route, at, goes_to[at - route->insts.items]);
    return start == goal || goes_to;
}

static uint64_t waypoint(const Finding *finding, size_t index) {
    return (index < finding->path.count ? &finding->path.items[index] : &finding->consumer)->address;
}

/* Of the calls or returns from `at`, the one that lands last before `goal`. NULL if there is none. */
static const Jump *crossing(const Route *route, const Inst *at, uint64_t goal) {
    const Jump *best = NULL;
    FOR_EACH_JUMP (jump, &route->flow, (uint32_t)(at - route->insts.items))
        if (jump->kind != JUMP_BRANCH && route->insts.items[jump->to].address <= goal)
            best = jump;
    return best;
}

/* A path lists every jump that is taken. One that is listed and not taken has the next instruction after it. */
static void follow_path(Route *route, const Inst *at, const Finding *finding) {
    unsigned depth = 0;
    route->returns.count = 0;
    for (size_t passed = 0; at && passed <= finding->path.count;) {
        const bool is_listed = passed && waypoint(finding, passed - 1) == at->address;
        const Inst *onward = successor(route, at, false);
        const bool taken = !onward || (is_listed && waypoint(finding, passed) != onward->address);
        const Jump *jump = taken ? crossing(route, at, waypoint(finding, passed)) : NULL;
        const Inst *next = jump ? &route->insts.items[jump->to] : (taken ? successor(route, at, true) : NULL) ?: onward;
        if (jump && jump->kind == JUMP_RETURN && depth == 0)
            *ARRAY_PUSH(&route->returns) = *jump;
        else if (jump)
            depth += jump->kind == JUMP_CALL ? 1 : -1;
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

static bool passes_through(const Finding *finding, const Function *function) {
    bool passes = finding->producer.text && finding->producer.address - function->address < function->size;
    for (size_t i = 0; i <= finding->path.count; i++)
        passes |= waypoint(finding, i) - function->address < function->size;
    return passes;
}

static void read_functions(Route *route, const Finding *finding) {
    const Program *program = route->program;
    InstList body = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        if (!passes_through(finding, &program->functions.items[i]))
            continue;
        function_read(program, &program->functions.items[i], &body);
        ARRAY_APPEND(&route->insts, body.items, body.count);
    }
    ARRAY_FREE(&body);
    if (route->insts.count)
        flow_build(&route->flow, program, route->insts.items, route->insts.count);
}

static const Inst *entry_of(const Route *route, const Inst *inst) {
    return inst_at(&route->insts, program_function_at(route->program, inst->address)->address);
}

/* Leads through each call that the path returns from, outermost first, and then to `first`. */
static bool approach(Route *route, const Inst *first, bool from_entry) {
    for (size_t left = route->returns.count + 1; left-- > 0;) {
        const Inst *goal = left ? &route->insts.items[route->returns.items[left - 1].to - 1] : first;
        const Inst *start = from_entry || route->returns.count ? entry_of(route, goal) : goal;
        if (!start || !lead_to(route, start, goal))
            return false;
        route->start = left == route->returns.count ? start->address : route->start;
    }
    return true;
}

Route *route_plan(const Program *program, const Finding *finding, bool from_entry) {
    g_autoptr(Route) route = g_new0(Route, 1);
    route->program = program;
    read_functions(route, finding);
    const Place *place = finding->producer.text ? &finding->producer : &finding->consumer;
    const Inst *first = route->insts.count ? inst_at(&route->insts, place->address) : NULL;
    const Inst *producer = finding_has_way(finding) ? first : NULL;
    follow_path(route, producer, finding); /* only to learn of its returns */
    route->steps = route->decisions.count = 0;
    if (!first || !approach(route, first, from_entry))
        return NULL;
    const size_t approach_steps = route->steps;
    route->steps = 0;
    follow_path(route, producer, finding);
    route->steps += approach_steps;
    return g_steal_pointer(&route);
}

void route_free(Route *route) {
    if (!route)
        return;
    ARRAY_FREE(&route->insts);
    ARRAY_FREE(&route->decisions);
    ARRAY_FREE(&route->returns);
    flow_clear(&route->flow);
    g_free(route);
}

Launch *route_launch(const Route *route, Diag *diag) {
    Launch *launch = launch_bare(route->program, program_function_at(route->program, route->start), diag);
    if (launch)
        launch->dispatches.items[0].entry_address = route->start;
    return launch;
}

RunOptions route_steer(Route *route) {
    route->decided = 0;
    return (RunOptions){.max_cycles = (route->steps + SPARE_STEPS) * CYCLES_PER_STEP,
                        .choose_branch = choose_branch,
                        .chooser_context = route};
}

bool route_is_decided(const Route *route) {
    return route->decided == route->decisions.count;
}
