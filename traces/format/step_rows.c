/* A job's steps, as far as the causes of stalls follow from them. */
#include "traces/format/description.h"
#include "traces/format/rows.h"
#include "traces/format/table.h"

static StepRow row_of(const Step *step) {
    StepRow row = {
        .scalar_lag = step->scalar_lag,
        .delay = step->delay,
        .length = step->length,
        .flags = (step->flags & STEP_NEEDS_SCALAR ? STEP_ROW_NEEDS_SCALAR : 0) |
                 (step->flags & STEP_SETS_EXEC ? STEP_ROW_SETS_EXEC : 0) |
                 (step->flags & STEP_SLOW ? STEP_ROW_SLOW : 0) | (kind_has_passage(step->kind) ? STEP_ROW_RETURNS : 0),
        .scalar_producer = step->scalar_producer,
        .delay_cause = step->delay_cause,
    };
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        row.limits[counter] = concerns(step->kind, step, counter) ? step->limits.count[counter] : STEP_ROW_NO_LIMIT;
    return row;
}

void steps_store(const Job *job, Bytes *to) {
    const size_t count = job->code->insts.count;
    g_autofree StepRow *rows = g_new(StepRow, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = row_of(&job->steps[i]);
    TABLE_APPEND(to, rows, count);
}

static Step step_of(const StepRow *row, const TraceOp *op, uint32_t index) {
    Step step = {
        .kind = row->flags & STEP_ROW_RETURNS ? STEP_FIXED_LATENCY : STEP_VALU,
        .pipe = op->pipe,
        .flags = (row->flags & STEP_ROW_NEEDS_SCALAR ? STEP_NEEDS_SCALAR : 0) |
                 (row->flags & STEP_ROW_SLOW ? STEP_SLOW : 0) | (row->flags & STEP_ROW_SETS_EXEC ? STEP_SETS_EXEC : 0),
        .length = row->length,
        .scalar_lag = row->scalar_lag,
        .scalar_producer = row->scalar_producer,
        .delay = row->delay,
        .delay_cause = linger_cause_of(row->delay_cause),
        .index = index,
    };
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const uint8_t limit = step.limits.count[counter] = MIN(row->limits[counter], STEP_ROW_NO_LIMIT);
        step.raises.count[counter] = MIN(op->raises.count[counter], STEP_ROW_NO_LIMIT - limit);
        step.counters |= (limit < STEP_ROW_NO_LIMIT) << counter;
    }
    return step;
}

bool steps_load(Cursor stored, Listing *listing) {
    const size_t count = listing->ops.count;
    ARRAY(StepRow) rows = {0};
    TABLE_READ(&stored, &rows, count);
    bool sound = !stored.failed && rows.count == count && !listing->steps.count;
    for (size_t i = 0; sound && i < count; i++) {
        const StepRow *row = &rows.items[i];
        *ARRAY_PUSH(&listing->steps) = step_of(row, &listing->ops.items[i], i);
        sound = row->length > 0 && row->scalar_producer < count - i;
    }
    ARRAY_FREE(&rows);
    return sound;
}
