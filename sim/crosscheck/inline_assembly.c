/* Only llc's assembly has the marks. Assembling it gives their addresses. */
#include "sim/crosscheck/inline_assembly.h"

#include <string.h>

#include "isa/readers/assembly/assembly.h"

static bool may_have_inline_assembly(const LlcSubject *subject) {
    return g_regex_match_simple(subject->is_ir ? "\\sasm[\\s\"]" : "INLINEASM", subject->text, G_REGEX_RAW, 0);
}

static bool are_laid_out_alike(const Program *a, const Program *b) {
    if (a->functions.count != b->functions.count)
        return false;
    for (size_t i = 0; i < a->functions.count; i++)
        if (a->functions.items[i].address != b->functions.items[i].address ||
            a->functions.items[i].size != b->functions.items[i].size)
            return false;
    return true;
}

bool inline_assembly_flag(const Llc *llc, const LlcSubject *subject, Program *output, Diag *diag) {
    if (output->kind == PROGRAM_MIR || !may_have_inline_assembly(subject))
        return true;
    LlcFailure failure;
    g_autofree char *text = llc_assembly(llc, subject, &failure);
    if (!text)
        return diag_fail(diag, (Span){0}, "%s", failure.cause);
    g_autoptr(Program) assembled =
        assembly_read("llc's assembly", text, &output->target, &(ReadOptions){.llvm = llc->tools}, diag);
    if (!assembled)
        return false;
    if (!are_laid_out_alike(output, assembled))
        return diag_fail(diag, (Span){0}, "llc's assembly does not assemble to its code object");
    for (const LineRow *row = assembled->lines.items; row < assembled->lines.items + assembled->lines.count; row++)
        *ARRAY_PUSH(&output->lines) = (LineRow){row->address, .flags = row->flags & LINE_INLINE_ASSEMBLY};
    return true;
}
