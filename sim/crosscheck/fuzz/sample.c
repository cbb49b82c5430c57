#include "sim/crosscheck/fuzz/sample.h"

#include <string.h>

/* These come first, being all that many misses need. */
enum { EDIT_STRIP, EDIT_ROTATE, WHOLE_EDITS };

typedef enum LineEdit { EDIT_REMOVE, EDIT_HALVE, EDIT_DECREMENT, EDITS_PER_LINE } LineEdit;

static bool ends_block(const SampleLine *line) {
    return line->kind >= LINE_BRANCH;
}

static bool goes_to_label(const SampleLine *line) {
    return line->kind == LINE_BRANCH || line->kind == LINE_JUMP;
}

/* Blocks are numbered in order when printed, whatever has been removed. `*label` is left at the block's label. */
static unsigned block_number(const Sample *sample, unsigned name, const SampleLine **label) {
    unsigned number = 1;
    for (*label = sample->lines; (*label)->kind != LINE_LABEL || (*label)->number != name; ++*label)
        number += (*label)->kind == LINE_LABEL;
    return number;
}

static void print_line(GString *out, const Sample *sample, const SampleLine *line) {
    const SampleLine *label;
    const unsigned block =
        line->kind == LINE_LABEL || goes_to_label(line) ? block_number(sample, line->number, &label) : 0;
    switch (line->kind) {
    case LINE_ACTOR:
    case LINE_META: g_string_append_printf(out, "    %s\n", line->text); break;
    case LINE_FILLER: g_string_append(out, "    $sgpr91 = S_MOV_B32 0\n"); break;
    case LINE_NOP: g_string_append_printf(out, "    S_NOP %u\n", line->number); break;
    case LINE_LABEL: g_string_append_printf(out, "\n  bb.%u:\n", block); break;
    case LINE_BRANCH: g_string_append_printf(out, "    S_CBRANCH_SCC1 %%bb.%u, implicit undef $scc\n", block); break;
    case LINE_JUMP: g_string_append_printf(out, "    S_BRANCH %%bb.%u\n", block); break;
    case LINE_END: g_string_append(out, "    S_ENDPGM 0\n"); break;
    }
}

void sample_print(GString *out, const Sample *sample, const char *name) {
    g_string_append_printf(out, "---\nname: %s\nbody: |\n  bb.0:\n", name);
    for (unsigned i = 0; i < sample->count; i++)
        print_line(out, sample, &sample->lines[i]);
    if (!sample->count || !ends_block(&sample->lines[sample->count - 1]))
        print_line(out, sample, &(SampleLine){LINE_END});
    g_string_append(out, "...\n");
}

/* A jump backwards only makes a loop if a branch does too: alone, it is a block that is laid out of line. */
static bool has_loop(const Sample *sample) {
    for (const SampleLine *line = sample->lines, *label; line < sample->lines + sample->count; line++)
        if (line->kind == LINE_BRANCH && block_number(sample, line->number, &label) && label < line)
            return true;
    return false;
}

char *sample_shape(const Sample *sample) {
    unsigned counts[LINE_END + 1] = {0};
    for (unsigned i = 0; i < sample->count; i++)
        counts[sample->lines[i].kind]++;
    const char *flow = has_loop(sample)                          ? "loop"
                       : counts[LINE_BRANCH]                     ? "join"
                       : counts[LINE_LABEL]                      ? "blocks"
                       : counts[LINE_NOP] || counts[LINE_FILLER] ? "far"
                                                                 : "plain";
    return g_strconcat(flow, counts[LINE_ACTOR] > 2 ? "-third" : "", counts[LINE_META] ? "-meta" : "", NULL);
}

static bool is_needed_label(const Sample *sample, const SampleLine *label) {
    for (const SampleLine *line = sample->lines; line < sample->lines + sample->count; line++)
        if ((goes_to_label(line) && line->number == label->number) || (line + 1 == label && ends_block(line)))
            return true;
    return false;
}

static bool edit_line(Sample *sample, unsigned index, LineEdit edit) {
    SampleLine *line = &sample->lines[index];
    if (edit == EDIT_REMOVE) {
        if (line->kind == LINE_LABEL && is_needed_label(sample, line))
            return false;
        memmove(line, line + 1, (--sample->count - index) * sizeof *line);
        return true;
    }
    if (line->kind != LINE_NOP || line->number < (edit == EDIT_HALVE ? 3 : 1))
        return false;
    line->number = edit == EDIT_HALVE ? line->number / 2 : line->number - 1;
    return true;
}

/* A miss over a back edge may be one in straight code too, once the last instruction is put first. */
static bool keep_only_actors(const Sample *sample, bool rotated, Sample *smaller) {
    smaller->count = 0;
    for (unsigned i = 0; i < sample->count; i++)
        if (sample->lines[i].kind == LINE_ACTOR)
            smaller->lines[smaller->count++] = sample->lines[i];
    if (rotated && smaller->count) {
        const SampleLine last = smaller->lines[smaller->count - 1];
        memmove(smaller->lines + 1, smaller->lines, (smaller->count - 1) * sizeof last);
        smaller->lines[0] = last;
    }
    return smaller->count < sample->count && (!rotated || has_loop(sample));
}

unsigned sample_edit_count(const Sample *sample) {
    return WHOLE_EDITS + EDITS_PER_LINE * sample->count;
}

bool sample_edit(const Sample *sample, unsigned edit, Sample *smaller) {
    if (edit < WHOLE_EDITS)
        return keep_only_actors(sample, edit == EDIT_ROTATE, smaller);
    *smaller = *sample;
    return edit_line(smaller, (edit - WHOLE_EDITS) / EDITS_PER_LINE, (edit - WHOLE_EDITS) % EDITS_PER_LINE);
}
