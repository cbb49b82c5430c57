/* A SIMD is a process and a wave is a thread. The format counts microseconds, and one of them stands for a cycle. */
#include "traces/export/perfetto.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/interrupt.h"
#include "base/phrases.h"
#include "traces/export/json_text.h"
#include "traces/timeline/follower.h"
#include "traces/timeline/names.h"

enum {
    FIRST_THREAD = 100000, /* above every process, since a thread with its process's number counts as the main one */
    FLUSH_BYTES = 1 << 16,
};

static const OutputKind export_kind = {"an earlier export",
                                       "{\"metadata\":{\"time\":\"a microsecond stands for a cycle\""};

typedef struct Exporter {
    const Trace *trace;
    const Excerpt *excerpt;
    OutputFile *file;
    GString *pending;
    GHashTable *op_members; /* for each TraceOp met so far, the members of its slices that never change */
    GHashTable *named;      /* processes */
    GHashTable *waves;      /* a WaveWriter for each that is under way */
    uint64_t next_id, written_bytes;
    uint32_t last_wave;    /* of the latest event, or TRACE_NONE */
    GString *wave_members; /* which place an event in that wave */
} Exporter;

typedef struct WaveWriter {
    Exporter *exporter;
    uint32_t wave;
    Follower *follower;
    unsigned earlier_levels[TRACK_COUNT]; /* from before the excerpt, and not yet written */
} WaveWriter;

static void flush(Exporter *exporter) {
    output_write(exporter->file, exporter->pending->str, exporter->pending->len);
    exporter->written_bytes += exporter->pending->len;
    g_string_truncate(exporter->pending, 0);
}

static unsigned process_of(const TraceWave *wave) {
    return 1 + wave->unit * TURN + wave->simd;
}

static void enter_wave(Exporter *exporter, uint32_t wave) {
    GString *members = g_string_truncate(exporter->wave_members, 0);
    exporter->last_wave = wave;
    json_put_number(members, "\",\"pid\":", process_of(&exporter->trace->waves.items[wave]));
    json_put_number(members, ",\"tid\":", FIRST_THREAD + (uint64_t)wave);
    json_put(members, ",\"ts\":");
}

/* Opens an event, for the caller to add to and close. */
static GString *begin_event(Exporter *exporter, char phase, uint32_t wave, uint64_t cycle) {
    GString *out = exporter->pending;
    if (out->len >= FLUSH_BYTES)
        flush(exporter);
    if (exporter->last_wave != TRACE_NONE)
        json_put(out, ",");
    if (exporter->last_wave != wave)
        enter_wave(exporter, wave);
    json_put(out, "\n{\"ph\":\"");
    json_put_bytes(out, &phase, 1);
    json_put_bytes(out, exporter->wave_members->str, exporter->wave_members->len);
    json_put_digits(out, cycle);
    return out;
}

static void write_name(Exporter *exporter, uint32_t wave, const char *what, const char *name, uint64_t rank) {
    GString *out = begin_event(exporter, 'M', wave, 0);
    g_string_append_printf(out, ",\"name\":\"%s_name\"", what);
    json_put_string(out, ",\"args\":{\"name\":", name);
    json_put(out, "}}");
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
static const GString *op_members(Exporter *exporter, const TraceOp *op) {
    const GString *known = g_hash_table_lookup(exporter->op_members, op);
    if (known)
        return known;
    Place place = place_of(exporter->trace->program, op->inst);
    int length;
    const char *start = place_mnemonic(&place, &length);
    g_autofree char *mnemonic = length ? g_strndup(start, length) : g_strdup(place.text);
    GString *out = g_string_new(NULL);
    json_put_string(out, ",\"name\":", mnemonic);
    json_put_string(out, ",\"cat\":", pipe_name(op->pipe));
    json_put_string(out, ",\"args\":{\"text\":", place.text);
    json_put_number(out, ",\"address\":", place.address);
    if (place.line)
        json_put_number(out, ",\"line\":", place.line);
    if (place.source)
        json_put_string(out, ",\"source\":", place.source);
    place_clear(&place);
    g_hash_table_insert(exporter->op_members, (void *)op, out);
    return out;
}

static void free_members(void *members) {
    g_string_free(members, TRUE);
}

static void write_stalls(Exporter *exporter, const TraceIssue *issue) {
    for (unsigned part = 0; part < STALL_PARTS; part++) {
        const uint64_t start = issue_stall_start(issue, part), cycles = issue->stall_cycles[part];
        if (!cycles || !excerpt_meets(exporter->excerpt, start, start + cycles - 1))
            continue;
        GString *out = begin_event(exporter, 'X', issue->wave, start);
        json_put_number(out, ",\"dur\":", cycles);
        json_put(out, ",\"cat\":\"stall\",\"name\":\"stall: ");
        json_put(out, cause_name(issue->stall_causes[part]));
        json_put(out, "\"}");
    }
}

/* Operations overlap, which only asynchronous slices may. Those of one name share a track. */
static void write_flight(Exporter *exporter, const TraceIssue *issue, const TraceOp *op) {
    const uint64_t id = exporter->next_id++;
    for (int is_end = 0; is_end < 2; is_end++) {
        GString *out = begin_event(exporter, is_end ? 'e' : 'b', issue->wave, is_end ? issue->returns : issue->cycle);
        json_put_number(out, ",\"cat\":\"in flight\",\"id2\":{\"local\":", id);
        json_put_number(out, "},\"name\":\"wave ", issue->wave);
        json_put(out, " ");
        json_put(out, pipe_name(op->pipe));
        json_put(out, " in flight\"}");
    }
}

/* What emits no code has no slice. Perfetto would put it inside the next one, where it would take that one's flows. */
static bool has_slice(const Exporter *exporter, const TraceIssue *issue) {
    return trace_op(exporter->trace, issue)->cycles && excerpt_meets(exporter->excerpt, issue->cycle, issue->cycle);
}

static void write_issue(Exporter *exporter, const TraceIssue *issue) {
    const TraceOp *op = trace_op(exporter->trace, issue);
    write_stalls(exporter, issue);
    if (!has_slice(exporter, issue))
        return;
    GString *out = begin_event(exporter, 'X', issue->wave, issue->cycle);
    json_put_number(out, ",\"dur\":", op->cycles);
    const GString *members = op_members(exporter, op);
    json_put_bytes(out, members->str, members->len);
    json_put_number(out, ",\"lanes\":", issue->lanes);
    json_put(out, "}}");
    if (issue->returns)
        write_flight(exporter, issue, op);
}

static bool is_exported(const Exporter *exporter, const TraceIssue *issue) {
    return has_slice(exporter, issue) && excerpt_has_wave(exporter->excerpt, exporter->trace, issue->wave);
}

/* From the earlier issue to the later, since a flow cannot run backwards as a race between waves may. Perfetto ties
 * each end to the slice that began last, which at an issue's cycle is that issue's. `members` gives `cat` and `name`.
 */
static void write_flow(Exporter *exporter, const TraceIssue *one, const TraceIssue *other, const char *members) {
    if (one->position == other->position || !is_exported(exporter, one) || !is_exported(exporter, other))
        return;
    const uint64_t id = exporter->next_id++;
    for (int is_end = 0; is_end < 2; is_end++) {
        const TraceIssue *end = is_end == (one->cycle > other->cycle) ? one : other;
        GString *out = begin_event(exporter, is_end ? 'f' : 's', end->wave, end->cycle);
        json_put_number(out, is_end ? ",\"bp\":\"e\",\"id\":" : ",\"id\":", id);
        json_put(out, members);
        json_put(out, "}");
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
    json_put_number(out, ",\"name\":\"wave ", writer->wave);
    json_put(out, "\",\"args\":{\"");
    json_put(out, track_name(track));
    json_put_number(out, "\":", level);
    json_put(out, "}}");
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

static char *finding_members(const Finding *finding) {
    g_autofree char *label = finding_label(finding);
    g_autoptr(GString) members = g_string_new(NULL);
    json_put_string(members, ",\"cat\":\"finding\",\"name\":", label);
    return g_strndup(members->str, members->len);
}

static void write_instant(Exporter *exporter, const PlacedFinding *placed) {
    const Finding *finding = placed->finding;
    g_autofree char *members = finding_members(finding), *remedy = finding_remedy(finding);
    GString *out = begin_event(exporter, 'i', placed->consumer.wave, placed->consumer.cycle);
    json_put(out, members);
    json_put_string(out, ",\"s\":\"t\",\"args\":{\"rule\":", finding->rule);
    json_put_string(out, ",\"severity\":", severity_names[finding->severity]);
    json_put_string(out, ",\"message\":", finding->message);
    json_put_number(out, ",\"count\":", finding->first.count);
    if (remedy)
        json_put_string(out, ",\"fix\":", remedy);
    json_put(out, "}}");
}

/* An instant is a slice too, so one that came first would take the flows of its instruction. */
static void write_findings(Exporter *exporter) {
    PlacedFindings findings = excerpt_findings(exporter->excerpt, exporter->trace);
    for (size_t i = 0; i < findings.count; i++) {
        const PlacedFinding *placed = &findings.items[i];
        g_autofree char *members = finding_members(placed->finding);
        write_flow(exporter, &placed->producer, &placed->consumer, members);
    }
    for (size_t i = 0; i < findings.count; i++)
        write_instant(exporter, &findings.items[i]);
    ARRAY_FREE(&findings);
}

static void write_preamble(GString *out, const Trace *trace) {
    json_put(out, export_kind.signature);
    json_put_string(out, ",\"program\":", trace->program->file);
    json_put_string(out, ",\"mcpu\":", target_name(&trace->program->target));
    json_put_string(out, ",\"machine\":", trace->machine);
    json_put_number(out, ",\"clock_mhz\":", trace->clock_mhz);
    json_put_number(out, ",\"findings\":", trace->findings.count);
    json_put(out, "},\n\"traceEvents\":[");
}

bool perfetto_export(const Trace *trace, const Excerpt *excerpt, const char *path, uint64_t *size, Diag *diag) {
    OutputFile *file = file_may_replace(path, &export_kind, diag) ? output_open(path, diag) : NULL;
    if (!file)
        return false;
    g_autoptr(GString) pending = g_string_new(NULL), wave_members = g_string_new(NULL);
    g_autoptr(GHashTable) members = g_hash_table_new_full(NULL, NULL, NULL, free_members);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    GHashTable *waves = g_hash_table_new_full(NULL, NULL, NULL, end_wave);
    Exporter exporter = {
        trace, excerpt, file, pending, members, named, waves, .last_wave = TRACE_NONE, .wave_members = wave_members};
    write_preamble(pending, trace);
    trace_scan(trace, write_issues, &exporter);
    g_hash_table_destroy(waves);
    write_findings(&exporter);
    json_put(pending, "\n]}\n");
    flush(&exporter);
    *size = exporter.written_bytes;
    if (!interrupt_requested())
        return output_commit(file, diag);
    output_abandon(file);
    return diag_fail(diag, (Span){path}, "interrupted, so nothing was written");
}
