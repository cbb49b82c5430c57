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

/* 0 after the last. A job's instructions lie side by side. */
static uint32_t next_pseudo(const Focus *focus, const Program *program, uint32_t op, uint32_t line) {
    return op ? program_next_pseudo(program, focus->job->ops[op].inst, line) : 0;
}

static int earlier_start_first(const void *a, const void *b) {
    return ORDER(((const Range *)a)->first, ((const Range *)b)->first);
}

static void add_pseudo_rows(Focus *focus, const Trace *trace, const PlacedFindings *findings) {
    ARRAY(Range) stretches = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const PlacedFinding *placed = &findings->items[i];
        if (placed->finding->kind == KIND_WAIT_STATE && placed->consumer.wave == focus->number)
            *ARRAY_PUSH(&stretches) = (Range){placed->producer.index + 1, placed->consumer.index};
    }
    ARRAY_SORT(&stretches, earlier_start_first);
    uint64_t index = 0;
    for (size_t i = 0; i < stretches.count; i++) {
        for (index = MAX(index, stretches.items[i].first); index <= stretches.items[i].last; index++) {
            const uint32_t op = trace_issue(trace, (TraceSpot){focus->number, index}).op;
            const bool has_jumped = trace_issue(trace, (TraceSpot){focus->number, index - 1}).op + 1 != op;
            for (uint32_t line = 0; !has_jumped && (line = next_pseudo(focus, trace->program, op, line));) {
                const PseudoRow pseudo = {(int64_t)(index + focus->pseudos.count), index, line};
                *ARRAY_PUSH(&focus->pseudos) = pseudo;
            }
        }
    }
    ARRAY_FREE(&stretches);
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
        for (uint32_t line = 0; (line = next_pseudo(focus, program, op, line));)
            *ARRAY_PUSH(&focus->listing) = (ListingRow){NULL, op, line};
        focus->uses[op].row = focus->listing.count;
        *ARRAY_PUSH(&focus->listing) = (ListingRow){NULL, op};
        focus->most_cycles = MAX(focus->most_cycles, focus->uses[op].cycles);
    }
}

void focus_init(Focus *focus, const Trace *trace, uint32_t number, const PlacedFindings *findings) {
    const TraceWave *wave = &trace->waves.items[number];
    const TraceJob *job = &trace->jobs.items[wave->job];
    *focus = (Focus){number, wave, job, .uses = g_new0(OpUse, job->op_count)};
    for (unsigned track = 0; track < TRACK_COUNT; track++)
        focus->tracks[track].series = (Series){1, wave->start, wave->start};
    follow_wave(focus, trace);
    add_pseudo_rows(focus, trace, findings);
    list_code(focus, trace->program);
}

void focus_clear(Focus *focus) {
    for (unsigned track = 0; track < TRACK_COUNT; track++)
        series_clear(&focus->tracks[track].series);
    ARRAY_FREE(&focus->links);
    ARRAY_FREE(&focus->pseudos);
    ARRAY_FREE(&focus->listing);
    g_free(focus->uses);
}

size_t focus_first_link(const Focus *focus, uint64_t index) {
    size_t first;
    FIRST_WHERE(first, focus->links.count, focus->links.items[first].consumer >= index);
    return first;
}

static int64_t folded_row(const Fold *fold, int64_t row) {
    return row - CLAMP(row - fold->row, 0, fold->rows_saved);
}

void focus_fold(Focus *focus, uint64_t first, uint64_t end) {
    focus->fold = (Fold){0};
    if (first + 1 < end)
        focus->fold =
            (Fold){first, end, focus_row_of(focus, first), focus_row_of(focus, end - 1) - focus_row_of(focus, first)};
}

int64_t focus_pseudo_row(const Focus *focus, const PseudoRow *pseudo) {
    const bool is_folded = focus_folds(focus, pseudo->next_issue) && pseudo->next_issue > focus->fold.first;
    return is_folded ? -1 : folded_row(&focus->fold, pseudo->row);
}

int64_t focus_row_of(const Focus *focus, uint64_t index) {
    size_t above;
    FIRST_WHERE(above, focus->pseudos.count, focus->pseudos.items[above].next_issue > index);
    return folded_row(&focus->fold, (int64_t)(index + above));
}

uint64_t focus_issue_in(const Focus *focus, int64_t row) {
    row += row > focus->fold.row ? focus->fold.rows_saved : 0;
    size_t above;
    FIRST_WHERE(above, focus->pseudos.count, focus->pseudos.items[above].row >= row);
    return row - above;
}
