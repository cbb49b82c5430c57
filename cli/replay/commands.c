/* The table of replay's commands, and the reading of a line. */
#include <string.h>

#include "base/interrupt.h"
#include "base/nearest.h"
#include "cli/options.h"
#include "cli/replay/session.h"

typedef struct Verb {
    const char *name;
    const char *short_names; /* with spaces around each */
    Action *action;
    const char *argument; /* NULL if it takes none; it may have a format if this starts with [/ */
    const char *summary;
    bool repeats;
} Verb;

static Action do_info, do_help, do_quit;

static const Verb verbs[] = {
    {"continue", " c ", do_continue, NULL, "Run to the next finding, breakpoint or watchpoint", true},
    {"reverse-continue", " rc ", do_reverse_continue, NULL, "The same, backwards", true},
    {"stepi", " si s step ni n nexti next ", do_step, "[N]", "Go on N instructions of this wave", true},
    {"reverse-stepi", " rsi rs reverse-step rni rn reverse-nexti reverse-next ", do_reverse_step, "[N]",
     "Go back N instructions of this wave", true},
    {"goto", "", do_goto, "CYCLE", "Go to the first instruction from this cycle on"},
    {"wave", " thread t ", do_wave, "[N]", "Choose a wave, or show where this one is"},
    {"finding", "", do_finding, "N", "Go to a finding of `info findings`"},
    {"break", " b ", do_break, "[LINE|LABEL|*ADDRESS|nan]", "Stop there, or wherever a NaN is made"},
    {"watch", "", do_watch, "REG|ADDRESS", "Stop when this changes"},
    {"delete", " d ", do_delete, "[N]", "Remove a breakpoint or watchpoint, or all"},
    {"print", " p ", do_print, "[/F] REG|ADDRESS", "Show s4, v2, v2[5], s[4:5], exec or y[3]; F is x, d, u, f or h"},
    {"x", "", do_examine, "[/NF] ADDRESS", "Show N values from 0x1000, y[3], s[4:5]+8, lds:64, gds:0 or scratch:16[5]"},
    {"why", "", do_why, "REG|ADDRESS", "Name the instruction that last wrote this"},
    {"follow", "", do_follow, "REG|ADDRESS", "Go back to that instruction"},
    {"list", " l ", do_list, "[LINE|LABEL|*ADDRESS]", "Show the code around here, or there", true},
    {"info", " i ", do_info, "TOPIC", "Show one of the following"},
    {"help", " h ", do_help, "[COMMAND]", "List the commands"},
    {"quit", " q exit ", do_quit, NULL, "Leave"},
    {0},
};

static const Verb topics[] = {
    {"registers", "", info_registers, "[/F] [REG]", "The registers that the code uses"},
    {"waves", " threads ", info_waves, "[all]", "The waves on this compute unit now, or all of them"},
    {"pending", "", info_pending, NULL, "This wave's operations in flight, and the wait states still owed"},
    {"findings", "", info_findings, NULL, "What the run found"},
    {"breakpoints", " watchpoints ", info_breakpoints, NULL, "The breakpoints and watchpoints"},
    {0},
};

static size_t word_length(const char *text) {
    return strcspn(text, " \t/");
}

/* By its name, a short name, or the start of only one name. */
static const Verb *find_verb(const Verb *table, const char *text) {
    g_autofree char *word = g_ascii_strdown(text, (gssize)word_length(text)), *spaced = g_strdup_printf(" %s ", word);
    const Verb *started = NULL;
    unsigned count = 0;
    for (const Verb *verb = table; verb->name; verb++) {
        if (strcmp(verb->name, word) == 0 || strstr(verb->short_names, spaced))
            return verb;
        if (g_str_has_prefix(verb->name, word) && count++ == 0)
            started = verb;
    }
    return count == 1 ? started : NULL;
}

static bool fail_unknown(Session *session, const Verb *table, const char *text) {
    const char *names[G_N_ELEMENTS(verbs)] = {0};
    for (size_t i = 0; table[i].name; i++)
        names[i] = table[i].name;
    g_autofree char *word = g_strndup(text, word_length(text));
    return session_fail(session, "unknown %s '%s'; did you mean '%s'? `help` lists them",
                        table == verbs ? "command" : "topic", word, nearest_name(word, names));
}

/* Moves `text` past "/4x". */
static bool take_notation(Session *session, const char **text, Notation *notation) {
    char *end;
    notation->count = MIN(strtoul(*text + 1, &end, 10), UINT32_MAX);
    for (; g_ascii_isalpha(*end); end++) {
        if (!strchr("xdufhw", *end))
            return session_fail(session, "unknown format '%c': the formats are x, d, u, f and h", *end);
        if (*end != 'w') /* gdb's word size, which is the one in use */
            notation->letter = *end;
    }
    *text = end + strspn(end, " \t");
    return true;
}

static bool perform(Session *session, const Verb *table, const char *text) {
    const Verb *verb = find_verb(table, text);
    if (!verb)
        return fail_unknown(session, table, text);
    Request request = {text + word_length(text)};
    request.argument += strspn(request.argument, " \t");
    if (*request.argument && !verb->argument)
        return session_fail(session, "`%s` takes no argument", verb->name);
    if (*request.argument == '/' && g_str_has_prefix(verb->argument, "[/") &&
        !take_notation(session, &request.argument, &request.notation))
        return false;
    return verb->action(session, &request);
}

static bool do_info(Session *session, const Request *request) {
    if (!*request->argument)
        return session_fail(session, "`info` takes registers, waves, pending, findings or breakpoints");
    return perform(session, topics, request->argument);
}

static void print_verb(const Session *session, const char *indent, const Verb *verb) {
    const char *first_short = *verb->short_names ? verb->short_names + 1 : "";
    g_autofree char *usage = g_strdup_printf("%s%s%s%.*s %s", indent, verb->name, *first_short ? ", " : "",
                                             (int)word_length(first_short), first_short, verb->argument ?: "");
    print_line(session, INK_PLAIN, "%-36s %s", usage, verb->summary);
    for (const Verb *topic = topics; verb->action == do_info && topic->name; topic++)
        print_verb(session, "  ", topic);
}

static bool do_help(Session *session, const Request *request) {
    const Verb *chosen = *request->argument ? find_verb(verbs, request->argument) : NULL;
    if (*request->argument && !chosen)
        return fail_unknown(session, verbs, request->argument);
    for (const Verb *verb = verbs; verb->name; verb++)
        if (!chosen || verb == chosen)
            print_verb(session, "", verb);
    return true;
}

static bool do_quit(Session *session, G_GNUC_UNUSED const Request *request) {
    return session->quits = true;
}

bool session_execute(Session *session, const char *line) {
    g_autofree char *text = g_strstrip(g_strdup(line));
    if (!*text || *text == '#')
        return true;
    interrupt_forget();
    replay_seek(session->replay, session->position); /* a search leaves it anywhere */
    if (perform(session, verbs, text))
        return true;
    fail_with(&session->diag);
    return false;
}

char *command_to_repeat(const char *line) {
    const char *text = line + strspn(line, " \t");
    const Verb *verb = find_verb(verbs, text);
    if (!verb || !verb->repeats)
        return NULL;
    return g_strdup(verb->action == do_list ? verb->name : text);
}
