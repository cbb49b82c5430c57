#include "isa/readers/assembly/assembler.h"

#include <string.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "isa/readers/assembly/statement.h"
#include "isa/readers/elf/code_object.h"
#include "isa/readers/llvm_tools.h"

enum { ASSEMBLER_SECONDS = 120 };

typedef struct Job {
    const char *path;
    const AssemblySource *source;
    AssemblerOutput output;
    Target *target;
    const ReadOptions *options;
    bool is_clang;
} Job;

/* A way to ask an assembler. */
typedef struct Attempt {
    const char *tool, *processor;
    bool version_2;
} Attempt;

typedef enum Outcome {
    OUTCOME_UNSUITED, /* the assembler is too old or too new for the target or for the code object version */
    OUTCOME_REJECTED,
    OUTCOME_GAVE_UP, /* no other assembler would do better */
    OUTCOME_ASSEMBLED,
} Outcome;

G_GNUC_PRINTF(2, 3) static void add_argument(GPtrArray *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Our own fixed options have no spaces in them. */
static void add_options(GPtrArray *command, const char *options) {
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word; word++)
        add_argument(command, "%s", *word);
}

static GPtrArray *command_new(const char *tool, const char *path, const ReadOptions *options) {
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *own_folder = g_path_get_dirname(path);
    add_argument(command, "%s", tool);
    for (char **folder = options->include_folders; folder && *folder; folder++)
        if (**folder)
            add_argument(command, "-I%s", *folder);
    add_argument(command, "-I%s", own_folder);
    return command;
}

static bool command_run(GPtrArray *command, const char *input, ToolRun *run, Diag *diag) {
    add_options(command, "-o - -");
    g_ptr_array_add(command, NULL);
    return tool_run((const char *const *)command->pdata, input, ASSEMBLER_SECONDS, run, diag);
}

static void add_feature(GPtrArray *command, const Job *job, const char *name, bool present, Setting setting) {
    if (!present || setting == SETTING_ANY)
        return;
    if (job->is_clang)
        add_options(command, "-target-feature");
    add_argument(command, "%s%c%s", job->is_clang ? "" : "-mattr=", setting == SETTING_ON ? '+' : '-', name);
}

/* clang's own assembler takes nearly the same options as llvm-mc, and needs no ROCm installation as its driver does. */
static GPtrArray *assembler_command(const Job *job, const Attempt *attempt) {
    GPtrArray *command = command_new(attempt->tool, job->path, job->options);
    if (job->is_clang)
        g_ptr_array_insert(command, 1, g_strdup("-cc1as"));
    add_options(command, job->output == OUTPUT_OBJECT ? "-filetype obj" : "-filetype asm -show-encoding");
    add_options(command, "-triple");
    add_argument(command, "amdgcn-amd-%s", job->source->system);
    add_options(command, job->is_clang ? "-target-cpu" : "-mcpu");
    add_argument(command, "%s", attempt->processor);
    add_feature(command, job, "xnack", job->target->processor->has_xnack, job->target->xnack);
    add_feature(command, job, "sramecc", job->target->processor->has_sramecc, job->target->sramecc);
    if (attempt->version_2)
        add_options(command,
                    job->is_clang ? "-mllvm --amdhsa-code-object-version=2" : "--amdhsa-code-object-version=2");
    for (char **symbol = job->options->symbols; symbol && *symbol; symbol++) {
        add_options(command, "--defsym");
        add_argument(command, "%s", *symbol);
    }
    return command;
}

/* The line of "<stdin>:12:3: error: ...", or 0 if the message is about somewhere else. */
static uint32_t message_line(const char *message) {
    const char *place = strstr(message, STANDARD_INPUT);
    const bool leads = place == message || g_str_has_prefix(message, "Included from ");
    return place && leads && place[strlen(STANDARD_INPUT)] == ':'
               ? strtoul(place + strlen(STANDARD_INPUT) + 1, NULL, 10)
               : 0;
}

typedef struct Complaint {
    char *cause, *excerpt;
    uint32_t line; /* of the assembler's text, or 0 */
    bool in_macro;
} Complaint;

static void complaint_clear(Complaint *complaint) {
    g_free(complaint->cause);
    g_free(complaint->excerpt);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Complaint, complaint_clear)

/* The first error. One in a macro is followed by a note for each call, the outermost last. */
static Complaint first_complaint(const char *messages) {
    static const char error[] = "error: ";
    Complaint complaint = {0};
    g_autoptr(GString) buffer = g_string_new(NULL);
    const char *cursor = messages;
    for (const char *line; (line = next_line(&cursor, buffer));) {
        const char *cause = strstr(line, error);
        if (complaint.cause && (cause || strstr(line, "warning: ")))
            break;
        const bool is_call = complaint.cause && strstr(line, "note: while in macro");
        if ((cause || is_call || (!complaint.cause && g_str_has_prefix(line, "Included from "))) && message_line(line))
            complaint.line = message_line(line);
        if (cause) {
            complaint.cause = g_strdup(cause + strlen(error));
            complaint.in_macro = !message_line(line);
            complaint.excerpt = line[0] == '<' && !g_str_has_prefix(line, "<unknown>")
                                    ? g_strndup(cursor, strcspn(cursor, "\n"))
                                    : NULL;
        }
    }
    if (!complaint.cause)
        complaint.cause = g_strndup(messages, strcspn(messages, "\n"));
    return complaint;
}

static void describe_rejection(const Job *job, const char *messages, Diag *diag) {
    g_auto(Complaint) complaint = first_complaint(messages);
    const AssemblySource *source = job->source;
    const bool is_placed = complaint.line > 0 && complaint.line <= source->origins.count;
    const LineOrigin origin =
        is_placed ? source->origins.items[complaint.line - 1] : (LineOrigin){.written = {job->path}};
    g_autoptr(GString) text = g_string_new(complaint.cause);
    if (complaint.excerpt && *g_strstrip(complaint.excerpt)) {
        const char *excerpt = complaint.excerpt, *marker_end = strstr(excerpt, ": ");
        if (g_str_has_prefix(excerpt, LINE_MARKER) && marker_end)
            excerpt = marker_end + 2;
        g_string_append_printf(text, "%s `%.200s`", complaint.in_macro ? ", in the expansion" : ":", excerpt);
    }
    if (strcmp(origin.written.file, job->path) != 0)
        g_string_append_printf(text, " (included from %s:%u)", job->path, origin.line);
    if (strstr(complaint.cause, "not supported on this GPU"))
        g_string_append_printf(text, " (the target is %s)", target_name(job->target));
    else if (strstr(complaint.cause, "Could not find include"))
        g_string_append(text, " (give its folder with -I)");
    else if (strstr(complaint.cause, "expected absolute expression"))
        g_string_append(text, " (a symbol that the file does not define needs --defsym NAME=VALUE)");
    diag_fail(diag, origin.written, "%s", text->str);
}

static Outcome judge(const Job *job, const Attempt *attempt, const ToolRun *run, Diag *diag) {
    const Span at = {job->path};
    if (strstr(run->messages, "is not a recognized processor")) {
        diag_fail(diag, at, "%s does not know %s: give a newer LLVM with --llvm DIR", attempt->tool,
                  job->target->processor->name);
        return OUTCOME_UNSUITED;
    }
    if (run->end == TOOL_SUCCEEDED)
        return OUTCOME_ASSEMBLED;
    if (run->end == TOOL_TIMED_OUT) {
        if (interrupt_requested())
            diag_fail(diag, at, "%s was interrupted", attempt->tool);
        else
            diag_fail(diag, at, "%s did not finish within the limit of %d seconds", attempt->tool, ASSEMBLER_SECONDS);
        return OUTCOME_GAVE_UP;
    }
    g_auto(Complaint) complaint = first_complaint(run->messages);
    if (job->source->has_version_2 &&
        (complaint.excerpt ? names_version_2_directive(complaint.excerpt) && strstr(complaint.cause, "directive")
                           : attempt->version_2)) {
        diag_fail(
            diag, at,
            "this is code object version 2, which needs LLVM 17 or older: install one, or give it with --llvm DIR");
        return OUTCOME_UNSUITED;
    }
    if (run->end == TOOL_CRASHED && !strstr(run->messages, "error: "))
        diag_fail(diag, at, "%s crashed on this file: %s", attempt->tool, complaint.cause);
    else
        describe_rejection(job, run->messages, diag);
    return OUTCOME_REJECTED;
}

static Outcome try_assembler(const Job *job, const Attempt *attempt, GBytes **object, Diag *diag) {
    g_autoptr(GPtrArray) command = assembler_command(job, attempt);
    g_auto(ToolRun) run = {0};
    if (!command_run(command, job->source->text->str, &run, diag))
        return OUTCOME_UNSUITED;
    if (job->target->xnack == SETTING_ANY && strstr(run.messages, "reserve_xnack_mask does not match")) {
        job->target->xnack = SETTING_OFF;
        return try_assembler(job, attempt, object, diag);
    }
    const Outcome outcome = judge(job, attempt, &run, diag);
    if (outcome == OUTCOME_ASSEMBLED)
        *object = g_steal_pointer(&run.output);
    return outcome;
}

/* LLVM 21 dropped gfx940 and gfx941, which are encoded as gfx942 is; LLVM 15 and 16 have only gfx940. */
static const char *const *processor_names(const Target *target, const char *names[3]) {
    const char *own = target->processor->name;
    const bool is_gfx94x = g_str_has_prefix(own, "gfx94");
    names[0] = is_gfx94x ? "gfx942" : own;
    names[1] = is_gfx94x ? "gfx940" : NULL;
    names[2] = NULL;
    return names;
}

/* Goes from the newest assembler to the oldest. If none takes the file, the newest one that suits it says why. */
static GBytes *try_assemblers(const Job *job, char **tools, Diag *diag) {
    GBytes *object = NULL;
    const char *names[3];
    int best = -1;
    for (char **tool = tools; *tool; tool++) {
        Outcome outcome = OUTCOME_UNSUITED;
        for (const char *const *name = processor_names(job->target, names); *name && outcome == OUTCOME_UNSUITED;
             name++)
            for (int version_2 = 0; version_2 <= job->source->has_version_2 && outcome == OUTCOME_UNSUITED;
                 version_2++) {
                Diag said;
                outcome = try_assembler(job, &(Attempt){*tool, *name, version_2}, &object, &said);
                if (outcome == OUTCOME_ASSEMBLED)
                    return object;
                if ((int)outcome > best) {
                    best = outcome;
                    *diag = said;
                }
            }
        if (outcome == OUTCOME_GAVE_UP)
            break;
    }
    return NULL;
}

GBytes *assemble(const char *path, const AssemblySource *source, AssemblerOutput output, Target *target,
                 const ReadOptions *options, Diag *diag) {
    Job job = {path, source, output, target, options};
    g_auto(GStrv) assemblers = llvm_tool_list("llvm-mc", options->llvm);
    if (assemblers[0])
        return try_assemblers(&job, assemblers, diag);
    job.is_clang = true;
    g_auto(GStrv) compilers = llvm_tool_list("clang", options->llvm);
    if (compilers[0])
        return try_assemblers(&job, compilers, diag);
    if (options->llvm)
        diag_fail(diag, (Span){path}, "assembly needs llvm-mc or clang, and --llvm %s has neither", options->llvm);
    else
        diag_fail(diag, (Span){path},
                  "assembly needs llvm-mc or clang, and neither is under ROCM_PATH or on PATH: install LLVM, or give "
                  "--llvm DIR");
    return NULL;
}

char *preprocess(const char *path, const char *text, const Target *target, const ReadOptions *options, Diag *diag) {
    g_autofree char *clang = llvm_tool_find("clang", options->llvm, diag);
    if (!clang)
        return NULL;
    const char *names[3];
    g_autoptr(GPtrArray) command = command_new(clang, path, options);
    add_options(command, "-E -x assembler-with-cpp --target=amdgcn-amd-amdhsa -nogpulib -w");
    add_argument(command, "-mcpu=%s", processor_names(target, names)[0]);
    for (char **symbol = options->symbols; symbol && *symbol; symbol++)
        add_argument(command, "-D%s", *symbol);
    g_auto(ToolRun) run = {0};
    if (!command_run(command, text, &run, diag))
        return NULL;
    if (run.end == TOOL_SUCCEEDED)
        return text_from_bytes(run.output, path, diag);
    g_auto(Complaint) complaint = first_complaint(run.messages);
    diag_fail(diag, (Span){path, complaint.line}, "the C preprocessor failed: %s", complaint.cause);
    return NULL;
}
