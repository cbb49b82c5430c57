#include "isa/target.h"

#include <string.h>

#include "base/intern.h"

#define PROCESSOR(name_, mach, family_, isa_, ...)                                                                     \
    {                                                                                                                  \
        .name = name_, .elf_mach = mach, .family = family_, .runs_on = ONLY(family_), .isa = ISA_##isa_,               \
        .wave_lanes = 64, __VA_ARGS__                                                                                  \
    }
#define XNACK .has_xnack = true
#define SRAMECC .has_sramecc = true

static const Processor processors[] = {
    PROCESSOR("gfx600", 0x20, GFX6, GFX6, .aliases = {"tahiti"}),
    PROCESSOR("gfx601", 0x21, GFX6, GFX6, .aliases = {"pitcairn", "verde"}),
    PROCESSOR("gfx602", 0x3a, GFX6, GFX6, .aliases = {"hainan", "oland"}),
    PROCESSOR("gfx700", 0x22, GFX7, GFX7, .aliases = {"kaveri"}),
    PROCESSOR("gfx701", 0x23, GFX7, GFX7, .aliases = {"hawaii"}),
    PROCESSOR("gfx702", 0x24, GFX7, GFX7),
    PROCESSOR("gfx703", 0x25, GFX7, GFX7, .aliases = {"kabini", "mullins"}),
    PROCESSOR("gfx704", 0x26, GFX7, GFX7, .aliases = {"bonaire"}),
    PROCESSOR("gfx705", 0x3b, GFX7, GFX7),
    PROCESSOR("gfx801", 0x28, GFX8, GFX8, .unpacked_d16 = true, XNACK, .aliases = {"carrizo"}),
    PROCESSOR("gfx802", 0x29, GFX8, GFX8, .unpacked_d16 = true, .aliases = {"iceland", "tonga"}),
    PROCESSOR("gfx803", 0x2a, GFX8, GFX8, .unpacked_d16 = true, .aliases = {"fiji", "polaris10", "polaris11"}),
    PROCESSOR("gfx805", 0x3c, GFX8, GFX8, .unpacked_d16 = true, .aliases = {"tongapro"}),
    PROCESSOR("gfx810", 0x2b, GFX8, GFX8, XNACK, .aliases = {"stoney"}),
    PROCESSOR("gfx900", 0x2c, GFX9, GFX900, XNACK),
    PROCESSOR("gfx902", 0x2d, GFX9, GFX900, XNACK),
    PROCESSOR("gfx904", 0x2e, GFX9, GFX904, XNACK),
    PROCESSOR("gfx906", 0x2f, GFX9, GFX906, XNACK, SRAMECC),
    PROCESSOR("gfx909", 0x31, GFX9, GFX900, XNACK),
    PROCESSOR("gfx90c", 0x32, GFX9, GFX900, XNACK),
    PROCESSOR("gfx9-generic", 0x51, GFX9, GFX9, XNACK),
    PROCESSOR("gfx908", 0x30, GFX908, GFX908, XNACK, SRAMECC),
    PROCESSOR("gfx90a", 0x3f, GFX90A, GFX90A, XNACK, SRAMECC),
    PROCESSOR("gfx940", 0x40, GFX942, GFX942, XNACK, SRAMECC),
    PROCESSOR("gfx941", 0x4b, GFX942, GFX942, XNACK, SRAMECC),
    PROCESSOR("gfx942", 0x4c, GFX942, GFX942, XNACK, SRAMECC),
    {"gfx9-4-generic", GFX942, BETWEEN(GFX942, GFX950), 0x5f, 64, XNACK, SRAMECC, .isa = ISA_GFX94},
    PROCESSOR("gfx950", 0x4f, GFX950, GFX950, XNACK, SRAMECC),
};

static const struct {
    const char *name;
    uint8_t elf_mach;
} unsupported[] = {
    {"gfx1010", 0x33},         {"gfx1011", 0x34},       {"gfx1012", 0x35},       {"gfx1013", 0x42},
    {"gfx1030", 0x36},         {"gfx1031", 0x37},       {"gfx1032", 0x38},       {"gfx1033", 0x39},
    {"gfx1034", 0x3e},         {"gfx1035", 0x3d},       {"gfx1036", 0x45},       {"gfx1100", 0x41},
    {"gfx1101", 0x46},         {"gfx1102", 0x47},       {"gfx1103", 0x44},       {"gfx1150", 0x43},
    {"gfx1151", 0x4a},         {"gfx1152", 0x55},       {"gfx1153", 0x58},       {"gfx1200", 0x48},
    {"gfx1201", 0x4e},         {"gfx1250", 0x49},       {"gfx1251", 0x5a},       {"gfx10-1-generic", 0x52},
    {"gfx10-3-generic", 0x53}, {"gfx11-generic", 0x54}, {"gfx12-generic", 0x59},
};

const Processor *processor_list(size_t *count) {
    *count = G_N_ELEMENTS(processors);
    return processors;
}

static const Processor *processor_named(const char *name) {
    for (const Processor *processor = processors; processor < processors + G_N_ELEMENTS(processors); processor++) {
        if (strcmp(processor->name, name) == 0)
            return processor;
        for (size_t i = 0; i < G_N_ELEMENTS(processor->aliases); i++)
            if (g_strcmp0(processor->aliases[i], name) == 0)
                return processor;
    }
    return NULL;
}

static Target target_with(const Processor *processor, Setting xnack, Setting sramecc) {
    return (Target){processor, processor->has_xnack ? xnack : SETTING_OFF,
                    processor->has_sramecc ? sramecc : SETTING_OFF};
}

/* In lower case, and without a triple such as "amdgcn-amd-amdhsa--". The caller frees it. */
static char *target_id(const char *name) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(name, -1));
    const char *id = strstr(lower, "gfx");
    if (id && (id == lower || id[-1] == '-'))
        return g_strdup(id);
    id = strstr(lower, "--");
    return g_strdup(id ? id + 2 : lower);
}

/* Takes ":xnack+", and code object 3's "+xnack" and "+sram-ecc". Moves `text` past it. */
static bool take_feature(const char **text, Target *target) {
    static const struct {
        const char *spelling;
        bool is_xnack;
        Setting setting;
    } features[] = {{":xnack+", true, SETTING_ON},    {":xnack-", true, SETTING_OFF},
                    {":sramecc+", false, SETTING_ON}, {":sramecc-", false, SETTING_OFF},
                    {"+xnack", true, SETTING_ON},     {"+sram-ecc", false, SETTING_ON}};
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (g_str_has_prefix(*text, features[i].spelling)) {
            *(features[i].is_xnack ? &target->xnack : &target->sramecc) = features[i].setting;
            *text += strlen(features[i].spelling);
            return true;
        }
    return false;
}

bool target_parse(const char *name, Target *target, Span at, Diag *diag) {
    g_autofree char *id = target_id(name);
    g_autofree char *processor_name = g_strndup(id, strcspn(id, ":+"));
    const Processor *processor = processor_named(processor_name);
    if (!processor)
        return diag_fail(diag, at, "%s target '%s': gcnsim models gfx600 to gfx950",
                         target_is_unsupported(name) ? "unsupported" : "unknown", name);

    Target parsed = target_with(processor, SETTING_ANY, SETTING_ANY);
    for (const char *rest = id + strlen(processor_name); *rest;)
        if (!take_feature(&rest, &parsed))
            return diag_fail(diag, at, "unknown feature '%s' in target '%s': expected :xnack or :sramecc, then + or -",
                             rest, name);
    if (parsed.xnack == SETTING_ON && !processor->has_xnack)
        return diag_fail(diag, at, "%s has no xnack", processor->name);
    if (parsed.sramecc == SETTING_ON && !processor->has_sramecc)
        return diag_fail(diag, at, "%s has no sramecc", processor->name);
    *target = parsed;
    return true;
}

bool target_is_unsupported(const char *name) {
    g_autofree char *id = target_id(name);
    return g_regex_match_simple("^gfx1[0-9]([0-9a-f]{2}|(-[0-9])?-generic)($|[:+])", id, 0, 0);
}

/* Code objects 2 and 3 have one bit for a feature. Later ones have two: absent, any, off, on. */
static Setting elf_setting(uint32_t flags, unsigned abi_version, unsigned index) {
    enum { ABI_VERSION_OF_V4 = 2, FIRST_FEATURE_BIT = 8 };
    static const Setting settings[] = {SETTING_ANY, SETTING_ANY, SETTING_OFF, SETTING_ON};
    if (abi_version < ABI_VERSION_OF_V4)
        return flags >> (FIRST_FEATURE_BIT + index) & 1 ? SETTING_ON : SETTING_OFF;
    return settings[flags >> (FIRST_FEATURE_BIT + 2 * index) & 3];
}

bool target_from_elf(uint32_t flags, unsigned abi_version, Target *target, const char **name) {
    const uint8_t mach = flags & 0xff;
    for (size_t i = 0; i < G_N_ELEMENTS(processors); i++)
        if (processors[i].elf_mach == mach) {
            *target =
                target_with(&processors[i], elf_setting(flags, abi_version, 0), elf_setting(flags, abi_version, 1));
            *name = processors[i].name;
            return true;
        }
    g_autofree char *unknown = g_strdup_printf("AMD GPU 0x%02x", mach);
    *name = intern(unknown);
    for (size_t i = 0; i < G_N_ELEMENTS(unsupported); i++)
        if (unsupported[i].elf_mach == mach)
            *name = unsupported[i].name;
    return false;
}

const char *target_name(const Target *target) {
    static const char *const sramecc[] = {"", ":sramecc-", ":sramecc+"}, *const xnack[] = {"", ":xnack-", ":xnack+"};
    const Processor *processor = target->processor;
    g_autofree char *name = g_strconcat(processor->name, processor->has_sramecc ? sramecc[target->sramecc] : "",
                                        processor->has_xnack ? xnack[target->xnack] : "", NULL);
    return intern(name);
}

static bool settings_agree(Setting a, Setting b) {
    return a == b || a == SETTING_ANY || b == SETTING_ANY;
}

bool target_picks(const Target *wanted, const Target *offered) {
    return wanted->processor == offered->processor && settings_agree(wanted->xnack, offered->xnack) &&
           settings_agree(wanted->sramecc, offered->sramecc);
}

const char *const counter_names[COUNTER_COUNT] = {"vmcnt", "expcnt", "lgkmcnt"};

unsigned counter_limit(const Target *target, Counter counter) {
    if (counter == COUNTER_EXP)
        return 7;
    return counter == COUNTER_VM && target_in(target, SINCE(GFX9)) ? 63 : 15;
}

/* vmcnt is in bits 3:0 and, from gfx9 on, 15:14; expcnt in 6:4; lgkmcnt in 11:8. */
WaitCounts waitcnt_decode(const Target *target, uint16_t immediate) {
    const unsigned vm = (immediate & 15) | (immediate >> 14) << 4;
    return (WaitCounts){{vm & counter_limit(target, COUNTER_VM), immediate >> 4 & 7, immediate >> 8 & 15}};
}

uint16_t waitcnt_encode(const Target *target, WaitCounts counts) {
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        counts.count[counter] = MIN(counts.count[counter], counter_limit(target, counter));
    const unsigned vm = counts.count[COUNTER_VM];
    return (vm & 15) | (vm >> 4) << 14 | counts.count[COUNTER_EXP] << 4 | counts.count[COUNTER_LGKM] << 8;
}

unsigned longest_nop(const Target *target) {
    return target_in(target, SINCE(GFX9)) ? 16 : 8;
}
