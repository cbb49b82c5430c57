/* Finding an instruction its turns in the calendars of its SIMD. */
#pragma once

#include "sim/engine/visit.h"

/* False, with the wave put off until then, if the turn is not in this window. */
ALWAYS_INLINE bool in_window(Visit *visit, Turn turn) {
    if (LIKELY(turn < visit->horizon))
        return true;
    visit->seat->due = cycle_of(visit->simd, turn);
    return false;
}

/* Books the pipe's first free turns from `from` on, if they begin in the window. Returns their end, or else 0. */
ALWAYS_INLINE Turn book_pipe(Visit *visit, Pipe pipe, Turn from, unsigned turns) {
    Calendar *calendar = &visit->simd->pipes[pipe];
    if (LIKELY(from < visit->whole_words_end)) {
        const Turn end = calendar_book_nearby(calendar, from, turns, receipt_of(visit));
        if (LIKELY(end))
            return end;
    }
    const Turn start = calendar_first_free(calendar, from);
    if (!in_window(visit, start))
        return 0;
    return calendar_book_nearby(calendar, start, turns, receipt_of(visit))
               ?: calendar_book_far(calendar, start, turns, receipt_of(visit));
}

/* These two are as book_single. */
ALWAYS_INLINE bool book_internal(Visit *visit, Turn *start) {
    uint8_t *room = visit->simd->internal_room;
    for (; in_window(visit, *start); ++*start)
        if (LIKELY(room[*start % PAGE_TURNS])) {
            room[*start % PAGE_TURNS]--;
            slots_mark(receipt_of(visit), *start, 1);
            return true;
        }
    return false;
}

ALWAYS_INLINE bool book_matrix(Visit *visit, const Step *step, Turn *start) {
    Calendar *matrix = &visit->simd->pipes[PIPE_MATRIX], *valu = &visit->simd->pipes[PIPE_VALU];
    for (Turn tried = NEVER; tried != *start; *start = calendar_first_free(valu, tried))
        tried = calendar_first_free(matrix, *start);
    if (!in_window(visit, *start))
        return false;
    *start = calendar_first_free(valu, calendar_book(matrix, *start, step->service / TURN) - step->service / TURN);
    calendar_book(valu, *start, step->valu_turns);
    if (visit->journaled && *start < visit->unit->page_end / TURN)
        slots_mark(receipt_of(visit), *start, 1);
    return true;
}

/* These two spell out what they can for the common kinds, so that it is constant. */
ALWAYS_INLINE Pipe pipe_of(const Step *step, StepKind kind) {
    switch (kind) {
    case STEP_INTERNAL: return PIPE_NONE;
    case STEP_MATRIX: return PIPE_MATRIX;
    case STEP_BRANCH: return PIPE_BRANCH;
    case STEP_SMEM: return PIPE_SCALAR;
    case STEP_VMEM: return PIPE_VMEM;
    case STEP_LDS: return PIPE_LDS;
    default: return step->pipe;
    }
}

ALWAYS_INLINE unsigned turns_of(const Step *step, StepKind kind) {
    return kind == STEP_SMEM || kind >= STEP_FIXED_LATENCY ? step->turns : 1;
}

/* Finds the instruction's first free turn from `*start` on, and books it if that is in the window. One that is held up
 * between its turns counts as issuing when the last of them would have it. */
ALWAYS_INLINE bool book_single(Visit *visit, const Step *step, StepKind kind, Turn *start) {
    const unsigned turns = turns_of(step, kind);
    if (kind == STEP_MATRIX)
        return book_matrix(visit, step, start);
    if (kind != STEP_SMEM && turns == 0)
        return in_window(visit, *start);
    if (pipe_of(step, kind) == PIPE_NONE)
        return book_internal(visit, start);
    const Turn end = book_pipe(visit, pipe_of(step, kind), *start, turns);
    *start = end - turns;
    return end;
}
