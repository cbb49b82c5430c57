#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "isa/encoding/print.h"

enum { COMMENT_COLUMN = 64 };

typedef struct Listing {
    const Options *options;
    const Program *program;
    GString *out;
    InstList insts;
    GHashTable *branch_targets; /* of the function in hand: pointers to addresses in `insts` */
    size_t matched;             /* functions that --function picked */
    bool has_unreadable;
} Listing;

/* The program's own label, else one made from the address if a branch goes there, else NULL. The caller frees it. */
static char *label_at(const Listing *listing, uint64_t address) {
    const char *label = program_label_at(listing->program, address);
    const Function *function = program_function_at(listing->program, address);
    if (!label && function && function->address == address)
        label = function->name;
    if (label || !g_hash_table_contains(listing->branch_targets, &address))
        return g_strdup(label);
    return g_strdup_printf(".L%" PRIx64, address);
}

static bool has_target(const Inst *inst) {
    return inst_info(inst)->immediate == IMMEDIATE_BRANCH;
}

static void append_inst(const Listing *listing, const Inst *inst, const char *label) {
    if (listing->program->kind == PROGRAM_MIR) {
        g_autofree char *text = program_inst_text(listing->program, inst);
        g_string_append(listing->out, text);
    } else {
        inst_print(listing->out, &listing->program->target, inst, label);
    }
}

static void append_annotated(const Listing *listing, const Inst *inst) {
    GString *out = listing->out;
    const size_t start = out->len;
    g_autofree char *label = has_target(inst) ? label_at(listing, inst->target) : NULL;
    g_string_append(out, "    ");
    append_inst(listing, inst, label);
    g_string_append_printf(out, "%*s ; 0x%" PRIx64, MAX(0, COMMENT_COLUMN - (int)(out->len - start)), "",
                           inst->address);

    const uint32_t line = program_line(listing->program, inst->address);
    const LineRow *source = program_source_line(listing->program, inst->address);
    if (line)
        g_string_append_printf(out, "  line %u", line);
    if (source)
        g_string_append_printf(out, "  %s:%u", source->file, source->line);
}

static void append_heading(const Listing *listing, const Function *function) {
    g_autofree char *readable = name_demangle(function->name);
    g_string_append_printf(listing->out, "\n%s:", function->name);
    if (!g_str_equal(readable, function->name))
        g_string_append_printf(listing->out, " ; %s", readable);
    g_string_append_c(listing->out, '\n');
}

static void append_code(Listing *listing, const Function *function) {
    const bool plain = listing->options->plain;
    function_read(listing->program, function, &listing->insts);
    Inst *const first = listing->insts.items;
    g_hash_table_remove_all(listing->branch_targets);
    for (size_t i = 0; !plain && i < listing->insts.count; i++)
        if (has_target(&first[i]))
            g_hash_table_add(listing->branch_targets, &first[i].target);

    for (size_t i = 0; i < listing->insts.count; i++) {
        if (plain) {
            append_inst(listing, &first[i], NULL);
        } else {
            g_autofree char *label = label_at(listing, first[i].address);
            if (label && !g_str_equal(label, function->name))
                g_string_append_printf(listing->out, "%s:\n", label);
            append_annotated(listing, &first[i]);
        }
        g_string_append_c(listing->out, '\n');
    }
}

static void append_kernel(GString *out, const Kernel *kernel) {
    g_string_append_printf(out, "    %u SGPRs, %u VGPRs", kernel->sgpr_count, kernel->vgpr_count);
    if (kernel->agpr_count)
        g_string_append_printf(out, ", %u AGPRs", kernel->agpr_count);
    g_string_append_printf(out, "; bytes: %u of LDS, %u of scratch, %u of arguments\n", kernel->lds_bytes,
                           kernel->scratch_bytes, kernel->kernarg_bytes);
    if (kernel->arguments.count)
        g_string_append(out, "    offset  size  argument\n");
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = &kernel->arguments.items[i];
        g_string_append_printf(out, "    %6u  %4u  %s", argument->offset, argument->size, argument->kind);
        if (argument->type_name)
            g_string_append_printf(out, " %s", argument->type_name);
        if (argument->name)
            g_string_append_printf(out, " %s", argument->name);
        g_string_append_c(out, '\n');
    }
}

static void show_function(Listing *listing, const Function *function) {
    const Options *options = listing->options;
    if (function->unreadable) {
        fail_saying((Span){listing->program->file}, "cannot read %s: %s", function->name, function->unreadable);
        listing->has_unreadable = true;
        return;
    }
    if (options->list && function->kind != FUNCTION_ENTRY)
        return;
    if (!options->plain)
        append_heading(listing, function);
    if (!options->list)
        append_code(listing, function);
    else if (function->kernel)
        append_kernel(listing->out, function->kernel);
    if (!options->plain)
        terminal_blank_controls(listing->out->str, true);
    fwrite(listing->out->str, 1, listing->out->len, stdout);
    g_string_truncate(listing->out, 0);
}

static void show_program(Listing *listing, const Program *program) {
    const Options *options = listing->options;
    const size_t matched_before = listing->matched;
    listing->program = program;
    for (size_t i = 0; i < program->functions.count && !ferror(stdout); i++) {
        const Function *function = &program->functions.items[i];
        if (options->function && !function_matches(function, options->function))
            continue;
        if (listing->matched++ == matched_before && !options->plain)
            printf("%s; mcpu: %s\n", matched_before ? "\n" : "", target_name(&program->target));
        show_function(listing, function);
    }
}

static bool show_input(Listing *listing, const Input *input, Diag *diag) {
    const Options *options = listing->options;
    const Span at = {options->files[0]};
    for (size_t i = 0; i < input_count(input) && !ferror(stdout); i++) {
        g_autoptr(Program) program = input_read(input, i, diag);
        if (!program)
            return false;
        show_program(listing, program);
    }
    g_autofree char *unsupported = g_strjoinv(", ", (char **)input_unsupported(input));
    if (!input_count(input))
        return diag_fail(diag, at, "no code for a supported target%s%s", *unsupported ? ", only for " : "",
                         unsupported);
    if (*unsupported && !options->read.mcpu)
        fprintf(stderr, "%s: note: the code for %s is not shown: gcnsim models gfx600 to gfx950\n", at.file,
                unsupported);
    if (options->function && !listing->matched)
        return diag_fail(diag, at, "no function matches '%s'", options->function);
    return true;
}

ExitStatus command_disasm(const Options *options) {
    Diag diag;
    if (options->plain && options->list)
        return fail_saying((Span){0}, "give --plain or --list, not both");
    g_autoptr(Input) input = input_open(options->files[0], &options->read, &diag);
    if (!input)
        return fail_with(&diag);

    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) branch_targets = g_hash_table_new(g_int64_hash, g_int64_equal);
    Listing listing = {.options = options, .out = out, .branch_targets = branch_targets};
    const bool shown = show_input(&listing, input, &diag);
    ARRAY_FREE(&listing.insts);
    return !shown ? fail_with(&diag) : listing.has_unreadable ? EXIT_UNREADABLE : EXIT_CLEAN;
}
