/* print, x and info registers. */
#include <inttypes.h>
#include <string.h>

#include "cli/replay/session.h"
#include "isa/encoding/print.h"
#include "sim/launch/elements.h"

enum { LANES_IN_A_ROW = 8, LANES_IN_BRIEF = 4, MOST_EXAMINED = 1 << 16 };

static void append_as(GString *text, const char *type_name, uint64_t bits) {
    g_autofree char *number = element_text(element_type(type_name, NULL), bits);
    g_string_append(text, number);
}

static void append_number(GString *text, uint64_t value, unsigned bits, Notation notation) {
    const int64_t with_sign = (int64_t)(value << (64 - bits)) >> (64 - bits);
    if (notation.letter == 'x') {
        g_string_append_printf(text, "0x%" PRIx64, value);
    } else if (notation.letter == 'd') {
        g_string_append_printf(text, "%" PRId64, with_sign);
    } else if (notation.letter == 'f') {
        append_as(text, bits == 64 ? "f64" : bits == 32 ? "f32" : "f16", value);
    } else if (notation.letter == 'h') {
        for (unsigned shift = 0; shift < bits; shift += 16)
            append_as(g_string_append(text, shift ? " " : "("), "f16", value >> shift & UINT16_MAX);
        g_string_append_c(text, ')');
    } else if (notation.type && !notation.letter) {
        g_autofree char *number =
            element_text(notation.type, notation.type->class == ELEMENT_SIGNED ? (uint64_t)with_sign : value);
        g_string_append(text, number);
    } else {
        g_string_append_printf(text, "%" PRIu64, value);
    }
}

/* A pair is one number, and a longer row a list. */
static char *lane_text(const Subject *subject, const Values *values, unsigned lane, Notation notation) {
    const Location *location = &subject->location;
    GString *text = g_string_new(NULL);
    notation.type = subject->type;
    if (location->dwords == 2)
        append_number(text, values->dwords[0][lane] | (uint64_t)values->dwords[1][lane] << 32, 64, notation);
    for (unsigned dword = 0; location->dwords != 2 && dword < location->dwords; dword++)
        append_number(g_string_append(text, dword ? ", " : ""), values->dwords[dword][lane], 8 * location->width,
                      notation);
    if (location->dwords > 2)
        g_string_append_c(g_string_prepend_c(text, '{'), '}');
    return g_string_free(text, FALSE);
}

static bool is_uniform(const Location *location, const Values *values, LaneMask lanes) {
    for (unsigned dword = 0; dword < location->dwords; dword++)
        FOR_EACH_ACTIVE_LANE (lane, lanes)
            if (values->dwords[dword][lane] != values->dwords[dword][__builtin_ctzll(lanes)])
                return false;
    return true;
}

void append_values(GString *text, const Subject *subject, const Values *values, Notation notation, LaneMask lanes) {
    const bool has_many = location_lane_count(&subject->location) > 1;
    lanes = has_many ? lanes : 1;
    const bool uniform = is_uniform(&subject->location, values, lanes);
    unsigned shown = 0;
    FOR_EACH_ACTIVE_LANE (lane, uniform ? lanes & -lanes : lanes) {
        g_autofree char *value = lane_text(subject, values, lane, notation);
        const bool is_last = lanes >> lane == 1;
        if (shown < LANES_IN_BRIEF || is_last)
            g_string_append_printf(text, "%s%s", shown == 0 ? "" : shown > LANES_IN_BRIEF ? " ... " : ", ", value);
        shown++;
    }
    if (has_many && (uniform || lanes != ALL_LANES))
        append_lanes(g_string_append(text, " in "), lanes);
}

static void print_briefly(const Session *session, const Subject *subject, const Values *values, Notation notation) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_values(text, subject, values, notation, ALL_LANES);
    print_line(session, INK_PLAIN, "%s = %s", subject->name, text->str);
}

static void print_lanes(const Session *session, const Subject *subject, const Values *values, Notation notation) {
    char *texts[WAVE_LANES];
    int width = 0;
    FOR_EACH_LANE (lane) {
        texts[lane] = lane_text(subject, values, lane, notation);
        width = MAX(width, (int)strlen(texts[lane]));
    }
    const int in_a_row = width > 28 ? 1 : width > 13 ? LANES_IN_A_ROW / 2 : LANES_IN_A_ROW;
    for (int first = 0; first < WAVE_LANES; first += in_a_row) {
        g_autoptr(GString) row = g_string_new(NULL);
        for (int lane = first; lane < first + in_a_row; lane++) {
            g_string_append_printf(row, " %*s", width, texts[lane]);
            g_free(texts[lane]);
        }
        print_line(session, INK_PLAIN, "%s[%d]%*s =%s", subject->name, first, first < 10, "", row->str);
    }
}

static bool print_subject(Session *session, const Subject *subject, Notation notation) {
    Values values;
    if (!subject_read(session, subject, &values))
        return false;
    const bool is_stale = replay_make_stale(session->replay, &session->shown, &subject->location, &values);
    if (location_lane_count(&subject->location) == 1 || is_uniform(&subject->location, &values, ALL_LANES))
        print_briefly(session, subject, &values, notation);
    else
        print_lanes(session, subject, &values, notation);
    if (is_stale)
        print_staleness(session, subject);
    return true;
}

bool do_print(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    return subject_parse(session, request->argument, false, &subject) &&
           print_subject(session, &subject, request->notation);
}

bool do_examine(Session *session, const Request *request) {
    g_auto(Subject) subject = {0};
    if (request->notation.count > MOST_EXAMINED)
        return session_fail(session, "x shows at most %d values", MOST_EXAMINED);
    if (!subject_parse(session, request->argument, true, &subject))
        return false;
    for (unsigned i = 0; i < MAX(request->notation.count, 1); i++) {
        GString *name = g_string_new(NULL);
        append_address(name, session, &subject.location);
        g_free(subject.name);
        subject.name = g_string_free(name, FALSE);
        if (!print_subject(session, &subject, request->notation))
            return false;
        subject.location.address += subject.location.dwords * subject.location.width;
    }
    return true;
}

static bool print_register(Session *session, Reg first, unsigned count, Notation notation) {
    g_autoptr(GString) name = g_string_new(NULL);
    registers_print(name, first, count);
    const Subject subject = {name->str, {IN_REGISTERS, session->shown.wave, first, count, 4, ANY_LANE}};
    Values values;
    if (!location_read(session->replay, &subject.location, &values))
        return false;
    const bool is_stale = replay_make_stale(session->replay, &session->shown, &subject.location, &values);
    print_briefly(session, &subject, &values, notation);
    if (is_stale)
        print_staleness(session, &subject);
    return true;
}

/* One past the last register of a file that the code names or the launch sets. */
static Reg end_of_use(const TraceJob *job, Reg first, Reg limit) {
    unsigned end = first;
    for (uint32_t op = 0; op < job->op_count; op++)
        FOR_EACH_OPERAND (operand, job->ops[op].inst)
            if (operand->count && operand->reg < limit)
                end = MAX(end, (unsigned)operand->reg + operand->count);
    for (size_t i = 0; i < job->dispatch->presets.count; i++)
        if (job->dispatch->presets.items[i].reg < limit)
            end = MAX(end, job->dispatch->presets.items[i].reg + 1U);
    return MIN(end, limit);
}

bool info_registers(Session *session, const Request *request) {
    static const Reg files[][2] = {{REG_S0, SGPR_LIMIT}, {REG_V0, REG_A0}, {REG_A0, REG_COUNT}};
    if (*request->argument)
        return do_print(session, request);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        for (Reg reg = files[i][0], end = end_of_use(session_job(session), reg, files[i][1]); reg < end; reg++)
            print_register(session, reg, 1, request->notation);
    const Notation bits = {'x'};
    print_register(session, REG_M0, 1, request->notation);
    print_register(session, REG_SCC, 1, (Notation){0});
    print_register(session, REG_MODE, 1, bits);
    print_register(session, REG_VCC, 2, bits);
    return print_register(session, REG_EXEC, 2, bits);
}
