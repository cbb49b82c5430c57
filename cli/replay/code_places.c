/* The instructions that users name: 12, kernel.cl:12, again, *0x1a40. */
#include <string.h>

#include "cli/replay/session.h"

/* Lines of one file. */
typedef struct Lines {
    const Program *program;
    const char *source; /* as its debug information names it, or NULL for the file that was run */
} Lines;

#define FOR_EACH_TRACED_OP(op, trace)                                                                                  \
    for (const TraceJob *job = (trace)->jobs.items; job < (trace)->jobs.items + (trace)->jobs.count; job++)            \
        for (const TraceOp *op = job->ops; op < job->ops + job->op_count; op++)

/* 0 for code from elsewhere. */
static uint32_t line_of(Lines lines, const Inst *inst) {
    if (!inst->size)
        return 0;
    if (!lines.source)
        return program_line(lines.program, inst->address);
    const LineRow *row = program_source_line(lines.program, inst->address);
    return row && row->file == lines.source ? row->line : 0;
}

/* Either may be relative to a folder that is not known. */
static bool may_be_one_file(const char *a, const char *b) {
    g_autofree char *whole_a = g_canonicalize_filename(a, "/");
    g_autofree char *whole_b = g_canonicalize_filename(b, "/");
    return g_str_has_suffix(whole_a, whole_b) || g_str_has_suffix(whole_b, whole_a);
}

/* A file of exactly that name is the only one. */
static GPtrArray *sources_named(const Trace *trace, const char *name) {
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    GPtrArray *sources = g_ptr_array_new();
    FOR_EACH_TRACED_OP (op, trace) {
        const LineRow *row = program_source_line(trace->program, op->inst->address);
        if (!row || !g_hash_table_add(tried, (void *)row->file) || !may_be_one_file(row->file, name))
            continue;
        g_ptr_array_add(sources, (void *)row->file);
        if (strcmp(row->file, name) == 0)
            return g_ptr_array_remove_range(sources, 0, sources->len - 1);
    }
    return sources;
}

/* With no name it is the file that was run, or, for a binary, the one that the chosen wave's kernel begins in. */
static bool choose_lines(Session *session, const char *name, Lines *lines) {
    const Program *program = session->trace->program;
    const LineRow *first = program_source_line(program, session_job(session)->dispatch->entry->address);
    *lines = (Lines){program};
    if (program->text && (!*name || may_be_one_file(program->file, name)))
        return true;
    if (!*name) {
        lines->source = first ? first->file : NULL;
        return first || session_fail(session, "this binary has no lines; build it with -g, or give an address");
    }
    g_autoptr(GPtrArray) sources = sources_named(session->trace, name);
    if (sources->len == 0)
        return session_fail(session, "the run has no code from %s", name);
    lines->source = sources->pdata[0];
    return sources->len == 1 ||
           session_fail(session, "%s could be %s or %s", name, lines->source, (const char *)sources->pdata[1]);
}

/* 0 if there is none. */
static uint32_t first_line_from(const Trace *trace, Lines lines, uint64_t wanted) {
    uint32_t first = 0;
    FOR_EACH_TRACED_OP (op, trace) {
        const uint32_t line = line_of(lines, op->inst);
        if (line && line >= wanted && (!first || line < first))
            first = line;
    }
    return first;
}

/* A compiler scatters a line, and copies it. So each path that comes to it has a stop at its first instruction. */
static void add_entries(const TraceJob *job, Lines lines, uint32_t line, GHashTable *addresses) {
    const TraceOp *end = job->ops + job->op_count;
    g_autoptr(GHashTable) joins = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (const TraceOp *op = job->ops; op < end; op++)
        if (op->inst->target && line_of(lines, op->inst) != line)
            g_hash_table_add(joins, (void *)&op->inst->target);
    bool has_stopped = false;
    for (const TraceOp *op = job->ops; op < end; op++) {
        has_stopped &= !g_hash_table_contains(joins, &op->inst->address);
        if (!has_stopped && line_of(lines, op->inst) == line) {
            g_hash_table_add(addresses, (void *)&op->inst->address);
            has_stopped = true;
        }
        has_stopped &= inst_falls_through(op->inst);
    }
}

static bool add_line(Session *session, const char *file, uint64_t wanted, GHashTable *addresses) {
    const Trace *trace = session->trace;
    Lines lines;
    if (!choose_lines(session, file, &lines))
        return false;
    const uint32_t line = first_line_from(trace, lines, wanted);
    if (!line)
        return session_fail(session, "the run's code has no instruction from line %" G_GUINT64_FORMAT " on", wanted);
    for (size_t i = 0; i < trace->jobs.count; i++)
        add_entries(&trace->jobs.items[i], lines, line, addresses);
    return true;
}

static void add_address(const Trace *trace, uint64_t address, GHashTable *addresses) {
    FOR_EACH_TRACED_OP (op, trace)
        if (op->inst->size && op->inst->address == address)
            g_hash_table_add(addresses, (void *)&op->inst->address);
}

/* False if the program has no label or function of that name. */
static bool add_label(const Trace *trace, const char *name, GHashTable *addresses) {
    const Program *program = trace->program;
    bool is_known = false;
    for (size_t i = 0; i < program->labels.count; i++)
        if (strcmp(program->labels.items[i].name, name) == 0) {
            add_address(trace, program->labels.items[i].address, addresses);
            is_known = true;
        }
    for (size_t i = 0; i < program->functions.count; i++)
        if (function_matches(&program->functions.items[i], name)) {
            add_address(trace, program->functions.items[i].address, addresses);
            is_known = true;
        }
    return is_known;
}

GHashTable *addresses_named(Session *session, const char *name) {
    g_autoptr(GHashTable) addresses = g_hash_table_new(g_int64_hash, g_int64_equal);
    const char *colon = strrchr(name, ':'), *digits = colon ? colon + 1 : name; /* FILE:LINE, as reports print it */
    g_autofree char *file = g_strndup(name, colon ? colon - name : 0);
    uint64_t number = trace_op(session->trace, &session->shown)->inst->address;
    if (*name && !number_parse(digits + (*digits == '*'), &number)) {
        if (!add_label(session->trace, name, addresses)) {
            session_fail(session, "'%s' is no line, label or address of the program", name);
            return NULL;
        }
    } else if (!*name || *name == '*' || g_str_has_prefix(digits, "0x")) {
        add_address(session->trace, number, addresses);
    } else if (!add_line(session, file, number, addresses)) {
        return NULL;
    }
    if (g_hash_table_size(addresses))
        return g_steal_pointer(&addresses);
    session_fail(session, "no instruction of the run's code starts at %s", *name ? digits : "this place");
    return NULL;
}

const TraceOp *first_op_among(const TraceJob *job, GHashTable *addresses) {
    for (const TraceOp *op = job->ops; op < job->ops + job->op_count; op++)
        if (g_hash_table_contains(addresses, &op->inst->address))
            return op;
    return NULL;
}
