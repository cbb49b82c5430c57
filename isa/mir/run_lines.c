#include "isa/mir/run_lines.h"

#include "base/intern.h"
#include "isa/mir/mir.h"
#include "isa/mir/slice.h"

/* Values are numbers and plain words only, so that none can name a file elsewhere. */
static const char harmless_option[] = "^(O[0-3]|(amdgpu-(?!module-splitting)[\\w-]+|global-isel[\\w-]*|schedmodel|"
                                      "enable-(post-)?misched|enable-ipra)(=(\\d+|true|false))?|"
                                      "start-(before|after)=[\\w-]+)$";
/* The passes whose names start so write graphs to files, or open them. */
static const char harmless_passes[] = "^((?!dot-|view-)[\\w-]+(,|$))+$";

static const char *const options_with_values[] = {"mcpu",   "mattr",        "mtriple",     "march", "run-pass",
                                                  "passes", "start-before", "start-after", NULL};

/* The processor that llc's "generic" comes to. The first row that the features or the triple name holds. */
static const struct {
    const char *mark, *cpu;
} default_cpus[] = {{"+volcanic-islands", "gfx803"}, {"+sea-islands", "gfx700"}, {"amdhsa", "gfx700"}, {"", "gfx600"}};

static const char *joined(const char *list, const char *separator, const char *item) {
    g_autofree char *text = g_strconcat(list, *list ? separator : "", item, NULL);
    return intern(text);
}

static void read_option(const char *option, RunLine *line) {
    Slice value = slice_of(option);
    if (slice_take(&value, "mcpu="))
        line->cpu = intern(value.start);
    else if (slice_take(&value, "mtriple=") || (!*line->triple && slice_take(&value, "march=")))
        line->triple = intern(value.start);
    else if (slice_take(&value, "mattr="))
        line->features = joined(line->features, ",", value.start);
    else if ((slice_take(&value, "run-pass=") || slice_take(&value, "passes=")))
        line->passes =
            joined(line->passes, ",", g_regex_match_simple(harmless_passes, value.start, 0, 0) ? value.start : "none");
    else if (g_regex_match_simple(harmless_option, option, G_REGEX_DOLLAR_ENDONLY, 0))
        line->options = joined(line->options, " ", option);
}

RunLine run_line_empty(void) {
    const char *none = intern("");
    return (RunLine){none, none, none, none, none};
}

/* Reads the options up to the end of a command, and gives the word after them. */
static char **read_options(char **words, RunLine *line) {
    for (; *words && !strchr("|&;", **words); words++) {
        const char *name = *words + strspn(*words, "-");
        const bool split = g_strv_contains(options_with_values, name) && words[1];
        g_autofree char *option = g_strconcat(name, split ? "=" : NULL, words[1], NULL);
        if (name > *words)
            read_option(option, line);
        words += split;
    }
    return words;
}

static void read_command(const char *command, RunLines *lines) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, NULL) || strcmp(words[0], "not") == 0)
        return;
    for (char **word = words; *word;) {
        if (!g_str_has_suffix(*word++, "llc"))
            continue;
        RunLine line = run_line_empty();
        word = read_options(word, &line);
        if (!*line.triple || g_str_has_prefix(line.triple, "amdgcn"))
            run_lines_add(lines, line);
    }
}

/* The command after "RUN:" on a comment line, or NULL. */
static const char *command_on(Slice line) {
    if (!slice_take(&line, "#") && !slice_take(&line, ";"))
        return NULL;
    line = slice_trim(line);
    return slice_take(&line, "RUN:") ? line.start : NULL;
}

/* What the pattern's group matches first, interned, or NULL. */
static const char *first_match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return intern(found);
}

static const char *commented_cpu(const char *text) {
    return strstr(text, "mcpu:") ? first_match("[#;] *mcpu: *([\\w:+-]+)", text) : NULL;
}

const char *attribute_cpu(const char *text) {
    const char *key = strstr(text, "\"target-cpu\"=");
    return key ? first_match("^\"target-cpu\"=\"([\\w-]+)", key) : NULL;
}

/* The IR's attributes say what a line leaves open. */
static RunLine with_attributes(RunLine line, const char *text) {
    if (!*line.cpu)
        line.cpu = attribute_cpu(text) ?: line.cpu;
    const char *key = strstr(line.features, "xnack") ? NULL : strstr(text, "\"target-features\"=");
    const char *xnack = key ? first_match("^\"target-features\"=\"[^\"]*([+-]xnack)", key) : NULL;
    if (xnack)
        line.features = joined(line.features, ",", xnack);
    return line;
}

void run_lines_read(const char *text, RunLines *lines) {
    RunLines given = {0};
    g_autoptr(GString) command = g_string_new(NULL);
    const char *mark;
    for (Slice rest = slice_of(text); (mark = strstr(rest.start, "RUN:"));) {
        const char *feed = memrchr(rest.start, '\n', mark - rest.start);
        rest.start = feed ? feed + 1 : rest.start;
        const Slice line = slice_trim(slice_take_line(&rest));
        const char *start = command_on(line);
        if (!start)
            continue;
        const bool continued = line.end[-1] == '\\';
        g_string_append_len(command, start, line.end - start - continued);
        if (!continued) {
            read_command(command->str, &given);
            g_string_truncate(command, 0);
        }
    }
    const char *stated = given.count ? NULL : commented_cpu(text) ?: attribute_cpu(text);
    if (stated)
        run_lines_add(&given, run_line_for(run_line_empty(), stated));
    for (size_t i = 0; i < given.count; i++)
        run_lines_add(lines, with_attributes(given.items[i], text));
    ARRAY_FREE(&given);
}

void run_lines_add(RunLines *lines, RunLine line) {
    for (size_t i = 0; i < lines->count; i++)
        if (memcmp(&lines->items[i], &line, sizeof line) == 0)
            return;
    *ARRAY_PUSH(lines) = line;
}

static const char *cpu_of(const RunLine *line) {
    if (*line->cpu && !g_str_has_prefix(line->cpu, "generic"))
        return line->cpu;
    size_t row = 0;
    while (!strstr(line->features, default_cpus[row].mark) && !strstr(line->triple, default_cpus[row].mark))
        row++;
    return default_cpus[row].cpu;
}

static Setting feature_setting(const char *features, const char *name) {
    const char *last = g_strrstr(features, name);
    return !last || last == features ? SETTING_ANY : last[-1] == '+' ? SETTING_ON : SETTING_OFF;
}

const char *run_line_target(const RunLine *line) {
    Target target;
    Diag ignored;
    if (!target_parse(cpu_of(line), &target, (Span){0}, &ignored))
        return cpu_of(line);
    if (target.processor->has_xnack)
        target.xnack = feature_setting(line->features, "xnack");
    if (target.processor->has_sramecc)
        target.sramecc = feature_setting(line->features, "sramecc");
    return target_name(&target);
}

RunLine run_line_for(RunLine line, const char *target) {
    g_autofree char *lower = g_ascii_strdown(target, -1);
    g_auto(GStrv) parts = g_strsplit(lower, ":", -1);
    line.cpu = intern(*parts ? *parts : "");
    for (size_t i = 1; *parts && parts[i]; i++) {
        g_autofree char *feature = g_strdup_printf("%c%.*s", g_str_has_suffix(parts[i], "-") ? '-' : '+',
                                                   (int)strcspn(parts[i], "+-"), parts[i]);
        line.features = joined(line.features, ",", feature);
    }
    return line;
}

char **mir_targets(const char *text) {
    RunLines lines = {0};
    run_lines_read(text, &lines);
    char **targets = g_new0(char *, lines.count + 1);
    for (size_t i = 0, count = 0; i < lines.count; i++)
        if (!g_strv_contains((const char *const *)targets, run_line_target(&lines.items[i])))
            targets[count++] = g_strdup(run_line_target(&lines.items[i]));
    ARRAY_FREE(&lines);
    return targets;
}
