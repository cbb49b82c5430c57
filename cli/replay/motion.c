/* The commands that move through the run. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/replay/session.h"

/* Chooses the wave, which must have an issue at or after the position. */
static void settle(Session *session, uint64_t position, uint32_t wave) {
    const Trace *trace = session->trace;
    session->position = position;
    session->shown = trace_issue(trace, (TraceSpot){wave, trace_count_before_position(trace, wave, position)});
    session->now = session->shown.cycle;
    session->next_listed = TRACE_NONE;
    session->after_watch = false;
    replay_seek(session->replay, position);
}

void session_go(Session *session, TraceSpot spot) {
    settle(session, trace_issue(session->trace, spot).position, spot.wave);
}

static void go_to_position(Session *session, uint64_t position) {
    settle(session, position, trace_issue_at(session->trace, position).wave);
}

void session_show(Session *session) {
    const Trace *trace = session->trace;
    const TraceIssue *shown = &session->shown;
    for (size_t i = 0; i < trace->findings.count; i++) {
        TraceFinding *finding = &trace->findings.items[i];
        if (finding->consumer.wave == shown->wave && finding->consumer.index == shown->index)
            text_findings_print(&(FindingList){&finding->finding, 1}, (TextStyle){true, session->style.colour});
    }
    const TraceWave *wave = session_wave(session);
    g_autoptr(GString) where = g_string_new(NULL);
    if (shown->wave != wave->index || trace->waves.count > MAX_GROUP_WAVES) {
        append_wave(g_string_append(where, " ("), wave->workgroup, wave->index);
        g_string_append_c(where, ')');
    }
    g_autofree char *sentence = inst_sentence(session, trace_op(trace, shown)->inst);
    print_in(session->style, INK_FAINT, "cycle %" PRIu64 ", wave %u%s, before ", shown->cycle, shown->wave, where->str);
    print_line(session, INK_BOLD, "%s", sentence);
}

static bool go_and_show(Session *session, TraceSpot spot) {
    session_go(session, spot);
    session_show(session);
    return true;
}

/* The position of the nearest finding in that direction, or else of the trace's first or last issue. */
static uint64_t next_limit(const Session *session, bool backwards, bool *is_finding) {
    const Trace *trace = session->trace;
    uint64_t limit = backwards ? 0 : trace->issue_count - 1;
    *is_finding = false;
    for (size_t i = 0; i < trace->findings.count && trace->findings.items[i].consumer.wave != TRACE_NONE; i++) {
        const uint64_t position = trace->findings.items[i].position;
        const bool is_ahead = position > session->position || (position == session->position && session->after_watch &&
                                                               position != session->shown.position);
        if (backwards ? position < session->position && position >= limit : is_ahead && position <= limit) {
            limit = position;
            *is_finding = true;
        }
    }
    return limit;
}

static bool is_change(const Trigger *trigger) {
    return trigger->kind == TRIGGER_CHANGE;
}

/* Forwards, a breakpoint stops before the instruction, and a watchpoint after it. */
static void stop_at_hit(Session *session, uint64_t position, bool backwards) {
    bool stops_before = backwards;
    for (size_t i = 0; i < session->breakpoint_count; i++)
        stops_before |= session->triggers[i].fired && !is_change(&session->triggers[i]);
    go_to_position(session, position);
    for (size_t i = 0; i < session->breakpoint_count; i++)
        if (session->triggers[i].fired && (backwards || is_change(&session->triggers[i]) != stops_before))
            print_trigger(session, i, backwards);
    if (!stops_before && session->shown.index + 1 < session_wave(session)->issue_count) {
        settle(session, position + 1, session->shown.wave);
        session->after_watch = true;
    }
}

static bool go_on(Session *session, bool backwards) {
    bool is_finding;
    const uint64_t limit = next_limit(session, backwards, &is_finding);
    const Search search = {
        .triggers = session->triggers,
        .trigger_count = session->breakpoint_count,
        .start = backwards ? limit : session->position,
        .end = backwards ? session->position : limit + 1,
        .backwards = backwards,
        .only_changes_at_start = !backwards && !session->after_watch,
        .no_changes_at_end = !backwards,
        .survey = session->survey,
    };
    uint64_t position;
    const SearchEnd end = replay_search(session->replay, &search, &position);
    if (end == SEARCH_HIT) {
        stop_at_hit(session, position, backwards);
    } else {
        go_to_position(session, end == SEARCH_INTERRUPTED ? MIN(position, session->trace->issue_count - 1) : limit);
        if (end == SEARCH_INTERRUPTED || !is_finding)
            print_line(session, INK_CYAN, "%s.",
                       end == SEARCH_INTERRUPTED ? "Interrupted"
                       : backwards               ? "The trace starts here"
                                                 : "The trace ends here");
    }
    session_show(session);
    return true;
}

bool do_continue(Session *session, G_GNUC_UNUSED const Request *request) {
    return go_on(session, false);
}

bool do_reverse_continue(Session *session, G_GNUC_UNUSED const Request *request) {
    return go_on(session, true);
}

static bool step(Session *session, const Request *request, bool backwards) {
    uint64_t count = 1;
    if (*request->argument && !number_argument(session, request, "a number of instructions", &count))
        return false;
    const uint64_t index = session->shown.index,
                   room = backwards ? index : session_wave(session)->issue_count - 1 - index;
    if (count > room)
        print_line(session, INK_CYAN, "Wave %u %s here.", session->shown.wave,
                   backwards                      ? "starts"
                   : session_wave(session)->ended ? "ends"
                                                  : "was last recorded");
    count = MIN(count, room);
    return go_and_show(session, (TraceSpot){session->shown.wave, backwards ? index - count : index + count});
}

bool do_step(Session *session, const Request *request) {
    return step(session, request, false);
}

bool do_reverse_step(Session *session, const Request *request) {
    return step(session, request, true);
}

/* The wave's first issue from `cycle` on, or else its last. */
static TraceSpot spot_near(const Trace *trace, uint32_t wave, uint64_t cycle) {
    return (TraceSpot){wave,
                       MIN(trace_count_before_cycle(trace, wave, cycle), trace->waves.items[wave].issue_count - 1)};
}

/* The least is best: a wave that lives then or else starts soonest, then the present one, then one of its unit. */
static uint64_t distance_to_cycle(const Session *session, uint32_t number, uint64_t cycle) {
    const TraceWave *wave = &session->trace->waves.items[number];
    if (wave->issue_count == 0 || wave->end <= cycle)
        return UINT64_MAX;
    const unsigned strangeness = number == session->shown.wave ? 0 : wave->unit == session_wave(session)->unit ? 1 : 2;
    return 3 * (MAX(wave->start, cycle) - cycle) + strangeness;
}

bool do_goto(Session *session, const Request *request) {
    const Trace *trace = session->trace;
    uint64_t cycle;
    if (!number_argument(session, request, "a cycle", &cycle))
        return false;
    uint32_t best = 0, last = session->shown.wave;
    for (uint32_t wave = 0; wave < trace->waves.count; wave++) {
        if (distance_to_cycle(session, wave, cycle) < distance_to_cycle(session, best, cycle))
            best = wave;
        if (trace->waves.items[wave].issue_count && trace->waves.items[wave].end > trace->waves.items[last].end)
            last = wave;
    }
    if (distance_to_cycle(session, best, cycle) == UINT64_MAX) {
        print_line(session, INK_CYAN, "The trace ends at cycle %" PRIu64 ".", trace->waves.items[last].end);
        best = last;
    }
    return go_and_show(session, spot_near(trace, best, cycle));
}

bool do_wave(Session *session, const Request *request) {
    const Trace *trace = session->trace;
    uint64_t number = session->shown.wave;
    if (*request->argument && !number_argument(session, request, "a wave's number", &number))
        return false;
    if (number >= trace->waves.count)
        return session_fail(session, "the trace has waves 0 to %zu", trace->waves.count - 1);
    if (trace->waves.items[number].issue_count == 0)
        return session_fail(session, "the run stopped before wave %" PRIu64 " issued anything", number);
    const uint64_t now = session->now;
    if (number != session->shown.wave)
        session_go(session, spot_near(trace, number, now));
    session->now = now; /* so that coming back to a wave finds it where it was */
    session_show(session);
    return true;
}

bool do_finding(Session *session, const Request *request) {
    const Trace *trace = session->trace;
    uint64_t number;
    if (!number_argument(session, request, "a finding's number", &number))
        return false;
    if (number == 0 || number > trace->findings.count)
        return session_fail(session, "there is no finding %" PRIu64 "; see `info findings`", number);
    const TraceSpot spot = trace->findings.items[number - 1].consumer;
    if (trace->findings.items[number - 1].finding.kind == KIND_NEEDLESS)
        return session_fail(session, "finding %" PRIu64 " is about the code, and has no cycle; use `break`", number);
    if (spot.wave == TRACE_NONE)
        return session_fail(session, "the run stopped before the instruction of finding %" PRIu64, number);
    return go_and_show(session, spot);
}
