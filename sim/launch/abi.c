#include "sim/launch/abi.h"

#include <string.h>

#include "sim/memory/ops/descriptor.h"

enum {
    RSRC1_FLOAT_MODE_SHIFT = 12,
    RSRC1_DX10_CLAMP = 1 << 21,
    RSRC1_IEEE = 1 << 23,
    RSRC1_FP16_OVERFLOW = 1 << 26,

    RSRC2_PRIVATE_SEGMENT = 1 << 0,
    RSRC2_USER_SGPRS_SHIFT = 1,
    RSRC2_GROUP_X = 1 << 7, /* then Y, Z and the group's info */
    RSRC2_ITEM_IDS_SHIFT = 11,

    /* The last dword of a buffer descriptor. */
    BUFFER_FORMAT_32_FLOAT = 4 << 15 | 7 << 12,
    BUFFER_PER_LANE_DWORDS = 1 << 19 | 3 << 21 | 1 << 23, /* elements of 4 bytes, an index stride of 64, add_tid */

    MODE_KEEP_DENORMALS = 0xf << MODE_DENORM_SHIFT,
};

#define BUFFER_SWIZZLE (UINT64_C(1) << 63)

/* hsa_kernel_dispatch_packet_t */
typedef struct Packet {
    uint16_t header, dimensions, workgroup[3], reserved;
    uint32_t grid[3], scratch_bytes, lds_bytes;
    uint64_t descriptor, arguments, reserved_address, completion_signal;
} Packet;

enum { PACKET_KERNEL_DISPATCH = 2, PACKET_BARRIER = 1 << 8 };

/* amd_queue_t, as far as kernels read it. */
typedef struct HsaQueue {
    uint8_t before[64];
    uint32_t shared_aperture, private_aperture;
    uint8_t after[184];
} HsaQueue;

typedef struct Runtime {
    Packet packet;
    HsaQueue queue;
} Runtime;

void abi_raw_buffer(uint64_t address, uint64_t size, uint32_t descriptor[4]) {
    memcpy(descriptor, &address, sizeof address);
    descriptor[2] = MIN(size, UINT32_MAX);
    descriptor[3] = SELECT_XYZW | BUFFER_FORMAT_32_FLOAT;
}

void dispatch_preset(Dispatch *dispatch, Reg reg, PresetSource source, uint32_t value) {
    *ARRAY_PUSH(&dispatch->presets) = (Preset){reg, source, value};
}

static void preset_pair(Dispatch *dispatch, Reg reg, uint64_t value) {
    dispatch_preset(dispatch, reg, PRESET_VALUE, (uint32_t)value);
    dispatch_preset(dispatch, reg + 1, PRESET_VALUE, value >> 32);
}

static uint32_t starting_mode(const Dispatch *dispatch) {
    if (!dispatch->entry->kernel)
        return MODE_KEEP_DENORMALS | MODE_DX10_CLAMP | (dispatch->pixel ? 0 : MODE_IEEE);
    const uint32_t rsrc1 = dispatch->entry->kernel->rsrc1;
    return (rsrc1 >> RSRC1_FLOAT_MODE_SHIFT & 0xff) | (rsrc1 & RSRC1_DX10_CLAMP ? MODE_DX10_CLAMP : 0) |
           (rsrc1 & RSRC1_IEEE ? MODE_IEEE : 0) | (rsrc1 & RSRC1_FP16_OVERFLOW ? MODE_FP16_OVERFLOW : 0);
}

void abi_start_control(Dispatch *dispatch) {
    preset_pair(dispatch, REG_EXEC, ALL_LANES);
    dispatch_preset(dispatch, REG_MODE, PRESET_VALUE, starting_mode(dispatch));
}

/* Those not listed are zero: the global offsets, and the buffers of host services that nothing here provides. */
static void fill_hidden_arguments(const Dispatch *dispatch, unsigned dimensions, uint64_t queue,
                                  GByteArray *arguments) {
    const Kernel *kernel = dispatch->entry->kernel;
    const uint32_t *grid = dispatch->grid, *group = dispatch->workgroup;
    const struct {
        const char *kind;
        uint64_t value;
    } values[] = {
        {"hidden_block_count_x", grid[0] / group[0]},
        {"hidden_block_count_y", grid[1] / group[1]},
        {"hidden_block_count_z", grid[2] / group[2]},
        {"hidden_group_size_x", group[0]},
        {"hidden_group_size_y", group[1]},
        {"hidden_group_size_z", group[2]},
        {"hidden_remainder_x", grid[0] % group[0]},
        {"hidden_remainder_y", grid[1] % group[1]},
        {"hidden_remainder_z", grid[2] % group[2]},
        {"hidden_grid_dims", dimensions},
        {"hidden_dynamic_lds_size", dispatch->lds_bytes - kernel->lds_bytes},
        {"hidden_private_base", PRIVATE_APERTURE},
        {"hidden_shared_base", SHARED_APERTURE},
        {"hidden_queue_ptr", queue},
    };
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = &kernel->arguments.items[i];
        for (size_t row = 0; row < G_N_ELEMENTS(values); row++)
            if (strcmp(argument->kind, values[row].kind) == 0 &&
                (uint64_t)argument->offset + argument->size <= arguments->len)
                memcpy(arguments->data + argument->offset, &values[row].value, MIN(argument->size, sizeof(uint64_t)));
    }
}

/* Returns the SGPR after the user SGPRs. */
static Reg preset_user_sgprs(Dispatch *dispatch, uint64_t runtime, const Region *arguments) {
    const Kernel *kernel = dispatch->entry->kernel;
    const Target *target = &dispatch->program->target;
    /* With add_tid, gfx8 and later take the format's bits as part of the stride. */
    const uint64_t scratch_format =
        SELECT_XYZW | BUFFER_PER_LANE_DWORDS | (target_in(target, SINCE(GFX8)) ? 0 : BUFFER_FORMAT_32_FLOAT);
    const unsigned group_count_dwords = dispatch->program->code_object_version <= 2;
    const struct {
        unsigned dwords;
        uint64_t values[2];
    } by_property_bit[] = {
        {4, {SCRATCH_ADDRESS | BUFFER_SWIZZLE, UINT32_MAX | scratch_format << 32}},
        {2, {runtime + offsetof(Runtime, packet)}},
        {2, {runtime + offsetof(Runtime, queue)}},
        {2, {arguments->address}},
        {2, {dispatch->launch->dispatches.count - 1}},
        {2, {target_in(target, SINCE(GFX9)) ? SCRATCH_ADDRESS : (uint64_t)dispatch->scratch_bytes << 32}},
        {1, {dispatch->scratch_bytes}},
        {group_count_dwords, {dispatch->group_counts[0]}},
        {group_count_dwords, {dispatch->group_counts[1]}},
        {group_count_dwords, {dispatch->group_counts[2]}},
    };
    const Reg end = REG_S0 + (kernel->rsrc2 >> RSRC2_USER_SGPRS_SHIFT & 0x1f);
    Reg next = REG_S0;
    for (unsigned bit = 0; bit < G_N_ELEMENTS(by_property_bit); bit++)
        for (unsigned i = 0; kernel->code_properties >> bit & 1 && i < by_property_bit[bit].dwords && next < end; i++)
            dispatch_preset(dispatch, next++, PRESET_VALUE, by_property_bit[bit].values[i / 2] >> i % 2 * 32);
    for (unsigned i = 0; i < kernel->preload_count && next < end; i++) {
        uint32_t dword = 0;
        space_read(dispatch->space, arguments->address + sizeof dword * (kernel->preload_offset + i), &dword,
                   sizeof dword);
        dispatch_preset(dispatch, next++, PRESET_VALUE, dword);
    }
    return end;
}

static void preset_system_registers(Dispatch *dispatch, Reg next) {
    const uint32_t rsrc2 = dispatch->entry->kernel->rsrc2;
    const Target *target = &dispatch->program->target;
    for (PresetSource source = PRESET_GROUP_X; source <= PRESET_GROUP_INFO; source++)
        if (rsrc2 & RSRC2_GROUP_X << (source - PRESET_GROUP_X))
            dispatch_preset(dispatch, next++, source, 0);
    if (target_in(target, SINCE(GFX942)))
        preset_pair(dispatch, REG_FLAT_SCRATCH, SCRATCH_ADDRESS);
    else if (rsrc2 & RSRC2_PRIVATE_SEGMENT)
        dispatch_preset(dispatch, next, PRESET_VALUE, 0); /* the wave's offset into scratch */

    static const PresetSource packed[] = {PRESET_ITEM_X, PRESET_ITEM_XY, PRESET_ITEM_XYZ};
    const unsigned last_axis = MIN(rsrc2 >> RSRC2_ITEM_IDS_SHIFT & 3, 2);
    if (target_in(target, SINCE(GFX90A)))
        dispatch_preset(dispatch, REG_V0, packed[last_axis], 0);
    else
        for (unsigned axis = 0; axis <= last_axis; axis++)
            dispatch_preset(dispatch, REG_V0 + axis, PRESET_ITEM_X + axis, 0);
}

bool abi_start_kernel(Launch *launch, Dispatch *dispatch, unsigned dimensions, GByteArray *arguments, Span at,
                      Diag *diag) {
    const Kernel *kernel = dispatch->entry->kernel;
    Region *runtime =
        launch_add_region(launch, "the dispatch packet and queue", REGION_RUNTIME, sizeof(Runtime), at, diag);
    Region *kernarg =
        runtime ? launch_add_region(launch, "the kernel arguments", REGION_RUNTIME, arguments->len, at, diag) : NULL;
    if (!kernarg)
        return false;
    fill_hidden_arguments(dispatch, dimensions, runtime->address + offsetof(Runtime, queue), arguments);
    space_write(launch->space, kernarg->address, arguments->data, arguments->len);
    *(Runtime *)runtime->bytes = (Runtime){
        .packet = {.header = PACKET_KERNEL_DISPATCH | PACKET_BARRIER,
                   .dimensions = dimensions,
                   .workgroup = {dispatch->workgroup[0], dispatch->workgroup[1], dispatch->workgroup[2]},
                   .grid = {dispatch->grid[0], dispatch->grid[1], dispatch->grid[2]},
                   .scratch_bytes = dispatch->scratch_bytes,
                   .lds_bytes = dispatch->lds_bytes,
                   .descriptor = IMAGE_ADDRESS + kernel->descriptor_address,
                   .arguments = kernarg->address},
        .queue = {.shared_aperture = SHARED_APERTURE, .private_aperture = PRIVATE_APERTURE},
    };
    preset_system_registers(dispatch, preset_user_sgprs(dispatch, runtime->address, kernarg));
    if (kernel->preload_count)
        dispatch->entry_address += PRELOAD_PROLOGUE_BYTES;
    return true;
}
