/* Who wrote a value. */
#include <inttypes.h>

#include "cli/replay/session.h"

static const char APART[] = "Apart from that, "; /* after print_staleness */

static const Inst *inst_beside(const Session *session, const TraceIssue *issue, uint32_t op) {
    return trace_job_of(session->trace, issue->wave)->ops[op].inst;
}

static void append_inst(GString *text, const Session *session, const Inst *inst) {
    g_autofree char *sentence = inst_sentence(session, inst);
    g_string_append(text, sentence);
}

static void append_issue(GString *text, const Session *session, const TraceIssue *issue) {
    g_string_append_printf(text, "at cycle %" PRIu64, issue->cycle);
    if (issue->returns)
        g_string_append_printf(text, " (done at %" PRIu64 ")", issue->returns);
    g_string_append_printf(text, " by wave %u, ", issue->wave);
    append_inst(text, session, inst_beside(session, issue, issue->op));
}

/* Names each instruction once. `opening` comes before the first. */
static void append_encounters(GString *text, const Session *session, const TraceIssue *issue, EncounterList list,
                              const char *opening) {
    for (size_t i = 0; i < list.count; i++) {
        const Encounter *encounter = &list.items[i];
        bool is_new = true;
        for (size_t k = 0; k < i; k++)
            is_new &= list.items[k].cause.op != encounter->cause.op;
        if (!is_new)
            continue;
        g_string_append(text, i ? ", and " : opening);
        if (encounter->spot.wave != TRACE_NONE && encounter->spot.wave != issue->wave)
            g_string_append_printf(text, "wave %u, ", encounter->spot.wave);
        append_inst(text, session, inst_beside(session, issue, encounter->cause.op));
    }
}

static bool mixes_lanes(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    return inst->flags & INST_DPP || info->flags & OPF_MATRIX || info->traits & SWAPS ||
           (info->unit == UNIT_LDS && (!info->access.count || info->access.flags & ACCESS_TRANSPOSE));
}

/* Whether the encounter concerns what the trigger's instruction wrote to its location. */
static bool bears_on(const StaleCause *cause, const Trigger *trigger, const Inst *inst) {
    const Location *location = &trigger->location;
    if (cause->effect == STALE_OVERTAKES)
        return cause->reg == (Reg)STALE_NO_REGISTER || cause_lanes_in(cause, location) & trigger->lanes;
    if (!location_has_lanes(location) || cause->reg < REG_V0 || mixes_lanes(inst))
        return true;
    return cause->lanes & trigger->lanes << MAX(location->lane, 0);
}

static void append_haste(GString *text, const Session *session, const Trigger *trigger, const TraceIssue *issue) {
    static const char *const consequences[] = {
        [STALE_MISSES] = ", and so missed the result of ",
        [STALE_OVERTAKES] = ", and so overtook ",
        [STALE_REACHES] = ", so that its value reached ",
    };
    g_auto(EncounterList) all = replay_encounters(session->replay, issue);
    const Inst *inst = inst_beside(session, issue, issue->op);
    const size_t start = text->len;
    for (StaleEffect effect = 0; effect < G_N_ELEMENTS(consequences); effect++) {
        g_auto(EncounterList) chosen = {0};
        for (size_t i = 0; i < all.count; i++)
            if (all.items[i].cause.effect == effect && bears_on(&all.items[i].cause, trigger, inst))
                *ARRAY_PUSH(&chosen) = all.items[i];
        append_encounters(text, session, issue, chosen, consequences[effect]);
    }
    if (text->len > start)
        g_string_insert(text, (gssize)start, ", which came too early");
}

/* Whose result it is, given the instruction at which the trigger fired. */
static TraceIssue writer_of(const Trace *trace, const Trigger *trigger, const TraceIssue *hit) {
    return trigger->author == BY_LANDING ? trace_issue(trace, trigger->landed) : *hit;
}

char *writer_sentence(const Session *session, const Trigger *trigger, const TraceIssue *issue) {
    if (trigger->author == BY_OUTSIDER)
        return g_strdup_printf("by a workgroup that is not in the trace, before cycle %" PRIu64, issue->cycle);
    GString *text = g_string_new(NULL);
    if (trigger->author == BY_REPEAT) {
        append_inst(g_string_append(text, "by "), session, inst_beside(session, issue, trigger->repeated));
        g_string_append(text, ", from what was written ");
    }
    const TraceIssue writer = writer_of(session->trace, trigger, issue);
    append_issue(text, session, &writer);
    append_haste(text, session, trigger, &writer);
    if (trigger->author == BY_LANDING)
        g_string_append(text, ", whose result landed late");
    if (trigger->author == BY_OVERTAKER)
        g_string_append(text, ", whose result landed on top at once");
    return g_string_free(text, FALSE);
}

static EncounterList results_missed(const Session *session, const Location *location) {
    EncounterList list = replay_encounters(session->replay, &session->shown);
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++)
        if (encounter_withholds(&list.items[i], location))
            list.items[kept++] = list.items[i];
    list.count = kept;
    return list;
}

void print_staleness(const Session *session, const Subject *subject) {
    g_auto(EncounterList) missed = results_missed(session, &subject->location);
    g_autoptr(GString) text = g_string_new(NULL);
    append_encounters(text, session, &session->shown, missed, ": this instruction comes too early for ");
    print_line(session, INK_CYAN, "%s is stale here%s", subject->name, text->str);
}

static void print_unwritten(const Session *session, const Subject *subject, bool is_stale) {
    static const char *const origins[] = {
        [IN_REGISTERS] = "the wave", [IN_GLOBAL] = "the run",   [IN_LDS] = "the workgroup",
        [IN_GDS] = "the run",        [IN_SCRATCH] = "the wave",
    };
    const bool may_be_unseen = session->trace->partial && subject->location.storage == IN_GLOBAL;
    print_line(session, INK_PLAIN, "%s%s has not been written since %s started%s", is_stale ? APART : "", subject->name,
               origins[subject->location.storage], may_be_unseen ? ", as far as the recorded workgroups saw" : "");
}

/* Where the trace names only the operation, it is that one's last issue. */
static bool is_missed(const EncounterList *missed, const TraceIssue *issue, bool is_last_write) {
    for (size_t i = 0; i < missed->count; i++) {
        const Encounter *encounter = &missed->items[i];
        if (encounter->spot.wave == TRACE_NONE
                ? is_last_write && encounter->cause.op == issue->op
                : encounter->spot.wave == issue->wave && encounter->spot.index == issue->index)
            return true;
    }
    return false;
}

/* The last write before `end` that is not missed. */
static SearchEnd find_write(Session *session, Trigger *trigger, const EncounterList *missed, uint64_t end,
                            uint64_t *position) {
    for (bool is_last = true;; is_last = false, end = *position) {
        const SearchEnd found =
            replay_search(session->replay, &(Search){trigger, 1, 0, end, .backwards = true}, position);
        if (found != SEARCH_HIT)
            return found;
        const TraceIssue hit = trace_issue_at(session->trace, *position),
                         writer = writer_of(session->trace, trigger, &hit);
        if (!is_missed(missed, &writer, is_last))
            return found;
    }
}

/* The lanes of the location, in that register of it, for which a result is missed. */
static LaneMask lanes_missed(const EncounterList *missed, const Location *location, Reg reg) {
    LaneMask lanes = 0;
    for (size_t i = 0; i < missed->count; i++)
        if (missed->items[i].cause.reg == reg)
            lanes |= cause_lanes_in(&missed->items[i].cause, location);
    return lanes;
}

/* A result that lands beneath a later one changes no register, so the trace has no landing for it. It has landed all
 * the same if the writer overtook it and the instruction shown, which misses the later one, does not miss it. */
static void find_hidden_landing(Session *session, Trigger *trigger, const EncounterList *missed, uint64_t position) {
    const TraceIssue writer = trace_issue_at(session->trace, position);
    g_auto(EncounterList) met = replay_encounters(session->replay, &writer);
    const LaneMask written = trigger->lanes;
    for (size_t i = 0; i < met.count; i++) {
        const Encounter *encounter = &met.items[i];
        const LaneMask lanes = cause_lanes_in(&encounter->cause, &trigger->location) & written &
                               lanes_missed(missed, &trigger->location, encounter->cause.reg);
        if (encounter->cause.effect != STALE_OVERTAKES || !lanes || encounter->spot.wave == TRACE_NONE)
            continue;
        const TraceIssue overtaken = trace_issue(session->trace, encounter->spot);
        if (is_missed(missed, &overtaken, false))
            continue;
        trigger->author = BY_LANDING;
        trigger->landed = encounter->spot;
        trigger->lanes = lanes;
    }
}

/* What a result that landed at this position came down on. */
static void append_overtaker(GString *text, Session *session, const Trigger *landing, uint64_t position) {
    g_autofree Trigger *trigger = g_new0(Trigger, 1);
    *trigger = (Trigger){TRIGGER_WRITE, .location = landing->location, .ignores_landings = true};
    if (location_lane_count(&trigger->location) > 1)
        trigger->location.lane = __builtin_ctzll(landing->lanes);
    if (find_write(session, trigger, &(EncounterList){0}, position + 1, &position) != SEARCH_HIT)
        return;
    const TraceIssue overtaker = trace_issue_at(session->trace, position);
    append_issue(g_string_append(text, ", on top of what was written too early "), session, &overtaker);
}

static bool explain(Session *session, const Request *request, bool goes_there) {
    g_auto(Subject) subject = {0};
    g_autofree Trigger *trigger = g_new0(Trigger, 1);
    if (!subject_parse(session, request->argument, false, &subject) ||
        !subject_read(session, &subject, &trigger->after))
        return false;
    g_auto(EncounterList) missed = {0};
    if (replay_make_stale(session->replay, &session->shown, &subject.location, &trigger->after)) {
        print_staleness(session, &subject);
        missed = results_missed(session, &subject.location);
    }
    trigger->kind = TRIGGER_WRITE;
    trigger->location = subject.location;
    uint64_t position;
    const SearchEnd end = find_write(session, trigger, &missed, session->position, &position);
    if (end == SEARCH_INTERRUPTED)
        return session_fail(session, "interrupted");
    if (end == SEARCH_EXHAUSTED) {
        print_unwritten(session, &subject, missed.count);
        return true;
    }
    if (missed.count && trigger->author == BY_INSTRUCTION)
        find_hidden_landing(session, trigger, &missed, position);
    g_autoptr(GString) text = g_string_new(missed.count ? APART : "");
    g_string_append_printf(text, "%s was last written", subject.name);
    if (location_lane_count(&subject.location) > 1 && trigger->lanes != ALL_LANES)
        append_lanes(g_string_append(text, " in "), trigger->lanes);
    const TraceIssue issue = trace_issue_at(session->trace, position);
    g_autofree char *writer = writer_sentence(session, trigger, &issue);
    g_string_append_printf(text, " %s", writer);
    if (trigger->author == BY_LANDING)
        append_overtaker(text, session, trigger, position);
    print_line(session, INK_PLAIN, "%s", text->str);
    if (goes_there) {
        const TraceIssue there = writer_of(session->trace, trigger, &issue);
        session_go(session, (TraceSpot){there.wave, there.index});
        session_show(session);
    }
    return true;
}

bool do_why(Session *session, const Request *request) {
    return explain(session, request, false);
}

bool do_follow(Session *session, const Request *request) {
    return explain(session, request, true);
}
