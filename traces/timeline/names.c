#include "traces/timeline/names.h"

#include <inttypes.h>

#include "base/phrases.h"
#include "isa/encoding/print.h"

char *job_name(const Trace *trace, const TraceJob *job) {
    const Function *entry = job->dispatch->entry;
    return entry->kernel ? name_demangle(entry->name) : g_path_get_basename(trace->program->file);
}

char *launch_name(const Trace *trace, uint32_t job) {
    if (!trace->jobs.items[job].dispatch->entry->kernel)
        return g_strdup_printf("launch %u", job + 1);
    g_autofree char *kernel = job_name(trace, &trace->jobs.items[job]);
    return g_strdup_printf("launch %u: %s", job + 1, kernel);
}

char *op_text(const Trace *trace, const TraceOp *op) {
    const Program *program = trace->program;
    if (program->kind == PROGRAM_MIR || inst_info(op->inst)->immediate != IMMEDIATE_BRANCH)
        return program_inst_text(program, op->inst);
    const uint32_t line = program_line(program, op->inst->target);
    g_autofree char *place =
        line ? g_strdup_printf("<line %u>", line) : g_strdup_printf("0x%" PRIx64, op->inst->target);
    GString *text = g_string_new(NULL);
    inst_print(text, &program->target, op->inst, program_label_at(program, op->inst->target) ?: place);
    return g_string_free(text, FALSE);
}

char *finding_label(const Finding *finding) {
    GString *label = g_string_new(NULL);
    if (finding->kind == KIND_WAIT_STATE && finding->has_distance && finding->required > finding->elapsed) {
        append_count(label, finding->required - finding->elapsed, "wait state");
        g_string_append(label, " missing");
    } else if (finding->kind == KIND_WAITCNT && finding->fix) {
        g_string_append_printf(label, "needs %s", finding->fix);
    } else {
        g_string_append(label, finding->rule);
        if (finding->first.lanes && finding->first.lanes != ALL_LANES)
            append_lanes(g_string_append(label, ": "), finding->first.lanes);
    }
    return g_string_free(label, FALSE);
}

char *finding_remedy(const Finding *finding) {
    if (!finding->fix)
        return g_strdup(finding->advice);
    GString *text = g_string_new(NULL);
    append_fix(text, finding);
    return g_string_free(g_string_append(text, finding->kind == KIND_NEEDLESS ? "" : " before it"), FALSE);
}

char *pseudo_text(const Trace *trace, uint32_t line) {
    return g_strstrip(program_line_text(trace->program, line));
}
