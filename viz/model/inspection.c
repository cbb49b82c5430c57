#include "viz/model/inspection.h"

#include <inttypes.h>

#include "base/phrases.h"
#include "isa/encoding/print.h"
#include "sim/launch/elements.h"
#include "traces/replay/stale.h"
#include "traces/timeline/names.h"

enum { MOST_VALUES_OF_OPERAND = 4, MOST_LANES = 16, LARGEST_DECIMAL = 1 << 24 };

/* A register, or a pair that holds one number. */
typedef struct Value {
    const uint32_t *low, *high;
    DataType type;
} Value;

static void add_detail(Inspection *inspection, DetailKind kind, const char *name, GString *text) {
    *ARRAY_PUSH(&inspection->details) = (Detail){kind, g_strdup(name), g_string_free(text, FALSE)};
}

static void add_place(Inspection *inspection, const Program *program, const Inst *inst) {
    GString *text = g_string_new(NULL);
    const uint32_t line = program_line(program, inst->address);
    const LineRow *source = program_source_line(program, inst->address);
    if (line)
        g_string_append_printf(text, "line %u, ", line);
    g_string_append_printf(text, "0x%" PRIx64, inst->address);
    if (source) {
        g_autofree char *file = g_path_get_basename(source->file);
        g_string_append_printf(text, ", %s:%u", file, source->line);
    }
    add_detail(inspection, DETAIL_TIMING, "at", text);
}

static void add_timing(Inspection *inspection, const TraceIssue *issue, const TraceOp *op) {
    for (unsigned part = STALL_DEPENDENCY; part < STALL_PARTS; part++) {
        if (!issue->stall_cycles[part])
            continue;
        GString *stall = g_string_new(NULL);
        append_count(stall, issue->stall_cycles[part], "cycle");
        g_string_append_printf(stall, " for %s", cause_name(issue->stall_causes[part]));
        add_detail(inspection, DETAIL_TIMING, "waited", stall);
    }
    GString *text = g_string_new("cycle ");
    append_thousands(text, issue->cycle);
    g_string_append_printf(text, ", %s for ", pipe_name(op->pipe));
    append_count(text, op->cycles, "cycle");
    add_detail(inspection, DETAIL_TIMING, "issued", text);
    if (!issue->returns)
        return;
    text = g_string_new("cycle ");
    append_thousands(text, issue->returns);
    g_string_append(text, ", after ");
    append_count(text, issue->returns - issue->cycle, "cycle");
    add_detail(inspection, DETAIL_TIMING, "returns", text);
}

static uint64_t value_bits(Value value, int lane) {
    return value.low[lane] | (value.high ? (uint64_t)value.high[lane] << 32 : 0);
}

/* The upper half of a lone number is shown too, if it has one: op_sel or SDWA may choose that. */
static void append_halves(GString *text, const char *type_name, bool is_pair, uint32_t bits) {
    const ElementType *type = element_type(type_name, NULL);
    const double low = element_to_double(type, bits & UINT16_MAX), high = element_to_double(type, bits >> 16);
    if (is_pair || bits >> 16)
        g_string_append_printf(text, "(%g %g)", low, high);
    else
        g_string_append_printf(text, "%g", low);
}

static void append_bits(GString *text, DataType type, uint64_t bits) {
    const union {
        uint64_t bits;
        float f32;
        double f64;
    } number = {bits};
    if (type == TYPE_F32 || type == TYPE_V2F32 || type == TYPE_XF32 || type == TYPE_F64)
        g_string_append_printf(text, "%g", type == TYPE_F64 ? number.f64 : number.f32);
    else if (type == TYPE_F16 || type == TYPE_V2F16)
        append_halves(text, "f16", type == TYPE_V2F16, bits);
    else if (type == TYPE_BF16 || type == TYPE_V2BF16)
        append_halves(text, "bf16", type == TYPE_V2BF16, bits);
    else if (type == TYPE_I32)
        g_string_append_printf(text, "%" PRId32, (int32_t)bits);
    else
        g_string_append_printf(text, bits <= LARGEST_DECIMAL ? "%" PRIu64 : "0x%" PRIx64, bits);
}

static void append_vector(GString *text, Value value, LaneMask lanes) {
    const int first = __builtin_ctzll(lanes);
    bool is_uniform = true;
    FOR_EACH_ACTIVE_LANE (lane, lanes)
        is_uniform &= value_bits(value, lane) == value_bits(value, first);
    if (is_uniform) {
        append_bits(text, value.type, value_bits(value, first));
        g_string_append(text, " in ");
        append_lanes(text, lanes);
        return;
    }
    int expected = -1, shown = 0;
    for (int lane = first; lane < WAVE_LANES && shown < MOST_LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        if (lane != expected)
            g_string_append_printf(text, "[%d] ", lane);
        append_bits(text, value.type, value_bits(value, lane));
        g_string_append_c(text, ' ');
        expected = lane + 1;
        shown++;
    }
    if (shown < __builtin_popcountll(lanes))
        g_string_append(text, "…");
}

static void add_new_detail(Inspection *inspection, DetailKind kind, const char *name, GString *text) {
    for (size_t i = 0; i < inspection->details.count; i++) {
        const Detail *detail = &inspection->details.items[i];
        if (detail->kind == kind && g_str_equal(detail->name, name) && g_str_equal(detail->text, text->str)) {
            g_string_free(text, TRUE);
            return;
        }
    }
    add_detail(inspection, kind, name, text);
}

/* Where an instruction's registers are read from. */
typedef struct Source {
    Replay *replay;
    const TraceIssue *issue;
    DetailKind kind; /* DETAIL_BEFORE or DETAIL_AFTER, as the replay stands */
    LaneMask lanes;  /* those that have a part in the instruction */
} Source;

/* Before the instruction, they are the values that it gets. */
static bool read_registers(const Source *source, Reg reg, unsigned width, Values *values, bool *is_stale) {
    const Location location = {IN_REGISTERS, source->issue->wave, reg, width, 4, ANY_LANE};
    if (!location_read(source->replay, &location, values))
        return false;
    *is_stale = source->kind == DETAIL_BEFORE && replay_make_stale(source->replay, source->issue, &location, values);
    return true;
}

static void add_value(Inspection *inspection, const Source *source, Reg reg, unsigned width, DataType type) {
    g_autoptr(GString) name = g_string_new(NULL);
    registers_print(name, reg, width);
    Values values;
    bool is_stale;
    if ((reg >= REG_V0 && !source->lanes) || !read_registers(source, reg, width, &values, &is_stale))
        return;
    const DetailKind kind = is_stale ? DETAIL_DOUBT : source->kind;
    for (size_t i = 0; i < inspection->details.count; i++)
        if (inspection->details.items[i].kind == kind && g_str_equal(inspection->details.items[i].name, name->str))
            return;
    const Value value = {values.dwords[0], width == 2 ? values.dwords[1] : NULL, type};
    GString *text = g_string_new(is_stale ? "stale: " : "");
    if (reg >= REG_V0)
        append_vector(text, value, source->lanes);
    else
        append_bits(text, type, value_bits(value, 0));
    add_detail(inspection, kind, name->str, text);
}

/* What a result of one register overwrites is shown too. EXEC has a place of its own. */
static bool is_shown(const Operand *operand, DetailKind kind) {
    if (kind == DETAIL_AFTER)
        return operand->flags & OPERAND_WRITE;
    return operand->reg != REG_EXEC &&
           (operand->flags & OPERAND_READ || (operand->role == ROLE_DST && operand->count == 1));
}

static void add_operands(Inspection *inspection, const Source *source, const Inst *inst) {
    FOR_EACH_OPERAND (operand, inst) {
        if (!is_shown(operand, source->kind))
            continue;
        const bool is_wide = operand->type == TYPE_U64 || operand->type == TYPE_I64 || operand->type == TYPE_F64 ||
                             operand->role == ROLE_ADDRESS || operand->role == ROLE_BASE;
        const unsigned width = is_wide && (operand->count == 2 || operand->type == TYPE_F64) ? 2 : 1;
        const bool is_colour = inst_info(inst)->unit == UNIT_EXPORT && !inst->export.compressed;
        for (unsigned i = 0; i < MIN(operand->count, MOST_VALUES_OF_OPERAND * width); i += width)
            add_value(inspection, source, operand->reg + i, width, is_colour ? TYPE_F32 : operand->type);
    }
}

static void add_encounters(Inspection *inspection, const Trace *trace, Replay *replay, const TraceIssue *issue) {
    static const char *const phrases[][2] = {
        [STALE_MISSES] = {"early", "misses the result of "},
        [STALE_OVERTAKES] = {"early", "overtakes the result of "},
        [STALE_REACHES] = {"early", "its value reaches "},
        [STALE_LANDS] = {"late", "then lands the result of "},
    };
    const TraceOp *ops = trace_job_of(trace, issue->wave)->ops;
    g_auto(EncounterList) encounters = replay_encounters(replay, issue);
    for (size_t i = 0; i < encounters.count; i++) {
        const StaleCause *cause = &encounters.items[i].cause;
        GString *text = g_string_new(phrases[cause->effect][1]);
        append_inst_position(text, trace->program, ops[cause->op].inst);
        add_new_detail(inspection, DETAIL_ENCOUNTER, phrases[cause->effect][0], text);
    }
}

static void add_registers(Inspection *inspection, const Trace *trace, Replay *replay, const TraceIssue *issue) {
    const Inst *inst = trace_op(trace, issue)->inst;
    replay_seek(replay, issue->position);
    Source source = {replay, issue, DETAIL_BEFORE};
    Values exec;
    bool exec_is_stale = false;
    inspection->has_exec = read_registers(&source, REG_EXEC, 2, &exec, &exec_is_stale);
    inspection->exec = value_bits((Value){exec.dwords[0], exec.dwords[1]}, 0);
    const bool ignores_exec = inst_info(inst)->traits & IGNORES_EXEC || inst_info(inst)->flags & OPF_MATRIX;
    source.lanes = ignores_exec ? ALL_LANES : inspection->exec;
    uint64_t diverged;
    if (replay_diverged(replay, &diverged) && diverged <= issue->cycle)
        add_detail(inspection, DETAIL_DOUBT, "warning",
                   g_string_new("these values may differ from the recorded run's"));
    if (exec_is_stale)
        add_detail(inspection, DETAIL_DOUBT, "exec", g_string_new("is stale"));
    add_encounters(inspection, trace, replay, issue);
    add_operands(inspection, &source, inst);
    if (issue->index + 1 == trace->waves.items[issue->wave].issue_count)
        return;
    replay_seek(replay, issue->position + 1);
    source.kind = DETAIL_AFTER;
    add_operands(inspection, &source, inst);
}

Inspection inspect(const Trace *trace, TraceSpot spot) {
    const TraceIssue issue = trace_issue(trace, spot);
    const TraceOp *op = trace_op(trace, &issue);
    Inspection inspection = {spot, op_text(trace, op), .awaits_registers = true};
    add_place(&inspection, trace->program, op->inst);
    add_timing(&inspection, &issue, op);
    return inspection;
}

void inspect_registers(Inspection *inspection, const Trace *trace, Replay *replay) {
    const TraceIssue issue = trace_issue(trace, inspection->spot);
    inspection->awaits_registers = false;
    if (replay)
        add_registers(inspection, trace, replay, &issue);
    else
        add_detail(inspection, DETAIL_DOUBT, "warning", g_string_new("no registers: the run's memory cannot be had"));
}

void inspection_clear(Inspection *inspection) {
    for (size_t i = 0; i < inspection->details.count; i++) {
        g_free(inspection->details.items[i].name);
        g_free(inspection->details.items[i].text);
    }
    ARRAY_FREE(&inspection->details);
    g_clear_pointer(&inspection->text, g_free);
}
