#include "viz/model/focus.h"

#include "base/order.h"

static void take_level(void *context, unsigned number, uint64_t cycle, unsigned level) {
    LevelTrack *track = &((Focus *)context)->tracks[number];
    if (cycle > track->series.end)
        series_append(&track->series, 0, track->level, cycle - track->series.end);
    track->level = level;
    track->peak = MAX(track->peak, level);
}

static void take_link(void *context, const TraceIssue *producer, const TraceIssue *consumer) {
    *ARRAY_PUSH(&((Focus *)context)->links) = (IssueLink){producer->index, consumer->index};
}

static void follow_wave(Focus *focus, const Trace *trace) {
    Follower *follower = follower_create(trace, (Listener){focus, take_level, take_link});
    OpUse *previous = NULL;
    size_t count;
    for (uint64_t index = 0; index < focus->wave->issue_count; index += count) {
        const TraceIssue *issues = trace_issues(trace, focus->number, index, &count);
        for (const TraceIssue *issue = issues; issue < issues + count; issue++) {
            follower_take(follower, issue);
            if (previous)
                previous->cycles += issue->stall_cycles[STALL_LINGER];
            previous = &focus->uses[issue->op];
            previous->first = previous->issues++ ? previous->first : issue->index;
            previous->last = issue->index;
            previous->cycles += issue_end(trace, issue) - issue_stall_start(issue, STALL_DEPENDENCY);
        }
    }
    follower_finish(follower);
}

static void list_code(Focus *focus, const Program *program) {
    for (uint32_t op = 0; op < focus->job->op_count; op++) {
        const Inst *inst = focus->job->ops[op].inst;
        if (inst->opcode == OP_UNREACHABLE && !focus->uses[op].issues)
            continue;
        const Function *function = program_function_at(program, inst->address);
        const char *label =
            function && function->address == inst->address ? function->name : program_label_at(program, inst->address);
        if (label && *label)
            *ARRAY_PUSH(&focus->listing) = (ListingRow){label, op};
        focus->uses[op].row = focus->listing.count;
        *ARRAY_PUSH(&focus->listing) = (ListingRow){NULL, op};
        focus->most_cycles = MAX(focus->most_cycles, focus->uses[op].cycles);
    }
}

void focus_init(Focus *focus, const Trace *trace, uint32_t number) {
    const TraceWave *wave = &trace->waves.items[number];
    const TraceJob *job = &trace->jobs.items[wave->job];
    *focus = (Focus){number, wave, job, .uses = g_new0(OpUse, job->op_count)};
    for (unsigned track = 0; track < TRACK_COUNT; track++)
        focus->tracks[track].series = (Series){1, wave->start, wave->start};
    follow_wave(focus, trace);
    list_code(focus, trace->program);
}

void focus_clear(Focus *focus) {
    for (unsigned track = 0; track < TRACK_COUNT; track++)
        series_clear(&focus->tracks[track].series);
    ARRAY_FREE(&focus->links);
    ARRAY_FREE(&focus->listing);
    g_free(focus->uses);
}

size_t focus_first_link(const Focus *focus, uint64_t index) {
    size_t first;
    FIRST_WHERE(first, focus->links.count, focus->links.items[first].consumer >= index);
    return first;
}
