/* Every option, and how its value is checked and stored. */
#include "base/nearest.h"
#include "cli/formats/formats.h"
#include "cli/usage/usage.h"
#include "sim/hazards/rule.h"

enum { MAX_THREADS = 1024 };

static const char *const format_names[] = {"text", "json", "sarif", NULL};

#define AT(member) offsetof(Options, member)
#define FIELD(Type) G_STRUCT_MEMBER(Type, options, row->offset)

bool name_choose(const char *what, const char *name, const char *const *names, unsigned *index, Diag *diag) {
    for (*index = 0; names[*index]; ++*index)
        if (g_ascii_strcasecmp(names[*index], name) == 0)
            return true;
    return diag_fail(diag, (Span){0}, "unknown %s '%s'; the nearest is '%s'", what, name, nearest_name(name, names));
}

static void list_append(char ***list, const char *item) {
    const size_t count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(item);
    (*list)[count + 1] = NULL;
}

static bool read_number(const OptionRow *row, const char *value, guint64 least, guint64 most, guint64 *number,
                        Diag *diag) {
    return g_ascii_string_to_unsigned(value, 10, least, most, number, NULL) ||
           diag_fail(diag, (Span){0},
                     "--%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not '%s'",
                     row->name, least, most, value);
}

static bool take_text(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    FIELD(const char *) = value;
    return *value || diag_fail(diag, (Span){0}, "--%s needs a value that is not empty", row->name);
}

static bool take_another(const OptionRow *row, const char *value, Options *options, G_GNUC_UNUSED Diag *diag) {
    list_append(&FIELD(char **), value);
    return true;
}

static bool take_number(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return read_number(row, value, 0, UINT64_MAX, &FIELD(guint64), diag);
}

static bool take_count(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return read_number(row, value, 1, INT64_MAX, &FIELD(guint64), diag);
}

static bool take_threads(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    guint64 threads = 0;
    const bool ok = read_number(row, value, 1, MAX_THREADS, &threads, diag);
    options->threads = threads;
    return ok;
}

static bool take_choice(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return name_choose(row->name, value, row->choices, &FIELD(unsigned), diag);
}

static bool take_kind(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    unsigned kind;
    if (!name_choose("kind", value, row->choices, &kind, diag))
        return false;
    options->filter.kinds |= 1u << kind;
    options->needless |= kind == KIND_NEEDLESS;
    return true;
}

static bool take_each(OptionTaker *take, const OptionRow *row, const char *value, Options *options, Diag *diag) {
    g_auto(GStrv) items = g_strsplit(*value ? value : " ", ",", -1);
    for (char **item = items; *item; item++)
        if (!take(row, g_strstrip(*item), options, diag))
            return false;
    return true;
}

static bool take_kinds(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return take_each(take_kind, row, value, options, diag);
}

static bool take_rule(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    g_autoptr(GPtrArray) names = rule_ids();
    for (const char *const *kind = kind_names; *kind; kind++)
        g_ptr_array_add(names, (void *)*kind);
    g_ptr_array_add(names, NULL);
    unsigned chosen;
    return name_choose("rule", value, (const char *const *)names->pdata, &chosen, diag) &&
           take_another(row, names->pdata[chosen], options, diag);
}

static bool take_rules(const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return take_each(take_rule, row, value, options, diag);
}

static bool take_baseline(G_GNUC_UNUSED const OptionRow *row, const char *value, Options *options, Diag *diag) {
    g_auto(Report) earlier = {0};
    Shard shard;
    if (options->filter.baseline)
        return diag_fail(diag, (Span){0}, "--baseline can be given only once");
    if (!json_report_read(value, &earlier, &shard, diag))
        return false;
    options->filter.baseline = baseline_new(&earlier);
    return true;
}

static bool take_shard(G_GNUC_UNUSED const OptionRow *row, const char *value, Options *options, Diag *diag) {
    g_auto(GStrv) parts = g_strsplit(value, "/", -1);
    guint64 number, count;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return diag_fail(diag, (Span){0}, "--shard takes K/N, with K from 1 to N and N at most %d, not '%s'",
                         MAX_SHARDS, value);
    options->shard = number - 1;
    options->shard_count = count;
    options->sharded = true;
    return true;
}

static bool take_waves(G_GNUC_UNUSED const OptionRow *row, const char *value, Options *options, Diag *diag) {
    return ranges_parse(value, &options->excerpt.waves) ||
           diag_fail(diag, (Span){0}, "--waves takes numbers and ranges such as 0-3,8, not '%s'", value);
}

static bool take_cycles(G_GNUC_UNUSED const OptionRow *row, const char *value, Options *options, Diag *diag) {
    options->excerpt.has_cycles = true;
    return range_parse(value, &options->excerpt.cycles) ||
           diag_fail(diag, (Span){0}, "--cycles takes a range such as 100-900 or 100-, not '%s'", value);
}

static bool take_size(G_GNUC_UNUSED const OptionRow *row, const char *value, Options *options, Diag *diag) {
    g_auto(GStrv) parts = g_strsplit_set(*value ? value : " ", "xX", 2);
    for (size_t i = 0; parts[i]; i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(parts[i], 10, 1, G_MAXINT, &number, NULL))
            return diag_fail(diag, (Span){0}, "--size takes WIDTH or WIDTHxHEIGHT, not '%s'", value);
        options->size[i] = (int)number;
    }
    return true;
}

const OptionRow option_table[] = {
    {"mcpu", "NAME", take_text, AT(read.mcpu), "The target, such as gfx906 or gfx90a:xnack+, in place of the file's"},
    {"llvm", "DIR", take_text, AT(read.llvm), "Where LLVM's tools are (default: the newest in ROCM_PATH and PATH)"},
    {"include", "DIR", take_another, AT(read.include_folders), "Look here for .include files (repeatable)", 'I'},
    {"defsym", "NAME=VALUE", take_another, AT(read.symbols), "Define a symbol for the assembler (repeatable)"},

    {"format", "FORMAT", take_choice, AT(format), "text (the default), json or sarif", .choices = format_names},
    {"only", "KIND,...", take_kinds, .help = "Report only these kinds of finding", .choices = kind_names},
    {"ignore", "RULE,...", take_rules, AT(filter.ignored), "Silence these rules or kinds"},
    {"baseline", "FILE", take_baseline, .help = "Silence the findings of this earlier JSON report"},
    {"strict", .offset = AT(strict), .help = "Treat warnings as errors, and show them in full"},
    {"needless", .offset = AT(needless), .help = "Also note each nop or wait that could be shorter or absent"},

    {"function", "GLOB", take_text, AT(function), "Take only the functions whose name, mangled or not, matches"},
    {"threads", "N", take_threads, .help = "Use this many threads (default: all cores); the report is the same"},
    {"shard", "K/N", take_shard, .help = "Do part K of N, counting from 1; merge joins the JSON reports"},
    {"output", "FILE", take_text, AT(output), "Write the result here; for fuzz, a folder", 'o'},
    {"trace", "FILE", take_text, AT(trace), "Record a trace for replay, view and export"},
    {"trace-workgroups", "LIST", take_text, AT(trace_workgroups), "Record only these workgroups"},

    {"profile", .offset = AT(profile), .help = "Show where the cycles went, instruction by instruction"},
    {"stale", .offset = AT(stale), .help = "Give an instruction that is too early the stale value"},
    {"machine", "FILE", take_text, AT(machine), "A machine's name or description (default: the target's own)"},
    {"max-cycles", "N", take_count, AT(max_cycles), "Report a hang after this many cycles, and no sooner"},

    {"llc", "FILE", take_text, AT(llc), "The llc to judge (default: the newest found)"},
    {"base-llc", "FILE", take_text, AT(base_llc), "Report only the verdicts that differ from this llc's"},
    {"timeout", "SECONDS", take_count, AT(timeout),
     "Take llc to have hung after this long (default: 20, more for large files)"},
    {"seed", "N", take_number, AT(seed), "The same seed makes the same programs"},
    {"count", "N", take_count, AT(count), "How many programs to make (default: 20000)"},

    {"trim", .offset = AT(trim), .help = "Also remove needless nops and waits"},
    {"diff", .offset = AT(diff), .help = "Print the changes as a patch"},

    {"ex", "COMMAND", take_another, AT(commands), "Run this command first (repeatable); also spelt -ex"},
    {"batch", .offset = AT(batch), .help = "Exit after the -ex commands"},

    {"png", "FILE", take_text, AT(png), "Draw to this file, with no display"},
    {"text", .offset = AT(text), .help = "Draw in the terminal"},
    {"size", "W[xH]", take_size, .help = "The size in pixels, or in characters with --text"},
    {"overview", .offset = AT(overview), .help = "Show the whole run, with no wave open"},
    {"cycles", "FIRST-[LAST]", take_cycles, .help = "Take these cycles, and the waves that run in them"},
    {"waves", "LIST", take_waves, .help = "Take only these waves, such as 0-3,8"},

    {"plain", .offset = AT(plain), .help = "One instruction a line, as llvm-objdump spells it, and nothing else"},
    {"list", .offset = AT(list), .help = "List the kernels and their arguments"},
    {"markdown", .offset = AT(markdown), .help = "Print all rules as the manual's page"},

    {"help", .offset = AT(help), .help = "Show the options and examples", .letter = 'h'},
    {"version", .offset = AT(version), .help = "Show the version"},
    {0},
};

void options_clear(Options *options) {
    g_strfreev(options->files);
    g_strfreev(options->read.include_folders);
    g_strfreev(options->read.symbols);
    g_strfreev(options->filter.ignored);
    g_strfreev(options->commands);
    ARRAY_FREE(&options->excerpt.waves);
    baseline_free(options->filter.baseline);
}
