/* A SIMD is a process and a wave is a thread. The format counts microseconds, and one of them stands for a cycle. */
#include "traces/export/perfetto.h"

#include <cJSON.h>
#include <inttypes.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/phrases.h"
#include "traces/timeline/follower.h"
#include "traces/timeline/names.h"

enum {
    FIRST_THREAD = 100000, /* above every process, since a thread with its process's number counts as the main one */
    FLUSH_BYTES = 1 << 16,
};

typedef struct Exporter {
    const Trace *trace;
    const Excerpt *excerpt;
    OutputFile *file;
    GString *pending;
    GHashTable *op_members; /* for each TraceOp met so far, the members of its slices that never change */
    GHashTable *named;      /* processes */
    GHashTable *waves;      /* a WaveWriter for each that is under way */
    uint64_t next_id;
    const char *separator; /* before the next event */
} Exporter;

typedef struct WaveWriter {
    Exporter *exporter;
    uint32_t wave;
    Follower *follower;
    unsigned earlier_levels[TRACK_COUNT]; /* from before the excerpt, and not yet written */
} WaveWriter;

/* As a JSON string. The caller frees it. */
static char *quoted(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON *string = cJSON_CreateStringReference(valid);
    char *printed = cJSON_PrintUnformatted(string);
    cJSON_Delete(string);
    return printed;
}

static void append_text(GString *out, const char *before, const char *text) {
    g_autofree char *string = quoted(text);
    g_string_append(out, before);
    g_string_append(out, string);
}

/* printf would take most of the time of an export. */
static void append_number(GString *out, const char *before, uint64_t number) {
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    g_string_append(out, before);
    g_string_append_len(out, first, digits + sizeof digits - first);
}

static void flush(Exporter *exporter) {
    output_write(exporter->file, exporter->pending->str, exporter->pending->len);
    g_string_truncate(exporter->pending, 0);
}

static unsigned process_of(const TraceWave *wave) {
    return 1 + wave->unit * TURN + wave->simd;
}

/* Opens an event, for the caller to add to and close. */
static GString *begin_event(Exporter *exporter, char phase, uint32_t wave, uint64_t cycle) {
    GString *out = exporter->pending;
    if (out->len >= FLUSH_BYTES)
        flush(exporter);
    g_string_append(out, exporter->separator);
    exporter->separator = ",\n";
    g_string_append(out, "{\"ph\":\"");
    g_string_append_c(out, phase);
    append_number(out, "\",\"pid\":", process_of(&exporter->trace->waves.items[wave]));
    append_number(out, ",\"tid\":", FIRST_THREAD + (uint64_t)wave);
    append_number(out, ",\"ts\":", cycle);
    return out;
}

static void write_name(Exporter *exporter, uint32_t wave, const char *what, const char *name, uint64_t rank) {
    GString *out = begin_event(exporter, 'M', wave, 0);
    g_string_append_printf(out, ",\"name\":\"%s_name\"", what);
    append_text(out, ",\"args\":{\"name\":", name);
    g_string_append(out, "}}");
    g_string_append_printf(begin_event(exporter, 'M', wave, 0),
                           ",\"name\":\"%s_sort_index\",\"args\":{\"sort_index\":%" PRIu64 "}}", what, rank);
}

static void name_wave(Exporter *exporter, uint32_t number) {
    const TraceWave *wave = &exporter->trace->waves.items[number];
    g_autofree char *kernel = job_name(exporter->trace, &exporter->trace->jobs.items[wave->job]);
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "CU %u SIMD %u", wave->unit, wave->simd);
    if (g_hash_table_add(exporter->named, GUINT_TO_POINTER(process_of(wave))))
        write_name(exporter, number, "process", name->str, process_of(wave));
    g_string_printf(name, "wave %u: ", number);
    append_wave(name, wave->workgroup, wave->index);
    g_string_append_printf(name, " of %s", kernel);
    write_name(exporter, number, "thread", name->str, number);
}

/* It leaves `args` open. The name is the mnemonic alone, so that Perfetto colours and sums by opcode. */
static const char *op_members(Exporter *exporter, const TraceOp *op) {
    char *members = g_hash_table_lookup(exporter->op_members, op);
    if (members)
        return members;
    Place place = place_of(exporter->trace->program, op->inst);
    int length;
    const char *start = place_mnemonic(&place, &length);
    g_autofree char *mnemonic = length ? g_strndup(start, length) : g_strdup(place.text);
    GString *out = g_string_new(NULL);
    append_text(out, ",\"name\":", mnemonic);
    append_text(out, ",\"cat\":", pipe_name(op->pipe));
    append_text(out, ",\"args\":{\"text\":", place.text);
    append_number(out, ",\"address\":", place.address);
    if (place.line)
        append_number(out, ",\"line\":", place.line);
    if (place.source)
        append_text(out, ",\"source\":", place.source);
    place_clear(&place);
    members = g_string_free(out, FALSE);
    g_hash_table_insert(exporter->op_members, (void *)op, members);
    return members;
}

static void write_stalls(Exporter *exporter, const TraceIssue *issue) {
    for (unsigned part = 0; part < STALL_PARTS; part++) {
        const uint64_t start = issue_stall_start(issue, part), cycles = issue->stall_cycles[part];
        if (!cycles || !excerpt_meets(exporter->excerpt, start, start + cycles - 1))
            continue;
        GString *out = begin_event(exporter, 'X', issue->wave, start);
        append_number(out, ",\"dur\":", cycles);
        g_string_append(out, ",\"cat\":\"stall\",\"name\":\"stall: ");
        g_string_append(out, cause_name(issue->stall_causes[part]));
        g_string_append(out, "\"}");
    }
}

/* Operations overlap, which only asynchronous slices may. Those of one name share a track. */
static void write_flight(Exporter *exporter, const TraceIssue *issue, const TraceOp *op) {
    const uint64_t id = exporter->next_id++;
    for (int is_end = 0; is_end < 2; is_end++) {
        GString *out = begin_event(exporter, is_end ? 'e' : 'b', issue->wave, is_end ? issue->returns : issue->cycle);
        append_number(out, ",\"cat\":\"in flight\",\"id2\":{\"local\":\"", id);
        append_number(out, "\"},\"name\":\"wave ", issue->wave);
        g_string_append_c(out, ' ');
        g_string_append(out, pipe_name(op->pipe));
        g_string_append(out, " in flight\"}");
    }
}

static void write_issue(Exporter *exporter, const TraceIssue *issue) {
    const TraceOp *op = trace_op(exporter->trace, issue);
    write_stalls(exporter, issue);
    if (!excerpt_meets(exporter->excerpt, issue->cycle, issue->cycle))
        return;
    GString *out = begin_event(exporter, 'X', issue->wave, issue->cycle);
    append_number(out, ",\"dur\":", op->cycles);
    g_string_append(out, op_members(exporter, op));
    append_number(out, ",\"lanes\":", issue->lanes);
    g_string_append(out, "}}");
    if (issue->returns)
        write_flight(exporter, issue, op);
}

static bool is_exported(const Exporter *exporter, const TraceIssue *issue) {
    return excerpt_meets(exporter->excerpt, issue->cycle, issue->cycle) &&
           excerpt_has_wave(exporter->excerpt, exporter->trace, issue->wave);
}

/* From the earlier issue to the later, since a flow cannot run backwards as a race between waves may. Each end lies a
 * cycle into its instruction, where no other slice can claim it. `members` gives `cat` and `name`. */
static void write_flow(Exporter *exporter, const TraceIssue *one, const TraceIssue *other, const char *members) {
    if (one->position == other->position || !is_exported(exporter, one) || !is_exported(exporter, other))
        return;
    const uint64_t id = exporter->next_id++;
    for (int is_end = 0; is_end < 2; is_end++) {
        const TraceIssue *end = is_end == (one->cycle > other->cycle) ? one : other;
        GString *out = begin_event(exporter, is_end ? 'f' : 's', end->wave, end->cycle + 1);
        append_number(out, is_end ? ",\"bp\":\"e\",\"id\":" : ",\"id\":", id);
        g_string_append(out, members);
        g_string_append_c(out, '}');
    }
}

static void write_link(void *context, const TraceIssue *producer, const TraceIssue *consumer) {
    const WaveWriter *writer = context;
    write_flow(writer->exporter, producer, consumer,
               producer->returns ? ",\"cat\":\"wait\",\"name\":\"retired by\""
                                 : ",\"cat\":\"wait\",\"name\":\"scalar result\"");
}

static void write_counter(const WaveWriter *writer, unsigned track, uint64_t cycle, unsigned level) {
    GString *out = begin_event(writer->exporter, 'C', writer->wave, cycle);
    append_number(out, ",\"name\":\"wave ", writer->wave);
    g_string_append(out, "\",\"args\":{\"");
    g_string_append(out, track_name(track));
    append_number(out, "\":", level);
    g_string_append(out, "}}");
}

static void write_level(void *context, unsigned track, uint64_t cycle, unsigned level) {
    WaveWriter *writer = context;
    const Excerpt *excerpt = writer->exporter->excerpt;
    if (cycle < excerpt->cycles.first) {
        writer->earlier_levels[track] = level;
        return;
    }
    if (writer->earlier_levels[track])
        write_counter(writer, track, excerpt->cycles.first, writer->earlier_levels[track]);
    writer->earlier_levels[track] = 0;
    if (excerpt_meets(excerpt, cycle, cycle))
        write_counter(writer, track, cycle, level);
}

static WaveWriter *begin_wave(Exporter *exporter, uint32_t wave) {
    WaveWriter *writer = g_new(WaveWriter, 1);
    *writer =
        (WaveWriter){exporter, wave, follower_create(exporter->trace, (Listener){writer, write_level, write_link})};
    g_hash_table_insert(exporter->waves, GUINT_TO_POINTER(wave), writer);
    name_wave(exporter, wave);
    return writer;
}

static void end_wave(void *data) {
    WaveWriter *writer = data;
    follower_finish(writer->follower);
    g_free(writer);
}

static void write_issues(const TraceIssue *issues, size_t count, void *context) {
    Exporter *exporter = context;
    const uint32_t wave = issues->wave;
    if (interrupt_requested() || !excerpt_has_wave(exporter->excerpt, exporter->trace, wave))
        return;
    const WaveWriter *writer =
        g_hash_table_lookup(exporter->waves, GUINT_TO_POINTER(wave)) ?: begin_wave(exporter, wave);
    for (const TraceIssue *issue = issues; issue < issues + count; issue++) {
        write_issue(exporter, issue);
        follower_take(writer->follower, issue);
    }
    if (issues[count - 1].index + 1 == exporter->trace->waves.items[wave].issue_count)
        g_hash_table_remove(exporter->waves, GUINT_TO_POINTER(wave));
}

static void write_finding(Exporter *exporter, const PlacedFinding *placed) {
    const Finding *finding = placed->finding;
    g_autofree char *label = finding_label(finding);
    g_autoptr(GString) members = g_string_new(NULL);
    append_text(members, ",\"cat\":\"finding\",\"name\":", label);

    GString *out = begin_event(exporter, 'i', placed->consumer.wave, placed->consumer.cycle + 2);
    g_string_append(out, members->str);
    append_text(out, ",\"s\":\"t\",\"args\":{\"rule\":", finding->rule);
    append_text(out, ",\"severity\":", severity_names[finding->severity]);
    append_text(out, ",\"message\":", finding->message);
    append_number(out, ",\"count\":", finding->first.count);
    if (finding->fix)
        append_text(out, ",\"fix\":", finding->fix);
    g_string_append(out, "}}");
    write_flow(exporter, &placed->producer, &placed->consumer, members->str);
}

static void write_preamble(GString *out, const Trace *trace) {
    append_text(out,
                "{\"otherData\":{\"time\":\"a microsecond stands for a cycle\",\"program\":", trace->program->file);
    append_text(out, ",\"mcpu\":", target_name(&trace->program->target));
    append_text(out, ",\"machine\":", trace->machine);
    append_number(out, ",\"clock_mhz\":", trace->clock_mhz);
    append_number(out, ",\"findings\":", trace->findings.count);
    g_string_append(out, "},\n\"traceEvents\":[");
}

bool perfetto_export(const Trace *trace, const Excerpt *excerpt, const char *path, Diag *diag) {
    OutputFile *file = output_open(path, diag);
    if (!file)
        return false;
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GHashTable) members = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    GHashTable *waves = g_hash_table_new_full(NULL, NULL, NULL, end_wave);
    Exporter exporter = {trace, excerpt, file, pending, members, named, waves, .separator = "\n"};
    write_preamble(pending, trace);
    trace_scan(trace, write_issues, &exporter);
    g_hash_table_destroy(waves);
    PlacedFindings findings = excerpt_findings(excerpt, trace);
    for (size_t i = 0; i < findings.count; i++)
        write_finding(&exporter, &findings.items[i]);
    ARRAY_FREE(&findings);
    g_string_append(pending, "\n]}\n");
    flush(&exporter);
    if (!interrupt_requested())
        return output_commit(file, diag);
    output_abandon(file);
    return diag_fail(diag, (Span){path}, "interrupted, so nothing was written");
}
