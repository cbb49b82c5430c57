/* Traces. No mutation would pass the checksums, so an input is the blocks before they are packed: for each, its key,
 * its size in 32 bits, and its bytes. The input is also tried as a file. */
#include <string.h>

#include "tests/fuzz/fuzzer.h"
#include "traces/export/perfetto.h"
#include "traces/format/blocks.h"
#include "traces/replay/pending.h"
#include "traces/replay/search.h"
#include "viz/present.h"

enum { MOST_EXECUTED = 20000 };

static void pack(const uint8_t *data, size_t size, const char *path) {
    Diag diag;
    BlockWriter *writer = block_writer_open(path, &diag);
    BlockKey key;
    for (uint32_t length; size >= sizeof key + sizeof length; data += length, size -= length) {
        memcpy(&key, data, sizeof key);
        memcpy(&length, data + sizeof key, sizeof length);
        data += sizeof key + sizeof length;
        size -= sizeof key + sizeof length;
        length = MIN(length, size);
        block_write(writer, key, data, length);
    }
    g_assert(block_writer_commit(writer, &diag));
}

static void check_issues(const TraceIssue *issues, size_t count, void *trace) {
    for (size_t i = 0; i < count; i++)
        g_assert(trace_op(trace, &issues[i])->inst && issues[i].position < ((Trace *)trace)->issue_count);
}

static void debug(const Trace *trace) {
    Diag diag;
    g_autoptr(Replay) replay = replay_create(trace, &diag);
    if (!replay)
        return;
    const uint64_t end = MIN(trace->issue_count, MOST_EXECUTED);
    const TraceIssue middle = trace_issue_at(trace, end / 2);
    replay_seek(replay, end);
    replay_seek(replay, middle.position);
    g_autofree Trigger *triggers = g_new0(Trigger, 2);
    triggers[0].kind = TRIGGER_NAN;
    triggers[1].kind = TRIGGER_WRITE;
    triggers[1].location = (Location){IN_REGISTERS, middle.wave, REG_V0 + 2, 1, 4, ANY_LANE};
    replay_search(replay, &(Search){triggers, 2, 0, middle.position, .backwards = true}, &(uint64_t){0});
    Pending pending = pending_at(trace, (TraceSpot){middle.wave, middle.index});
    pending_clear(&pending);
}

static void draw(const Trace *trace) {
    const Excerpt whole = {0};
    perfetto_export(trace, &whole, "/dev/null", &(uint64_t){0}, &(Diag){0});
    for (int overview = 0; overview < 2; overview++)
        g_free(present_text(&(Presentation){trace, &whole, overview, 160, 40}, false));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char path[] = "input.trace";
    Diag diag;
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    trace_close(trace_from_bytes(path, bytes, &diag));
    pack(data, size, path);
    g_autoptr(Trace) trace = trace_open(path, &diag);
    if (!trace)
        return 0;
    program_visit(trace->program);
    trace_scan(trace, check_issues, trace);
    if (trace->issue_count)
        debug(trace);
    if (trace->issue_count && trace->issue_count <= MOST_EXECUTED)
        draw(trace);
    return 0;
}
