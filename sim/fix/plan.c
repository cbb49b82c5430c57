#include "sim/fix/plan.h"

#include <string.h>

#include "base/order.h"
#include "sim/check/needless/needless.h"

char *finding_key(const char *rule, uint32_t old_line) {
    return g_strdup_printf("%s %u", rule, old_line);
}

static GHashTable *silenced_lines(const Report *report) {
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < report->silenced_findings.count; i++)
        if (report->silenced_findings.items[i].kind == KIND_NEEDLESS)
            g_hash_table_add(lines, GUINT_TO_POINTER(report->silenced_findings.items[i].consumer.line));
    return lines;
}

static void trim(const Planning *planning, Draft *draft) {
    const Sites *sites = &planning->sites;
    g_autoptr(GHashTable) silenced = silenced_lines(planning->report);
    SlackList slacks = needless_candidates(&draft->dataflow, planning->options->function);
    size_t kept = 0;
    for (size_t i = 0; i < slacks.count; i++) {
        Slack slack = slacks.items[i];
        const uint64_t address = draft->insts.items[slack.index].address;
        const uint32_t origin = draft->origins.items[slack.index].index;
        slack.may_go &= site_can_remove(sites, origin);
        if (!draft_added(draft, slack.index) && site_can_rewrite(sites, origin) &&
            !g_hash_table_contains(silenced, GUINT_TO_POINTER(program_line(sites->program, address))))
            slacks.items[kept++] = slack;
    }
    slacks.count = kept;
    loosen(&(Loosening){&draft->dataflow, planning->region->book, draft->insts.items, FLAT_GOES_ANYWHERE,
                        .spares_exits = true},
           &slacks, OP_S_NOP);
    ARRAY_FREE(&slacks);
}

/* Turns what the draft has at one instruction of the program into edits. */
typedef struct Scribe {
    const Target *target;
    EditPlan *plan;
    uint32_t line;
    EditKind insertion;
} Scribe;

static void add_edit(const Scribe *scribe, EditKind kind, Opcode opcode, int32_t immediate) {
    *ARRAY_PUSH(&scribe->plan->edits) = (Edit){scribe->line, kind, opcode, immediate};
}

static void insert_nops(const Scribe *scribe, unsigned states) {
    scribe->plan->totals.states_added += states;
    for (unsigned part; states; states -= part) {
        part = MIN(states, longest_nop(scribe->target));
        add_edit(scribe, scribe->insertion, OP_S_NOP, (int32_t)part - 1);
    }
}

/* A wait that has been loosened to nothing, and stays, is there as a wait state. */
static bool is_real_wait(const Target *target, const Inst *inst) {
    return inst->opcode == OP_S_WAITCNT && inst->immediate != no_wait_immediate(target);
}

static void insert_padding(const Scribe *scribe, const Draft *draft, uint32_t first, uint32_t end) {
    unsigned states = 0;
    for (uint32_t index = first; index < end; index++) {
        const Inst *inst = &draft->insts.items[index];
        if (is_real_wait(scribe->target, inst)) {
            add_edit(scribe, scribe->insertion, OP_S_WAITCNT, inst->immediate);
            scribe->plan->totals.waits_added++;
        } else if (draft->origins.items[index].provenance == ADDED_SINGLY) {
            insert_nops(scribe, inst_wait_states(scribe->target, inst));
        } else {
            states += inst_wait_states(scribe->target, inst);
        }
    }
    insert_nops(scribe, states);
}

static void change_nop(const Scribe *scribe, const Inst *was, const Inst *now) {
    const unsigned old = inst_wait_states(scribe->target, was), new = inst_wait_states(scribe->target, now);
    FixTotals *totals = &scribe->plan->totals;
    totals->states_added += MAX(old, new) - old;
    totals->states_removed += MAX(old, new) - new;
    if (new != old)
        add_edit(scribe, new ? EDIT_REWRITE : EDIT_REMOVE, OP_S_NOP, now->immediate);
}

static void change_wait(const Scribe *scribe, const Inst *was, const Inst *now) {
    FixTotals *totals = &scribe->plan->totals;
    if (!is_real_wait(scribe->target, now) && (now->opcode == OP_META || now->immediate != was->immediate)) {
        add_edit(scribe, now->opcode == OP_META ? EDIT_REMOVE : EDIT_REPLACE, OP_S_NOP, 0);
        totals->states_added += inst_wait_states(scribe->target, now);
        totals->waits_removed++;
        return;
    }
    const WaitCounts old = waitcnt_decode(scribe->target, was->immediate);
    const WaitCounts new = waitcnt_decode(scribe->target, now->immediate);
    bool is_tighter = false;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        is_tighter |= new.count[counter] < old.count[counter];
    if (memcmp(&old, &new, sizeof old) == 0)
        return;
    add_edit(scribe, EDIT_REWRITE, OP_S_WAITCNT, now->immediate);
    ++*(is_tighter ? &totals->waits_tightened : &totals->waits_loosened);
}

static int edit_order(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Edit *a = left, *b = right;
    return ORDER(a->line, b->line);
}

static void list_edits(const Draft *draft, EditPlan *plan) {
    const Program *program = draft->region->program;
    for (uint32_t first = 0, own; first < draft->insts.count; first = own + 1) {
        for (own = first; draft_added(draft, own);)
            own++;
        const Inst *was = draft_original(draft, own), *now = &draft->insts.items[own];
        const bool is_target = draft->dataflow.flow.marks.items[first] & (FLOW_JOINS | FLOW_ENTRY);
        const Scribe scribe = {&program->target, plan, program_line(program, was->address),
                               is_target ? EDIT_INSERT_AT_TARGET : EDIT_INSERT};
        insert_padding(&scribe, draft, first, own);
        if (was->opcode == OP_S_WAITCNT)
            change_wait(&scribe, was, now);
        else if (was->opcode == OP_S_NOP && draft->wanted[draft->origins.items[own].index].opcode == OP_S_NOP)
            change_nop(&scribe, was, now);
    }
    /* Sections may take turns in the text. */
    ARRAY_SORT_STABLY(&plan->edits, edit_order, NULL);
}

static void list_refusals(const Repair *repair, EditPlan *plan) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, repair->charges);
    for (Charge *charge; g_hash_table_iter_next(&iterator, (void **)&charge, NULL);)
        if (charge->refusal)
            g_hash_table_insert(plan->refusals,
                                finding_key(charge->rule, program_line(repair->sites->program, charge->address)),
                                g_steal_pointer(&charge->refusal));
}

void plan_make(const Planning *planning, EditPlan *plan) {
    CodeRegion *region = planning->region;
    *plan = (EditPlan){.refusals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (!region->insts.count)
        return;
    g_auto(Draft) draft;
    draft_init(&draft, region);
    for (uint32_t index = 0; planning->distrusts_alignment && index < region->insts.count; index++)
        if (is_alignment(&region->dataflow.flow, index))
            draft.wanted[index].opcode = OP_META;
    g_auto(Repair) repair;
    repair_init(&repair, &draft, &planning->sites, region, planning->report, planning->options->strict);
    repair_draft(&repair);
    if (planning->options->trim)
        trim(planning, &draft);
    list_edits(&draft, plan);
    list_refusals(&repair, plan);
}

void plan_clear(EditPlan *plan) {
    ARRAY_FREE(&plan->edits);
    g_clear_pointer(&plan->refusals, g_hash_table_unref);
}
