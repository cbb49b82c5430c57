/* Scalar instructions, and the notations of their immediates. */
#include "isa/encoding/printer.h"
#include "isa/hardware_fields.h"

typedef struct Symbol {
    const char *name;
    FamilySet families;
} Symbol;

static const Symbol hardware_registers[64] = {
    [1] = {"MODE", ALL_FAMILIES},
    [2] = {"STATUS", ALL_FAMILIES},
    [3] = {"TRAPSTS", ALL_FAMILIES},
    [4] = {"HW_ID", ALL_FAMILIES},
    [5] = {"GPR_ALLOC", ALL_FAMILIES},
    [6] = {"LDS_ALLOC", ALL_FAMILIES},
    [7] = {"IB_STS", ALL_FAMILIES},
    [15] = {"SH_MEM_BASES", SINCE(GFX9)},
    [16] = {"TBA_LO", SINCE(GFX9)},
    [17] = {"TBA_HI", SINCE(GFX9)},
    [18] = {"TMA_LO", SINCE(GFX9)},
    [19] = {"TMA_HI", SINCE(GFX9)},
    [20] = {"XCC_ID", SINCE(GFX942)},
    [21] = {"SQ_PERF_SNAPSHOT_DATA", SINCE(GFX942)},
    [22] = {"SQ_PERF_SNAPSHOT_DATA1", SINCE(GFX942)},
    [23] = {"SQ_PERF_SNAPSHOT_PC_LO", SINCE(GFX942)},
    [24] = {"SQ_PERF_SNAPSHOT_PC_HI", SINCE(GFX942)},
};

enum { MESSAGE_GS = 2, MESSAGE_GS_DONE = 3, MESSAGE_SYSTEM = 15 };

static const Symbol messages[16] = {
    [1] = {"INTERRUPT", ALL_FAMILIES},
    [MESSAGE_GS] = {"GS", ALL_FAMILIES},
    [MESSAGE_GS_DONE] = {"GS_DONE", ALL_FAMILIES},
    [4] = {"SAVEWAVE", SINCE(GFX8)},
    [5] = {"STALL_WAVE_GEN", SINCE(GFX9)},
    [6] = {"HALT_WAVES", SINCE(GFX9)},
    [7] = {"ORDERED_PS_DONE", SINCE(GFX9)},
    [8] = {"EARLY_PRIM_DEALLOC", SINCE(GFX9)},
    [9] = {"GS_ALLOC_REQ", SINCE(GFX9)},
    [10] = {"GET_DOORBELL", SINCE(GFX9)},
    [MESSAGE_SYSTEM] = {"SYSMSG", ALL_FAMILIES},
};

static const Symbol geometry_operations[8] = {{"GS_OP_NOP", ALL_FAMILIES},
                                              {"GS_OP_CUT", ALL_FAMILIES},
                                              {"GS_OP_EMIT", ALL_FAMILIES},
                                              {"GS_OP_EMIT_CUT", ALL_FAMILIES}};

static const Symbol system_operations[8] = {[1] = {"SYSMSG_OP_ECC_ERR_INTERRUPT", ALL_FAMILIES},
                                            [2] = {"SYSMSG_OP_REG_RD", ALL_FAMILIES},
                                            [3] = {"SYSMSG_OP_HOST_TRAP_ACK", BETWEEN(GFX6, GFX8)},
                                            [4] = {"SYSMSG_OP_TTRACE_PC", ALL_FAMILIES}};

static void print_hardware_register(GString *out, const Target *target, HardwareField field) {
    if (target_in(target, hardware_registers[field.id].families))
        g_string_append_printf(out, "hwreg(HW_REG_%s", hardware_registers[field.id].name);
    else
        print_number(out, "hwreg(", field.id);
    if (field.offset || field.width != 32)
        g_string_append_printf(out, ", %u, %u", field.offset, field.width);
    g_string_append_c(out, ')');
}

static void print_message(GString *out, const Target *target, unsigned immediate) {
    const unsigned id = immediate & 15, operation = immediate >> 4 & 7, stream = immediate >> 8 & 3;
    const bool is_geometry = id == MESSAGE_GS || id == MESSAGE_GS_DONE, has_stream = is_geometry && operation;
    const Symbol *named = is_geometry            ? &geometry_operations[operation]
                          : id == MESSAGE_SYSTEM ? &system_operations[operation]
                                                 : NULL;
    const bool takes_operation =
        named ? target_in(target, named->families) && (operation || id != MESSAGE_GS) : operation == 0;
    if (target_in(target, messages[id].families) && takes_operation && (has_stream || !stream)) {
        g_string_append_printf(out, "sendmsg(MSG_%s", messages[id].name);
        if (named)
            g_string_append_printf(out, ", %s", named->name);
        if (has_stream)
            print_number(out, ", ", stream);
        g_string_append_c(out, ')');
    } else if (immediate == (id | operation << 4 | stream << 8)) {
        g_string_append_printf(out, "sendmsg(%u, %u, %u)", id, operation, stream);
    } else {
        print_number(out, "", immediate);
    }
}

/* Counters that do not wait are left out, unless none waits. */
static void print_wait_counts(GString *out, const Target *target, unsigned immediate) {
    const WaitCounts counts = waitcnt_decode(target, immediate);
    unsigned waiting = 0;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        waiting |= (counts.count[counter] != counter_limit(target, counter)) << counter;
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        if (!waiting || waiting >> counter & 1) {
            g_string_append(g_string_append_c(out, ' '), counter_names[counter]);
            print_number(out, "(", counts.count[counter]);
            g_string_append_c(out, ')');
        }
}

static void print_index_mode(GString *out, unsigned mode) {
    static const char *const names[] = {"SRC0", "SRC1", "SRC2", "DST"};
    if (mode >> G_N_ELEMENTS(names)) {
        print_hex(out, "", mode);
        return;
    }
    g_string_append(out, "gpr_idx(");
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        if (mode >> i & 1)
            g_string_append_printf(out, "%s%s", names[i], mode >> (i + 1) ? "," : "");
    g_string_append_c(out, ')');
}

static void print_immediate(Printer *printer, const char *label) {
    const ImmediateKind kind = inst_info(printer->inst)->immediate;
    const uint16_t value = printer->inst->immediate;
    if (kind == IMMEDIATE_NONE || (kind == IMMEDIATE_OPTIONAL && !value))
        return;
    GString *out = kind == IMMEDIATE_WAITCNT ? printer->out : print_separator(printer);
    switch (kind) {
    case IMMEDIATE_SIGNED:
    case IMMEDIATE_UNSIGNED: print_hex(out, "", value); break;
    case IMMEDIATE_NUMBER: (value <= 64 ? print_number : print_hex)(out, "", value); break;
    case IMMEDIATE_HWREG: print_hardware_register(out, printer->target, hardware_field(printer->inst)); break;
    case IMMEDIATE_WAITCNT: print_wait_counts(out, printer->target, value); break;
    case IMMEDIATE_MESSAGE: print_message(out, printer->target, value); break;
    case IMMEDIATE_GPR_INDEX: print_index_mode(out, value); break;
    default:
        if (label && kind == IMMEDIATE_BRANCH)
            g_string_append(out, label);
        else
            print_number(out, "", value);
    }
}

void print_scalar(Printer *printer, const char *label) {
    const bool immediate_first = inst_info(printer->inst)->immediate == IMMEDIATE_HWREG; /* s_setreg's is its result */
    print_role(printer, ROLE_DST);
    if (immediate_first)
        print_immediate(printer, label);
    print_role(printer, ROLE_SRC0);
    print_role(printer, ROLE_SRC1);
    if (!immediate_first)
        print_immediate(printer, label);
}
