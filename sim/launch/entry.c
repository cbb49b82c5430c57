#include "sim/launch/entry.h"

#include <string.h>

#include "base/nearest.h"

enum { NAMES_SHOWN = 5, LONGEST_NAME_SHOWN = 300 };

#define HOW_TO_CHOOSE "choose one with \"kernel\" in a launch file, or with --function"

/* A kernel comes before another entry point, and that before a callable function. */
static int rank(const Function *function) {
    return function->kernel ? 2 : function->kind == FUNCTION_ENTRY;
}

/* The candidates that `glob` matches. A name given in full is no glob. */
static GPtrArray *list_matches(const Program *program, const char *glob) {
    int best = 0;
    for (size_t i = 0; i < program->functions.count; i++)
        best = MAX(best, rank(&program->functions.items[i]));
    const int least = glob && best == 1 ? 0 : best;
    GPtrArray *matches = g_ptr_array_new();
    for (size_t i = 0; i < program->functions.count; i++) {
        Function *function = &program->functions.items[i];
        if (rank(function) >= least && g_strcmp0(function->name, glob) == 0) {
            g_ptr_array_add(matches, function);
            return matches;
        }
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        Function *function = &program->functions.items[i];
        if (rank(function) >= least && (!glob || function_matches(function, glob)))
            g_ptr_array_add(matches, function);
    }
    return matches;
}

static void fail_with_none(const Program *program, const char *glob, Span at, Diag *diag) {
    g_autoptr(GPtrArray) all = list_matches(program, NULL);
    g_auto(GStrv) names = g_new0(char *, all->len + 1);
    for (unsigned i = 0; i < all->len; i++)
        names[i] = name_demangle(((const Function *)all->pdata[i])->name);
    if (all->len)
        diag_fail(diag, at, "%s has no kernel \"%s\"; the nearest is \"%s\"", program->file, glob,
                  nearest_name(glob, (const char *const *)names));
    else
        diag_fail(diag, at, "%s has no code to run", program->file);
}

static void fail_with_many(const Program *program, const GPtrArray *matches, Span at, Diag *diag) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(matches->len, NAMES_SHOWN); i++) {
        g_autofree char *name = name_demangle(((const Function *)matches->pdata[i])->name);
        g_string_append_printf(names, "\n  %.*s", LONGEST_NAME_SHOWN, name);
    }
    diag_fail(diag, at, "%u kernels of %s could be meant; " HOW_TO_CHOOSE ":%s%s", matches->len, program->file,
              names->str, matches->len > NAMES_SHOWN ? "\n  (`gcnsim disasm --list` shows them all)" : "");
}

/* A symbol that nothing defines and that `entry` may come to need: any but those of other kernels. */
static const char *missing_symbol(const Program *program, const Function *entry) {
    for (size_t i = 0; i < program->unresolved.count; i++) {
        const Function *user = program_function_at(program, program->unresolved.items[i].address);
        if (!user || user == entry || !user->kernel)
            return program->unresolved.items[i].name;
    }
    return NULL;
}

const Function *entry_find(const Program *program, const char *glob, Span at, Diag *diag) {
    g_autoptr(GPtrArray) matches = list_matches(program, glob);
    const Function *first = matches->len ? matches->pdata[0] : NULL;
    const bool starts_at_top = first && !glob && !first->kernel && program->kind != PROGRAM_MIR;
    if (!first)
        fail_with_none(program, glob, at, diag);
    else if (matches->len > 1 && !starts_at_top)
        fail_with_many(program, matches, at, diag);
    else if (first->unreadable)
        diag_fail(diag, at, "cannot run %s: %s", first->name, first->unreadable);
    else if (missing_symbol(program, first))
        diag_fail(diag, at, "cannot run %s: the symbol %s is not defined; link it in, or give it with --defsym",
                  first->name, missing_symbol(program, first));
    else
        return first;
    return NULL;
}

/* Copies of one kernel for one processor, such as its xnack+ and xnack- builds, leave nothing to choose. */
static bool check_same_entry(const Program *chosen, const Program *other, const char *glob, Span at, Diag *diag) {
    if (chosen->target.processor != other->target.processor)
        return diag_fail(
            diag, at, "%s has code for %s, %s and perhaps more; choose with \"mcpu\" in a launch file, or with --mcpu",
            chosen->file, target_name(&chosen->target), target_name(&other->target));
    const Function *first = entry_find(chosen, glob, at, diag),
                   *second = first ? entry_find(other, glob, at, diag) : NULL;
    if (!second || strcmp(first->name, second->name) == 0)
        return second;
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, (gpointer)first);
    g_ptr_array_add(both, (gpointer)second);
    fail_with_many(chosen, both, at, diag);
    return false;
}

Program *entry_find_program(const Input *input, const char *glob, Span at, Diag *diag) {
    if (input_count(input) == 1)
        return input_read(input, 0, diag);
    g_autoptr(Program) chosen = NULL;
    for (size_t i = 0; i < input_count(input); i++) {
        g_autoptr(Program) program = input_read(input, i, diag);
        if (!program)
            return NULL;
        g_autoptr(GPtrArray) matches = list_matches(program, glob);
        if (matches->len && !chosen)
            chosen = g_steal_pointer(&program);
        else if (matches->len && !check_same_entry(chosen, program, glob, at, diag))
            return NULL;
    }
    g_autofree char *unsupported = g_strjoinv(", ", (char **)input_unsupported(input));
    if (!chosen && input_count(input))
        diag_fail(diag, at, "no kernel matches \"%s\"; `gcnsim disasm --list` shows them all", glob ?: "*");
    else if (!chosen)
        diag_fail(diag, at, "no code for a supported target%s%s", *unsupported ? ", only for " : "", unsupported);
    return g_steal_pointer(&chosen);
}
