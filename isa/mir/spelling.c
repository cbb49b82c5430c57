#include "isa/mir/spelling.h"

#include "isa/opcodes/names.h"

/* A row with only a name says something to LLVM alone. In a name, # stands for any number. */
static const struct {
    const char *name;
    Format format;
    uint32_t flags;
    unsigned form;
} suffixes[] = {
    {"e32"},
    {"e64", FORMAT_VOP3},
    {"sdwa", .flags = INST_SDWA},
    {"dpp", .flags = INST_DPP},
    {"OFFSET"},
    {"OFFEN", .flags = INST_OFFEN},
    {"IDXEN", .flags = INST_IDXEN},
    {"BOTHEN", .flags = INST_OFFEN | INST_IDXEN},
    {"ADDR64", .flags = INST_ADDR64},
    {"LDS", .flags = INST_LDS},
    {"TFE", .flags = INST_TFE},
    {"IMM", .flags = INST_IMMEDIATE_OFFSET},
    {"SGPR", .flags = INST_SCALAR_ADDRESS},
    {"SADDR", .flags = INST_SCALAR_ADDRESS},
    {"SVS", .flags = INST_SCALAR_ADDRESS | INST_OFFEN},
    {"ST", .form = FORM_NO_ADDRESS},
    {"DONE", .form = FORM_DONE},
    {"return", .flags = INST_RETURN},
    {"gfx9", .form = FORM_GFX9},
    {"opsel", .form = FORM_GFX9},
    {"RTN"},
    {"NORTN"},
    {"OPT"},
    {"V#"},
    {"f#"},
    {"gfx#"},
    {"gfx90a"},
    {"gfx"},
    {"si"},
    {"ci"},
    {"vi"},
    {"exact"},
    {"term"},
    {"soft"},
    {"mode"},
    {"pseudo"},
    {"sideeffects"},
    {"const"},
    {"ec"},
    {"agpr"},
    {"vgprcd"},
    {"mac"},
    {"16bank"},
    {"indirect"},
    {"read"},
    {"write"},
    {"pad"},
    {"s"},
    {"nop"},
};

typedef struct Renaming {
    Opcode written, meant;
} Renaming;

/* Without _gfx9 these names keep their gfx8 meaning. */
static const Renaming legacy_names[] = {
    {OP_V_MAD_F16, OP_V_MAD_LEGACY_F16},
    {OP_V_MAD_U16, OP_V_MAD_LEGACY_U16},
    {OP_V_MAD_I16, OP_V_MAD_LEGACY_I16},
    {OP_V_FMA_F16, OP_V_FMA_LEGACY_F16},
    {OP_V_DIV_FIXUP_F16, OP_V_DIV_FIXUP_LEGACY_F16},
    {OP_V_INTERP_P2_F16, OP_V_INTERP_P2_LEGACY_F16},
};

static const Renaming carrying_names[] = {{OP_V_ADD_I32, OP_V_ADD_CO_U32}, {OP_V_SUB_I32, OP_V_SUB_CO_U32}};

static Opcode renamed(Opcode opcode, const Renaming *renamings, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (renamings[i].written == opcode)
            return renamings[i].meant;
    return opcode;
}

static bool take_suffix(Slice word, Spelling *spelling) {
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *name = suffixes[i].name;
        const size_t stem = strcspn(name, "#");
        if (strncmp(word.start, name, stem) != 0)
            continue;
        Slice rest = {word.start + stem, word.end};
        uint64_t number;
        if ((name[stem] && !slice_take_number(&rest, &number)) || !slice_is_empty(rest))
            continue;
        spelling->format |= suffixes[i].format;
        spelling->flags |= suffixes[i].flags;
        spelling->form |= suffixes[i].form;
        return true;
    }
    return false;
}

bool spelling_read(const Target *target, const char *name, Spelling *spelling) {
    *spelling = (Spelling){0};
    g_autofree char *stem = g_strdup(name);
    while (!(spelling->opcode = opcode_find(NULL, stem))) {
        char *last = strrchr(stem, '_');
        if (!last || !take_suffix(slice_of(last + 1), spelling))
            return false;
        *last = '\0';
    }
    if (!(spelling->form & FORM_GFX9))
        spelling->opcode = renamed(spelling->opcode, legacy_names, G_N_ELEMENTS(legacy_names));
    if (strstr(name, "_e32") || spelling->flags & (INST_SDWA | INST_DPP))
        spelling->opcode = renamed(spelling->opcode, carrying_names, G_N_ELEMENTS(carrying_names));
    const OpInfo *info = &op_table[spelling->opcode];
    if (info->format == FORMAT_SCRATCH && !(spelling->flags & INST_SCALAR_ADDRESS || spelling->form & FORM_NO_ADDRESS))
        spelling->flags |= INST_OFFEN;
    if (info->traits & MOVES_LDS)
        spelling->flags |= INST_LDS;
    if (info->flags & OPF_GWS)
        spelling->flags |= INST_GDS;
    if (!spelling->format || info->format == FORMAT_VOP3P || info->unit != UNIT_VALU)
        spelling->format = strstr(name, "_e32") ? opcode_encoding(target, spelling->opcode).format : info->format;
    return true;
}

Spelling spelling_with_results(Spelling spelling, unsigned result_count) {
    if (result_count == 2)
        spelling.opcode = renamed(spelling.opcode, carrying_names, G_N_ELEMENTS(carrying_names));
    return spelling;
}
