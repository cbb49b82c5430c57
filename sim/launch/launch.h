/* What to run: a program, its memory, and the dispatches to make. */
#pragma once

#include "isa/readers/input.h"
#include "sim/exec/wave.h"
#include "sim/memory/space.h"

typedef struct Launch Launch;

/* Where a register's starting value comes from. */
typedef enum PresetSource {
    PRESET_VALUE,
    PRESET_GROUP_X,
    PRESET_GROUP_Y,
    PRESET_GROUP_Z,
    PRESET_GROUP_INFO, /* the first-wave flag and the number of waves */
    PRESET_ITEM_X,     /* the rest are for vector registers */
    PRESET_ITEM_Y,
    PRESET_ITEM_Z,
    PRESET_ITEM_XY, /* packed, ten bits each */
    PRESET_ITEM_XYZ,
    PRESET_LANES, /* `value` is an index into Dispatch.lane_values */
} PresetSource;

typedef struct Preset {
    Reg reg;
    uint16_t source; /* PresetSource */
    uint32_t value;
} Preset;

/* One kernel over one grid. From `entry_address` on it is plain data, and all that starting a wave depends on. */
struct Dispatch {
    const Launch *launch;
    const Program *program;
    Space *space;
    const Function *entry;
    uint64_t entry_address; /* past the prologue that stands in for argument preloading, if it has one */
    uint32_t grid[3], workgroup[3], group_counts[3];
    ARRAY(uint64_t) only;   /* the linear ids of the groups to run, rising; empty for all */
    uint32_t lds_bytes;     /* static and dynamic */
    uint32_t scratch_bytes; /* for a work-item */
    bool bare;              /* no descriptor: its registers, LDS and scratch count as inputs, and have no bounds */
    bool pixel;
    uint32_t texel[4];           /* what every image instruction reads */
    ARRAY(Preset) presets;       /* in order: a later one wins */
    ARRAY(uint32_t) lane_values; /* WAVE_LANES for each PRESET_LANES */
    ARRAY(uint8_t) lds_init;     /* LDS starts with these bytes */
};

struct Launch {
    Program *program;
    bool borrows_program;
    Space *space;
    ARRAY(struct Buffer) buffers;
    ARRAY(const Region *) regions; /* all of the space's, in the order they were added */
    char *machine;                 /* the launch file's, with a path resolved; or NULL */
    ARRAY(Dispatch) dispatches;
    struct {
        const char *path, *function; /* interned */
        GBytes *text;                /* NULL if there was no launch file */
    } origin;
};

/* Reads a launch file, or makes one wave of a bare program; `function` (a glob, or NULL) then picks its entry.
 * NULL on failure. */
Launch *launch_load(const char *path, const ReadOptions *options, const char *function, Diag *diag);

/* One wave of `entry`, as a bare program. Borrows `program`. */
Launch *launch_bare(const Program *program, const Function *entry, Diag *diag);

/* Gives the memory of a launch file its starting contents again, for which it reads the files again. */
bool launch_rewind(Launch *launch, Diag *diag);

void launch_free(Launch *launch); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

/* After the run: compares the buffers that have `expect` into `report`, and writes those that have `save`. */
bool launch_finish(const Launch *launch, unsigned threads, Report *report, Diag *diag);

/* The waves in the workgroup with this id; one at the grid's edge may have fewer. */
unsigned dispatch_group_waves(const Dispatch *dispatch, const uint32_t id[3]);

/* The VGPRs and AGPRs that start with a value end below these. */
void dispatch_registers_needed(const Dispatch *dispatch, unsigned *vgpr_count, unsigned *agpr_count);

/* Gives a new wave what the ABI and `registers` promise, MODE and EXEC too, and clears the `unset` marks of those.
 * The caller has set `group` and `index`, and made every register zero and (unless bare) unset. `vgpr_count` is for
 * vector_index. Runs once for each wave, so it is quick. */
void dispatch_start_wave(const Dispatch *dispatch, Wave *wave, unsigned vgpr_count);

/* Puts the launch file's starting contents, such as a pixel shader's attributes, in a started group's LDS. */
void dispatch_start_group(const Dispatch *dispatch, Workgroup *group);

/* In a full workgroup. */
unsigned dispatch_most_waves(const Dispatch *dispatch);

/* From a workgroup's linear id to its id on each axis, and back. */
void dispatch_axis_ids(const Dispatch *dispatch, uint64_t linear_id, uint32_t id[3]);
uint64_t dispatch_linear_id(const Dispatch *dispatch, const uint32_t id[3]);

/* How many workgroups the dispatch runs, and the linear id of each. */
uint64_t dispatch_group_count(const Dispatch *dispatch);
uint64_t dispatch_group_id(const Dispatch *dispatch, uint64_t index);
