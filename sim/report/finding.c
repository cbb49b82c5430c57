#include <inttypes.h>
#include <string.h>

#include "base/intern.h"
#include "sim/report/report.h"

const char *const kind_names[] = {
    [KIND_WAIT_STATE] = "wait-state",       [KIND_WAITCNT] = "waitcnt",   [KIND_LDS_RACE] = "lds-race",
    [KIND_OUT_OF_BOUNDS] = "out-of-bounds", [KIND_KILL] = "kill",         [KIND_HANG] = "hang",
    [KIND_UNINITIALIZED] = "uninitialized", [KIND_NEEDLESS] = "needless", NULL,
};
const char *const severity_names[] = {"error", "warning", "note", NULL};
const char *const doubt_names[] = {"none", "contested", "xnack", "addresses", "inline-assembly", NULL};
const char *const verdict_names[] = {"agree", "missed", "excess", "skipped", NULL};

Place place_of(const Program *program, const Inst *inst) {
    const uint32_t line = program_line(program, inst->address);
    const LineRow *source = program_source_line(program, inst->address);
    return (Place){
        .address = inst->address,
        .line = line,
        .text = program_inst_text(program, inst),
        .written = line ? program_line_text(program, line) : NULL,
        .source = source && source->file && source->line ? g_strdup_printf("%s:%u", source->file, source->line) : NULL,
        .inline_assembly = inst->flags & INST_INLINE_ASSEMBLY,
    };
}

void place_clear(Place *place) {
    g_free(place->text);
    g_free(place->written);
    g_free(place->source);
    g_free(place->note);
    *place = (Place){0};
}

void append_position(GString *text, const Place *place) {
    if (place->line)
        g_string_append_printf(text, "line %u", place->line);
    else
        g_string_append_printf(text, "0x%" PRIx64, place->address);
}

void append_inst_position(GString *text, const Program *program, const Inst *inst) {
    append_position(text, &(Place){inst->address, program_line(program, inst->address)});
}

unsigned place_column(const Place *place) {
    return 1 + (place->written ? strspn(place->written, " \t") : 0);
}

const char *place_mnemonic(const Place *place, int *length) {
    const char *word = place->text ?: "";
    const char *assignment = strstr(word, " = "); /* MIR puts the results first */
    if (assignment)
        word = assignment + strlen(" = ");
    *length = (int)strcspn(word, " \t");
    return word;
}

Finding finding_between(const Program *program, FindingKind kind, const char *rule, const Inst *producer,
                        const Inst *consumer) {
    const Function *function = program_function_at(program, consumer->address);
    return (Finding){
        .kind = kind,
        .severity = kind == KIND_NEEDLESS ? SEVERITY_NOTE : SEVERITY_ERROR,
        .rule = intern(rule),
        .file = intern(program->file),
        .function = function ? intern(function->name) : NULL,
        .mcpu = target_name(&program->target),
        .producer = producer ? place_of(program, producer) : (Place){0},
        .consumer = place_of(program, consumer),
    };
}

void finding_clear(Finding *finding) {
    place_clear(&finding->producer);
    place_clear(&finding->consumer);
    for (size_t i = 0; i < finding->path.count; i++)
        place_clear(&finding->path.items[i]);
    ARRAY_FREE(&finding->path);
    g_free(finding->message);
    g_free(finding->fix);
    g_free(finding->advice);
    *finding = (Finding){0};
}

void append_fix(GString *text, const Finding *finding) {
    g_autofree char *fix = g_strstrip(g_strdup(finding->fix));
    g_auto(GStrv) lines = g_strsplit(fix, "\n", -1);
    g_autofree char *quoted = g_strjoinv("`, `", lines);
    g_string_append_printf(text, finding->kind == KIND_NEEDLESS ? "`%s` is enough" : "insert `%s`", quoted);
}
