/* Shares many files, and the programs of large ones, among threads and shards. A thread holds one program at a time. */
#include "sim/check/check.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/order.h"
#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "traces/format/blocks.h"
#include "traces/record/path.h"

/* A smaller file is one piece of work. A larger one may be a library, and each of its programs is a piece. */
enum { LARGE_FILE_BYTES = 4 << 20 };

/* A file, or one program of an open file. */
typedef struct Piece {
    const char *file;
    size_t program;
    uint64_t bytes;
} Piece;

typedef ARRAY(Piece) PieceList;

typedef struct Survey {
    const Options *options;
    Report *reports; /* one for each thread */
    Progress progress;
    GAsyncQueue *suspects; /* for --trace, the programs that have findings; else NULL */
} Survey;

/* Pieces that are worked on side by side. */
typedef struct Batch {
    Survey *survey;
    const Input *input; /* NULL if the pieces are files */
    PieceList pieces;
} Batch;

/* Filtering each program alone keeps memory low, and makes a baseline silence the same findings in any shard. */
static void check_one(const Survey *survey, const Input *input, Piece piece, unsigned threads, Report *into) {
    const Options *options = survey->options;
    Diag diag;
    g_autoptr(Program) program = input_read(input, piece.program, &diag);
    if (!program) {
        report_unreadable(into, piece.file, &diag);
        return;
    }
    Report report = {0};
    check_program(program, &(CheckOptions){options->function, options->needless, threads, ~options->filter.kinds},
                  &report);
    report_filter(&report, &options->filter);
    if (survey->suspects && report.findings.count)
        g_async_queue_push(survey->suspects, g_steal_pointer(&program));
    report_absorb(into, &report);
}

static Input *open_file(const Options *options, const char *file, Report *report) {
    Diag diag;
    Input *input = input_open(file, &options->read, &diag);
    if (input)
        report_unsupported(report, file, input_unsupported(input));
    else
        report_unreadable(report, file, &diag);
    return input;
}

static void check_file(const Survey *survey, const char *file, unsigned threads, Report *report) {
    g_autoptr(Input) input = open_file(survey->options, file, report);
    for (size_t i = 0; input && i < input_count(input) && !interrupt_requested(); i++)
        check_one(survey, input, (Piece){file, i}, threads, report);
}

static void check_piece(size_t index, unsigned thread, void *context) {
    const Batch *batch = context;
    Survey *survey = batch->survey;
    const Piece piece = batch->pieces.items[index];
    const unsigned spare_threads = MAX(survey->options->threads / batch->pieces.count, 1);
    if (interrupt_requested())
        return;
    if (batch->input)
        check_one(survey, batch->input, piece, spare_threads, &survey->reports[thread]);
    else
        check_file(survey, piece.file, spare_threads, &survey->reports[thread]);
    progress_advance(&survey->progress, piece.bytes);
}

static int larger_first(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const Piece *a = left, *b = right;
    return ORDER(b->bytes, a->bytes);
}

/* Dealing the largest pieces first gives shards even shares, and leaves no thread with a long one at the end. */
static void keep_own_share(const Options *options, PieceList *pieces, size_t first_number) {
    ARRAY_SORT_STABLY(pieces, larger_first, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count; i++)
        if (shard_takes(options, first_number + i))
            pieces->items[kept++] = pieces->items[i];
    pieces->count = kept;
}

static uint64_t total_bytes(const PieceList *pieces) {
    uint64_t total = 0;
    for (size_t i = 0; i < pieces->count; i++)
        total += pieces->items[i].bytes;
    return total;
}

static void check_batch(Batch *batch) {
    parallel_for(batch->pieces.count, batch->survey->options->threads, check_piece, batch);
    ARRAY_FREE(&batch->pieces);
}

static void check_large_file(Survey *survey, Piece file, size_t number) {
    g_autoptr(Input) input = open_file(survey->options, file.file, &survey->reports[0]);
    Batch batch = {survey, input};
    for (size_t i = 0; input && i < input_count(input); i++)
        *ARRAY_PUSH(&batch.pieces) = (Piece){file.file, i, input_size(input, i)};
    keep_own_share(survey->options, &batch.pieces, number);
    const double progress_per_byte = (double)file.bytes / (double)MAX(total_bytes(&batch.pieces), 1);
    for (size_t i = 0; i < batch.pieces.count; i++)
        batch.pieces.items[i].bytes = (uint64_t)((double)batch.pieces.items[i].bytes * progress_per_byte);
    check_batch(&batch);
}

static void sort_files_by_size(char **files, PieceList *small, PieceList *large) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *files; files++) {
        const uint64_t bytes = file_size(*files);
        if (g_hash_table_add(seen, *files))
            *ARRAY_PUSH(bytes < LARGE_FILE_BYTES ? small : large) = (Piece){*files, .bytes = bytes};
    }
}

static void check_files(const Options *options, GAsyncQueue *suspects, Report *report) {
    Survey survey = {options, g_new0(Report, options->threads), .suspects = suspects};
    Batch small = {&survey};
    PieceList large = {0};
    sort_files_by_size(options->files, &small.pieces, &large);
    keep_own_share(options, &small.pieces, 0);
    progress_start(&survey.progress, "checking", total_bytes(&small.pieces) + total_bytes(&large));
    check_batch(&small);
    for (size_t i = 0; i < large.count && !interrupt_requested(); i++)
        check_large_file(&survey, large.items[i], i);
    progress_end(&survey.progress);
    for (unsigned thread = 0; thread < options->threads; thread++)
        report_absorb(report, &survey.reports[thread]);
    g_free(survey.reports);
    ARRAY_FREE(&large);
}

static bool is_program_of(const Program *program, const Finding *finding) {
    const Function *function = program_function_at(program, finding->consumer.address);
    return strcmp(program->file, finding->file) == 0 && target_name(&program->target) == finding->mcpu && function &&
           g_strcmp0(function->name, finding->function) == 0;
}

/* The first of the gravest, which is the first that the text report shows. */
static bool trace_first_finding(const Options *options, GAsyncQueue *suspects, const Report *report, Diag *diag) {
    const Finding *first = NULL;
    for (size_t i = 0; i < report->findings.count; i++)
        if (!first || report->findings.items[i].severity < first->severity)
            first = &report->findings.items[i];
    for (Program *next; first && (next = g_async_queue_try_pop(suspects));) {
        g_autoptr(Program) program = next;
        if (is_program_of(program, first))
            return record_path(program, first, options->trace, diag);
    }
    fflush(stdout);
    fprintf(stderr, "gcnsim: note: there is no finding to trace, so %s was not written\n", options->trace);
    return true;
}

ExitStatus command_check(const Options *options) {
    g_auto(Report) report = {0};
    g_autoptr(GAsyncQueue) suspects = options->trace ? g_async_queue_new_full((GDestroyNotify)program_free) : NULL;
    Diag diag;
    if (options->trace && !trace_may_replace(options->trace, &diag))
        return fail_with(&diag);
    check_files(options, suspects, &report);
    const bool saw_everything = !options->sharded && !interrupt_requested();
    if (saw_everything && !report_require_match(&report, options->function, &diag))
        return fail_with(&diag);
    const ExitStatus status = finish_filtered(&report, options);
    return !suspects || trace_first_finding(options, suspects, &report, &diag) ? status : fail_with(&diag);
}
