#include "sim/crosscheck/llc.h"

#include "isa/mir/mir.h"
#include "isa/mir/slice.h"
#include "isa/readers/input.h"
#include "isa/readers/llvm_tools.h"

enum { LEAST_SECONDS = 20, BYTES_PER_FURTHER_SECOND = 20000 };

#define VERIFIER_MARK "Bad machine code"

static void add_option(GPtrArray *words, const char *prefix, const char *value) {
    if (*value)
        g_ptr_array_add(words, g_strconcat(prefix, value, NULL));
}

/* A kernel may need the HSA ABI, which llc refuses to a shader. */
static const char *triple_of(const LlcSubject *subject) {
    if (*subject->line.triple || strstr(subject->text, "target triple"))
        return subject->line.triple;
    return subject->is_ir && strstr(subject->text, "amdgpu_kernel") ? "amdgcn-amd-amdhsa" : "amdgcn";
}

char **llc_options(const LlcSubject *subject) {
    GPtrArray *words = g_ptr_array_new();
    add_option(words, "-mtriple=", triple_of(subject));
    add_option(words, "-mcpu=", subject->line.cpu);
    add_option(words, "-mattr=", subject->line.features);
    add_option(words, "-run-pass=", subject->line.passes);
    g_auto(GStrv) others = g_strsplit(subject->line.options, " ", -1);
    for (char **other = others; *other; other++)
        add_option(words, "-", *other);
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

static unsigned timeout_for(const Llc *llc, const char *text) {
    return llc->timeout_seconds ?: LEAST_SECONDS + strlen(text) / BYTES_PER_FURTHER_SECOND;
}

static bool run(const Llc *llc, const LlcSubject *subject, const char *form, ToolRun *outcome, Diag *diag) {
    g_auto(GStrv) options = llc_options(subject);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, llc->path, "-x", subject->is_ir ? "ir" : "mir", "-o", "-",
                            "-disable-symbolication", form, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *text = g_strconcat(subject->text, "\n", NULL); /* llc misreads a last `...` that has none */
    tool_run_clear(outcome);
    return tool_run((const char *const *)argv, text, timeout_for(llc, subject->text), outcome, diag);
}

/* It then goes on with a generic one, whose rules are not the target's. */
static bool lacks_processor(const ToolRun *outcome) {
    return strstr(outcome->messages, "is not a recognized processor");
}

/* Some releases know gfx942 only as gfx940, and the other way round. */
static bool run_by_any_name(const Llc *llc, LlcSubject subject, const Target *target, const char *form,
                            ToolRun *outcome, Diag *diag) {
    size_t count;
    const Processor *others = processor_list(&count);
    if (!*subject.line.passes) /* a code object must name its processor */
        subject.line.cpu = target->processor->name;
    bool started = run(llc, &subject, form, outcome, diag);
    for (size_t i = 0; i < count && started && lacks_processor(outcome); i++) {
        if (others[i].isa != ISA_GFX942 || target->processor->isa != ISA_GFX942 || &others[i] == target->processor)
            continue;
        subject.line.cpu = others[i].name;
        started = run(llc, &subject, form, outcome, diag);
    }
    return started;
}

/* The line of llc's messages that says most. */
static Slice complaint_of(const ToolRun *outcome) {
    static const char *const marks[] = {
        VERIFIER_MARK, "Assertion", "error: ", "ERROR: ", "UNREACHABLE", "Running pass", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        for (Slice rest = slice_of(outcome->messages); !slice_is_empty(rest);) {
            const Slice line = slice_trim(slice_take_line(&rest));
            if (!slice_is_empty(line) && slice_find(line, marks[i]))
                return line;
        }
    }
    return slice_of("it gave no message");
}

/* Addresses, and the process number that a sanitizer puts first, differ from run to run. The caller frees it. */
static char *without_accidents(Slice message) {
    g_autoptr(GRegex) accidents = g_regex_new("(?<=0x)[[:xdigit:]]{6,}|(?<=^==)\\d+(?===)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(accidents, message.start, (gssize)slice_length(message), 0, "...", 0, NULL);
}

static bool G_GNUC_PRINTF(3, 4) fail(LlcFailure *failure, FailureKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    failure->kind = kind;
    g_vsnprintf(failure->cause, sizeof failure->cause, format, arguments);
    va_end(arguments);
    return false;
}

/* The verifier aborts on invalid input, which is no fault of llc's. */
static bool succeeded(const Llc *llc, const LlcSubject *subject, const ToolRun *outcome, LlcFailure *failure) {
    if (lacks_processor(outcome))
        return fail(failure, LLC_REFUSED, "llc does not know %s", subject->line.cpu);
    if (outcome->end == TOOL_TIMED_OUT)
        return fail(failure, LLC_HUNG, "llc hung: it timed out after %u s, which --timeout changes",
                    timeout_for(llc, subject->text));
    if (outcome->end == TOOL_SUCCEEDED)
        return true;
    g_autofree char *words = without_accidents(complaint_of(outcome));
    const Slice complaint = slice_of(words);
    if (outcome->end == TOOL_CRASHED && !slice_find(complaint, VERIFIER_MARK))
        return fail(failure, LLC_CRASHED, "llc crashed: %.*s", SLICE_FORMAT(complaint));
    return fail(failure, LLC_REFUSED, "llc failed: %.*s", SLICE_FORMAT(complaint));
}

/* `form` is the option that chooses what llc writes. Gives the subject's target too. */
static bool compile(const Llc *llc, const LlcSubject *subject, const char *form, Target *target, ToolRun *outcome,
                    LlcFailure *failure) {
    Diag diag;
    if (!target_parse(run_line_target(&subject->line), target, (Span){0}, &diag) ||
        !run_by_any_name(llc, *subject, target, form, outcome, &diag))
        return fail(failure, LLC_REFUSED, "%s", diag.text);
    return succeeded(llc, subject, outcome, failure);
}

static char *text_of(GBytes *output) {
    return g_strndup(g_bytes_get_data(output, NULL) ?: "", g_bytes_get_size(output));
}

static Program *read_output(const LlcSubject *subject, const Target *target, GBytes *output, Diag *diag) {
    if (*subject->line.passes) {
        g_autofree char *text = text_of(output);
        return mir_read(subject->file, text, target, diag);
    }
    const ReadOptions options = {.mcpu = target_name(target)};
    g_autoptr(Input) input = input_from_bytes(subject->file, output, &options, diag);
    if (input && !input_count(input))
        diag_fail(diag, (Span){subject->file}, "no code for %s", options.mcpu);
    return input && input_count(input) ? input_read(input, 0, diag) : NULL;
}

Program *llc_compile(const Llc *llc, const LlcSubject *subject, LlcFailure *failure) {
    Diag diag;
    Target target;
    g_auto(ToolRun) outcome = {0};
    if (!compile(llc, subject, *subject->line.passes ? "-simplify-mir" : "-filetype=obj", &target, &outcome, failure))
        return NULL;
    Program *program = read_output(subject, &target, outcome.output, &diag);
    if (!program)
        fail(failure, LLC_REFUSED, "llc's output cannot be read: %s", diag.text);
    return program;
}

char *llc_assembly(const Llc *llc, const LlcSubject *subject, LlcFailure *failure) {
    Target target;
    g_auto(ToolRun) outcome = {0};
    return compile(llc, subject, "-filetype=asm", &target, &outcome, failure) ? text_of(outcome.output) : NULL;
}

char *llc_release(const Llc *llc) {
    Diag ignored;
    g_auto(ToolRun) outcome = {0};
    if (!tool_run((const char *[]){llc->path, "--version", NULL}, NULL, timeout_for(llc, ""), &outcome, &ignored))
        return g_strdup("llc");
    g_autofree char *text = text_of(outcome.output);
    Slice rest = slice_of(strstr(text, "LLVM version ") ?: "");
    if (!slice_take(&rest, "LLVM version "))
        return g_strdup("llc");
    const Slice number = slice_trim(slice_take_line(&rest));
    return g_strdup_printf("LLVM %.*s", SLICE_FORMAT(number));
}
