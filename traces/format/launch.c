/* The memory's layout, each dispatch, and its code. */
#include <string.h>

#include "sim/launch/abi.h"
#include "sim/launch/buffer.h"
#include "sim/memory/space_layout.h"
#include "traces/format/codes.h"
#include "traces/format/description.h"

enum { MOST_OWN_BYTES = 1 << 20 }; /* of LDS, or of a work-item's scratch: more than any target has */

static const char *type_name_of(const Launch *launch, const Region *region) {
    for (size_t i = 0; i < launch->buffers.count; i++)
        if (launch->buffers.items[i].region == region)
            return launch->buffers.items[i].type->name;
    return "";
}

GVariant *regions_store(const Launch *launch) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayytts)"));
    for (size_t i = 0; i < launch->regions.count; i++) {
        const Region *region = launch->regions.items[i];
        if (region->kind != REGION_IMAGE)
            g_variant_builder_add(&list, "(^ayytts)", region->name, code_of(&region_kind_codes, region->kind),
                                  region->address, region->size, type_name_of(launch, region));
    }
    return g_variant_new("(ba(ayytts))", launch->space->open, &list);
}

Launch *regions_load(GVariant *stored, const Program *program, const char *path, Diag *diag) {
    gboolean open;
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(stored, "(ba*)", &open, &list);
    g_autoptr(Launch) launch = launch_create(program, open, diag);
    uint8_t kind;
    const char *type_name;
    for (Region wanted; launch && g_variant_iter_next(list, "(^&ayytt&s)", &wanted.name, &kind, &wanted.address,
                                                      &wanted.size, &type_name);) {
        wanted.kind = value_of_code(&region_kind_codes, kind);
        Region *region = space_add_at(launch->space, &wanted, (Span){path}, diag);
        if (!region)
            return NULL;
        *ARRAY_PUSH(&launch->regions) = region;
        const ElementType *type = element_type(type_name, &program->target);
        if (type)
            *ARRAY_PUSH(&launch->buffers) =
                (Buffer){g_strdup(region->name), type, region->size * 8 / type->bits, region};
    }
    return g_steal_pointer(&launch);
}

/* As GVariant lays out an element of LISTING_TYPE. */
typedef struct StoredOp {
    uint64_t address;
    uint32_t line, cycles;
    uint8_t pipe, vmcnt, expcnt, lgkmcnt;
    uint32_t reserved;
} StoredOp;

GVariant *listing_store(const Job *job) {
    const InstList *insts = &job->code->insts;
    g_autofree StoredOp *ops = g_new(StoredOp, insts->count);
    for (size_t i = 0; i < insts->count; i++) {
        const Step *step = &job->steps[i];
        const uint8_t *raises = step->raises.count;
        const uint64_t address = insts->items[i].address;
        ops[i] = (StoredOp){address,
                            program_line(job->code->dispatch->program, address),
                            step->cycles,
                            code_of(&pipe_codes, step->pipe),
                            raises[COUNTER_VM],
                            raises[COUNTER_EXP],
                            raises[COUNTER_LGKM]};
    }
    return g_variant_new_fixed_array(G_VARIANT_TYPE(&LISTING_TYPE[1]), ops, insts->count, sizeof *ops);
}

/* Finds a listing's instructions in their order, reading each function once. */
typedef struct InstFinder {
    const Dispatch *dispatch;
    const Function *function;
    InstList body;
    size_t next;
} InstFinder;

static const Inst *find_inst(InstFinder *finder, const StoredOp *op) {
    enum { LONGEST_EXPANSION = 1024 };
    const Program *program = finder->dispatch->program;
    const bool by_line = program->kind == PROGRAM_MIR;
    const Function *function = by_line ? finder->dispatch->entry : program_function_at(program, op->address);
    if (!function || (finder->function && function < finder->function))
        return NULL;
    if (function != finder->function) {
        function_read(program, function, &finder->body);
        finder->function = function;
        finder->next = 0;
    }
    for (size_t i = finder->next; i < MIN(finder->body.count, finder->next + LONGEST_EXPANSION); i++) {
        const Inst *inst = &finder->body.items[i];
        if (by_line ? program_line(program, inst->address) == op->line : inst->address == op->address) {
            finder->next = i + 1;
            return inst;
        }
    }
    return NULL;
}

void listing_load(GVariant *stored, const Dispatch *dispatch, Listing *listing) {
    size_t count;
    const StoredOp *ops = g_variant_get_fixed_array(stored, &count, sizeof *ops);
    InstFinder finder = {dispatch};
    uint64_t cycles = 0;
    ARRAY_RESERVE(&listing->insts, count);
    for (size_t i = 0; i < count; i++) {
        const StoredOp *op = &ops[i];
        const Inst *found = find_inst(&finder, op);
        if (found && op->cycles == 0 && inst_info(found)->unit != UNIT_NONE)
            found = NULL; /* the code ends here, and what follows is out of reach */
        *ARRAY_PUSH(&listing->addresses) = op->address;
        Inst *inst = ARRAY_PUSH(&listing->insts);
        *inst = found ? *found : (Inst){.opcode = OP_UNREACHABLE, .address = op->address};
        *ARRAY_PUSH(&listing->ops) = (TraceOp){
            .inst = inst,
            .pipe = value_of_code(&pipe_codes, op->pipe),
            .cycles = op->cycles,
            .cycles_before = cycles,
            .raises = {{[COUNTER_VM] = op->vmcnt, [COUNTER_EXP] = op->expcnt, [COUNTER_LGKM] = op->lgkmcnt}},
            .writes_exec = inst_writes_exec(inst),
        };
        cycles += op->cycles;
    }
    ARRAY_FREE(&finder.body);
}

void listing_clear(Listing *listing) {
    ARRAY_FREE(&listing->insts);
    ARRAY_FREE(&listing->addresses);
    ARRAY_FREE(&listing->ops);
    ARRAY_FREE(&listing->steps);
}

/* As GVariant lays out a "(qyu)". */
typedef struct StoredPreset {
    uint16_t code;
    uint8_t source, padding;
    uint32_t value;
} StoredPreset;

static GVariant *presets_store(const Dispatch *dispatch) {
    g_autofree StoredPreset *stored = g_new(StoredPreset, dispatch->presets.count);
    for (size_t i = 0; i < dispatch->presets.count; i++) {
        const Preset *preset = &dispatch->presets.items[i];
        stored[i] =
            (StoredPreset){register_code(preset->reg), code_of(&preset_codes, preset->source), 0, preset->value};
    }
    return g_variant_new_fixed_array(G_VARIANT_TYPE("(qyu)"), stored, dispatch->presets.count, sizeof *stored);
}

GVariant *job_store(const Job *job, uint32_t listing, uint64_t end) {
    const Dispatch *dispatch = job->code->dispatch;
    const uint32_t *grid = dispatch->grid, *group = dispatch->workgroup, *texel = dispatch->texel;
    return g_variant_new("(ut(uuu)(uuu)uubb(uuuu)***utt)",
                         (uint32_t)(dispatch->entry - dispatch->program->functions.items),
                         dispatch->entry_address - dispatch->entry->address, grid[0], grid[1], grid[2], group[0],
                         group[1], group[2], dispatch->lds_bytes, dispatch->scratch_bytes, dispatch->bare,
                         dispatch->pixel, texel[0], texel[1], texel[2], texel[3], presets_store(dispatch),
                         g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, dispatch->lane_values.items,
                                                   dispatch->lane_values.count, sizeof(uint32_t)),
                         bytes_store(dispatch->lds_init.items, dispatch->lds_init.count), listing, job->start, end);
}

#define ARRAY_LOAD(array, stored)                                                                                      \
    ((array)->items = g_memdup2(g_variant_get_data(stored), g_variant_get_size(stored)),                               \
     (array)->count = (array)->capacity = g_variant_get_size(stored) / sizeof *(array)->items)

static bool presets_load(GVariantIter *list, Dispatch *dispatch) {
    uint16_t code;
    uint8_t source;
    for (Preset preset; g_variant_iter_next(list, "(qyu)", &code, &source, &preset.value);) {
        preset.source = value_of_code(&preset_codes, source);
        if (!register_of_code(code, &preset.reg) || (preset.reg < REG_V0 && preset.source >= PRESET_ITEM_X) ||
            (preset.source == PRESET_LANES && (uint64_t)preset.value + WAVE_LANES > dispatch->lane_values.count))
            return false;
        *ARRAY_PUSH(&dispatch->presets) = preset;
    }
    return true;
}

static bool count_groups(Dispatch *dispatch) {
    uint64_t items = 1, groups = 1;
    for (int axis = 0; axis < 3; axis++) {
        items *= dispatch->workgroup[axis];
        if (items == 0 || items > MAX_GROUP_WAVES * WAVE_LANES || dispatch->grid[axis] == 0)
            return false;
        dispatch->group_counts[axis] = (dispatch->grid[axis] - 1) / dispatch->workgroup[axis] + 1;
        if (!g_uint64_checked_mul(&groups, groups, dispatch->group_counts[axis]))
            return false;
    }
    return true;
}

bool job_load(GVariant *stored, Launch *launch, TraceJob *job, uint32_t *listing) {
    uint32_t function;
    g_variant_get_child(stored, 0, "u", &function);
    if (function >= launch->program->functions.count)
        return false;
    Dispatch *dispatch = launch_add_dispatch(launch, &launch->program->functions.items[function], false);
    uint32_t *grid = dispatch->grid, *group = dispatch->workgroup, *texel = dispatch->texel;
    uint64_t entry_offset;
    gboolean bare, pixel;
    g_autoptr(GVariantIter) presets = NULL;
    g_autoptr(GVariant) lane_values = NULL;
    g_autoptr(GVariant) lds_init = NULL;
    g_variant_get(stored, "(ut(uuu)(uuu)uubb(uuuu)a***utt)", NULL, &entry_offset, &grid[0], &grid[1], &grid[2],
                  &group[0], &group[1], &group[2], &dispatch->lds_bytes, &dispatch->scratch_bytes, &bare, &pixel,
                  &texel[0], &texel[1], &texel[2], &texel[3], &presets, &lane_values, &lds_init, listing, &job->start,
                  &job->end);
    dispatch->entry_address += entry_offset;
    dispatch->bare = bare;
    dispatch->pixel = pixel;
    ARRAY_LOAD(&dispatch->lane_values, lane_values);
    ARRAY_LOAD(&dispatch->lds_init, lds_init);
    return presets_load(presets, dispatch) && count_groups(dispatch) && job->start <= job->end &&
           MAX(dispatch->lds_bytes, dispatch->scratch_bytes) <= MOST_OWN_BYTES && (bare || dispatch->entry->kernel);
}
