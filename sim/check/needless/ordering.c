/* A wait may be ordering two operations if the first can reach it, and it can reach the second, with no other wait
 * draining the counter on the way. One pass spreads the first operations forwards, another the second ones backwards.
 */
#include "sim/check/needless/ordering.h"

#include "base/bits.h"
#include "base/order.h"
#include "sim/hazards/ledger.h"

/* The pairs that a wait may be there to order. */
typedef enum Order {
    ORDER_RELEASE, /* anything, then a synchronising instruction */
    ORDER_ACQUIRE, /* a synchronising memory operation, or a function's entry, then anything */
    ORDER_PUBLISH, /* a store, then any access, which may be the flag that tells of it */
    ORDER_REUSE,   /* a scalar load, then a vector store, whose caches are not coherent */
    ORDER_COUNT
} Order;

/* A bit for each Counter of each Order. */
typedef uint16_t Orders;

enum { ALL_COUNTERS = (1 << COUNTER_COUNT) - 1 };

static Orders orders(Order order, unsigned counters) {
    return counters << order * COUNTER_COUNT;
}

static Orders every_order(unsigned counters) {
    Orders all = 0;
    for (Order order = 0; order < ORDER_COUNT; order++)
        all |= orders(order, counters);
    return all;
}

static bool is_cache_control(const OpInfo *info) {
    return (info->unit == UNIT_SMEM || info->unit == UNIT_VMEM) && !info->access.count && !info->shapes[0] &&
           info->format != FORMAT_MIMG;
}

/* MIR's fences and inline assembly, which may stand for anything. */
static bool is_opaque(const Inst *inst) {
    return inst->opcode == OP_PSEUDO || inst->opcode == OP_INLINE_ASM;
}

/* The cache bits mark the loads and stores that are atomic or volatile in the source. */
static bool synchronises_memory(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    return info->flags & (OPF_ATOMIC | OPF_GWS) || inst->flags & (INST_GLC | INST_SCC | INST_GDS | INST_LDS) ||
           is_cache_control(info) || is_opaque(inst);
}

static bool synchronises(const Inst *inst) {
    switch (inst->opcode) {
    case OP_S_BARRIER:
    case OP_S_SENDMSG:
    case OP_S_SENDMSGHALT:
    case OP_S_SETHALT:
    case OP_S_TRAP:
    case OP_S_ENDPGM_ORDERED_PS_DONE:
    case OP_S_WAKEUP:
    case OP_S_ICACHE_INV:
    case OP_S_MEMTIME:
    case OP_S_MEMREALTIME: return true;
    default: return inst_info(inst)->flags & (OPF_CALL | OPF_INDIRECT) || synchronises_memory(inst);
    }
}

static unsigned counters_raised(const Target *target, const Inst *inst) {
    unsigned counters = is_opaque(inst) ? ALL_COUNTERS : 0;
    FOR_EACH_BIT (queue, inst_queues(target, inst))
        counters |= 1 << queue_table[queue].counter;
    return counters & ALL_COUNTERS;
}

static unsigned counters_drained(const Target *target, const Inst *inst) {
    unsigned counters = 0;
    for (Counter counter = 0; inst->opcode == OP_S_WAITCNT && counter < COUNTER_COUNT; counter++)
        counters |= !waitcnt_decode(target, inst->immediate).count[counter] << counter;
    return counters;
}

static Orders as_first(const Target *target, const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const unsigned raised = counters_raised(target, inst);
    return orders(ORDER_ACQUIRE, synchronises_memory(inst) ? raised : 0) |
           orders(ORDER_PUBLISH, info->flags & OPF_STORE ? raised & ~(1 << COUNTER_EXP) : 0) |
           orders(ORDER_REUSE, info->unit == UNIT_SMEM && info->flags & OPF_LOAD ? raised : 0);
}

static Orders as_second(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    return orders(ORDER_RELEASE, synchronises(inst) ? ALL_COUNTERS : 0) |
           orders(ORDER_PUBLISH, info->flags & (OPF_LOAD | OPF_STORE) ? ALL_COUNTERS : 0) |
           orders(ORDER_REUSE, info->unit == UNIT_VMEM && info->flags & OPF_STORE ? ALL_COUNTERS : 0);
}

/* Along the flow or against it. */
typedef struct Spread {
    Flow flow; /* with its jumps turned round if `stride` is -1 */
    int stride;
    Orders *sources, *stops; /* what each instruction sends on, and what it does not let pass */
    Orders *reached;
} Spread;

static void pass_on(const Spread *spread, uint32_t to, Orders passing, IndexList *waiting) {
    if (!(passing & ~spread->reached[to]))
        return;
    spread->reached[to] |= passing;
    *ARRAY_PUSH(waiting) = to;
}

static void spread_orders(const Spread *spread) {
    const Flow *flow = &spread->flow;
    const uint8_t *marks = flow->marks.items;
    const unsigned has_jumps = spread->stride > 0 ? FLOW_JUMPS : FLOW_JOINS;
    IndexList waiting = {0};
    for (uint32_t i = 0; i < flow->count; i++) {
        for (*ARRAY_PUSH(&waiting) = i; waiting.count;) {
            const uint32_t index = waiting.items[--waiting.count], next = index + spread->stride;
            const Orders passing = spread->sources[index] | (spread->reached[index] & ~spread->stops[index]);
            if (next < flow->count && !(marks[MIN(index, next)] & FLOW_STOPS))
                pass_on(spread, next, passing, &waiting);
            if (marks[index] & has_jumps)
                FOR_EACH_JUMP (jump, flow, index)
                    pass_on(spread, jump->to, passing, &waiting);
        }
    }
    ARRAY_FREE(&waiting);
}

static int by_departure(const void *left, const void *right) {
    const Jump *a = left, *b = right;
    return ORDER(a->from, b->from);
}

/* The second operations that each instruction can reach. The caller frees the result. */
static Orders *find_ahead(const Flow *flow) {
    g_autofree Orders *sources = g_new(Orders, flow->count), *stops = g_new(Orders, flow->count);
    Spread spread = {*flow, -1, sources, stops, g_new(Orders, flow->count)};
    for (uint32_t i = 0; i < flow->count; i++) {
        sources[i] = as_second(&flow->insts[i]);
        stops[i] = every_order(counters_drained(&flow->program->target, &flow->insts[i]));
        spread.reached[i] = orders(ORDER_ACQUIRE, ALL_COUNTERS);
    }
    JumpList *turned = &spread.flow.jumps;
    *turned = (JumpList){0};
    ARRAY_RESERVE(turned, flow->jumps.count + 1);
    for (size_t i = 0; i < flow->jumps.count; i++)
        *ARRAY_PUSH(turned) = (Jump){flow->jumps.items[i].to, flow->jumps.items[i].from};
    ARRAY_SORT(turned, by_departure);
    spread_orders(&spread);
    ARRAY_FREE(turned);
    return spread.reached;
}

bool enters_callable(const Flow *flow, uint32_t index) {
    return flow->marks.items[index] & FLOW_ENTRY &&
           program_function_at(flow->program, flow->insts[index].address)->kind == FUNCTION_CALLABLE;
}

/* The first operations that can reach each instruction. A wait stops one only if it is kept for that one's sake, or two
 * waits would each be let go because of the other. The caller frees the result. */
static Orders *find_behind(const Flow *flow, const Orders *ahead) {
    const Target *target = &flow->program->target;
    g_autofree Orders *sources = g_new(Orders, flow->count), *stops = g_new(Orders, flow->count);
    const Spread spread = {*flow, 1, sources, stops, g_new(Orders, flow->count)};
    for (uint32_t i = 0; i < flow->count; i++) {
        sources[i] = as_first(target, &flow->insts[i]);
        stops[i] = every_order(counters_drained(target, &flow->insts[i])) & ahead[i];
        spread.reached[i] =
            orders(ORDER_RELEASE, ALL_COUNTERS) | orders(ORDER_ACQUIRE, enters_callable(flow, i) ? ALL_COUNTERS : 0);
    }
    spread_orders(&spread);
    return spread.reached;
}

/* Whoever put a wait right beside such an instruction meant it, even if it is one of two. */
static void keep_neighbours(const Flow *flow, uint8_t *counters) {
    for (uint32_t first = 0, end; first < flow->count; first = end + 1) {
        bool is_kept = first && !(flow->marks.items[first - 1] & FLOW_STOPS) && synchronises(&flow->insts[first - 1]);
        for (end = first; end < flow->count && is_filler(&flow->insts[end]); end++)
            is_kept |= enters_callable(flow, end);
        is_kept |= end < flow->count && synchronises(&flow->insts[end]);
        for (uint32_t index = first; is_kept && index < end; index++)
            counters[index] = ALL_COUNTERS;
    }
}

uint8_t *ordering_counters(const Flow *flow) {
    g_autofree Orders *ahead = find_ahead(flow);
    g_autofree Orders *behind = find_behind(flow, ahead);
    uint8_t *counters = g_new0(uint8_t, flow->count);
    for (uint32_t i = 0; i < flow->count; i++)
        for (Orders both = ahead[i] & behind[i]; both; both >>= COUNTER_COUNT)
            counters[i] |= both & ALL_COUNTERS;
    keep_neighbours(flow, counters);
    return counters;
}
