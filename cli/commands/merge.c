#include "cli/commands.h"
#include "cli/formats/formats.h"

enum { MISSING_NAMED = 10 };

/* The shards read so far. */
typedef struct Roll {
    Shard first;
    const char *first_file;
    const char **files; /* by shard number, less 1 */
} Roll;

static bool enter_shard(Roll *roll, const char *file, Shard shard, Diag *diag) {
    const Span at = {file};
    if (!shard.count)
        return diag_fail(diag, at, "this report was not made with --shard");
    if (!roll->files)
        *roll = (Roll){shard, file, g_new0(const char *, shard.count)};
    if (shard.count != roll->first.count)
        return diag_fail(diag, at, "this is one of %u shards, but %s is one of %u", shard.count, roll->first_file,
                         roll->first.count);
    if (shard.work != roll->first.work)
        return diag_fail(diag, at, "this shard was given other files or options than %s", roll->first_file);
    if (roll->files[shard.number - 1])
        return diag_fail(diag, at, "shard %u/%u is repeated: %s has it too", shard.number, shard.count,
                         roll->files[shard.number - 1]);
    roll->files[shard.number - 1] = file;
    return true;
}

static bool check_complete(const Roll *roll, Diag *diag) {
    g_autoptr(GString) numbers = g_string_new(NULL);
    unsigned missing = 0;
    for (unsigned i = 0; i < roll->first.count; i++)
        if (!roll->files[i] && ++missing <= MISSING_NAMED)
            g_string_append_printf(numbers, "%s%u/%u", missing > 1 ? ", " : "", i + 1, roll->first.count);
    if (missing > MISSING_NAMED)
        g_string_append_printf(numbers, " and %u more", missing - MISSING_NAMED);
    return !missing ||
           diag_fail(diag, (Span){0}, missing == 1 ? "shard %s is missing" : "shards %s are missing", numbers->str);
}

static bool read_shards(char **files, Report *whole, Diag *diag) {
    Roll roll = {0};
    bool ok = true;
    for (; ok && *files; files++) {
        Report part = {0};
        Shard shard;
        ok = json_report_read(*files, &part, &shard, diag) && enter_shard(&roll, *files, shard, diag);
        report_absorb(whole, &part);
    }
    ok = ok && check_complete(&roll, diag) && report_require_match(whole, roll.first.function, diag);
    g_free((void *)roll.files);
    return ok;
}

ExitStatus command_merge(const Options *options) {
    Diag diag;
    g_auto(Report) report = {0};
    return read_shards(options->files, &report, &diag) ? finish_filtered(&report, options) : fail_with(&diag);
}
