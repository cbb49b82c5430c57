#include <stdlib.h>
#include <string.h>

#include "isa/encoding/printer.h"

static const struct {
    const char *prefix;
    Reg first;
    unsigned count;
} files[] = {{"v", REG_V0, VECTOR_FILE_SIZE},
             {"s", REG_S0, SGPR_LIMIT},
             {"a", REG_A0, VECTOR_FILE_SIZE},
             {"ttmp", REG_TTMP0, 16}};

/* A pair's halves end in _lo and _hi. A name that starts with src_ may be given without that. */
static const struct {
    const char *name;
    Reg first;
    unsigned count;
} named[] = {
    {"vcc", REG_VCC, 2},
    {"exec", REG_EXEC, 2},
    {"m0", REG_M0, 1},
    {"flat_scratch", REG_FLAT_SCRATCH, 2},
    {"xnack_mask", REG_XNACK_MASK, 2},
    {"tba", REG_TBA, 2},
    {"tma", REG_TMA, 2},
    {"scc", REG_SCC, 1},
    {"mode", REG_MODE, 1},
    {"src_vccz", REG_VCCZ, 1},
    {"src_execz", REG_EXECZ, 1},
    {"src_lds_direct", REG_LDS_DIRECT, 1},
    {"src_shared_base", REG_SHARED_BASE, 1},
    {"src_shared_limit", REG_SHARED_LIMIT, 1},
    {"src_private_base", REG_PRIVATE_BASE, 1},
    {"src_private_limit", REG_PRIVATE_LIMIT, 1},
    {"src_pops_exiting_wave_id", REG_POPS_EXITING_WAVE_ID, 1},
};

static const char *const halves[] = {"_lo", "_hi"};

void registers_print(GString *out, Reg first, unsigned count) {
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const unsigned index = first - files[i].first;
        if (index >= files[i].count)
            continue;
        g_string_append(out, files[i].prefix);
        print_number(out, count > 1 ? "[" : "", index);
        if (count > 1) {
            print_number(out, ":", index + count - 1);
            g_string_append_c(out, ']');
        }
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        const unsigned index = first - named[i].first;
        if (index >= named[i].count)
            continue;
        g_string_append(out, named[i].name);
        if (named[i].count == 2 && count == 1)
            g_string_append(out, halves[index]);
    }
}

/* Moves `text` past a number. */
static bool take_index(const char **text, unsigned long *index) {
    char *end;
    if (!g_ascii_isdigit(**text))
        return false;
    *index = strtoul(*text, &end, 10);
    *text = end;
    return true;
}

/* "4", "[4]" or "[4:7]". */
static bool parse_range(const char *text, unsigned long *low, unsigned long *high) {
    const bool bracketed = *text == '[';
    text += bracketed;
    if (!take_index(&text, low))
        return false;
    *high = *low;
    if (bracketed && *text == ':') {
        text++;
        if (!take_index(&text, high))
            return false;
    }
    return strcmp(text, bracketed ? "]" : "") == 0 && *low <= *high;
}

static const char *without_src(const char *name) {
    return g_str_has_prefix(name, "src_") ? name + strlen("src_") : name;
}

bool registers_parse(const char *name, Reg *first, unsigned *count) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        unsigned long low, high;
        if (g_str_has_prefix(lower, files[i].prefix) && parse_range(lower + strlen(files[i].prefix), &low, &high)) {
            *first = files[i].first + low;
            *count = high - low + 1;
            return high < files[i].count;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        const char *given = without_src(lower), *stem = without_src(named[i].name);
        if (!g_str_has_prefix(given, stem))
            continue;
        const char *rest = given + strlen(stem);
        const bool is_high = strcmp(rest, halves[1]) == 0;
        if (!*rest || (named[i].count == 2 && (is_high || strcmp(rest, halves[0]) == 0))) {
            *first = named[i].first + is_high;
            *count = *rest ? 1 : named[i].count;
            return true;
        }
    }
    return false;
}
