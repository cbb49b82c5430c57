/* Making and freeing launches. */
#include "sim/launch/abi.h"
#include "sim/launch/buffer.h"

Region *launch_add_region(Launch *launch, const char *name, RegionKind kind, uint64_t size, Span at, Diag *diag) {
    Region *region = space_add(launch->space, name, kind, size, at, diag);
    if (region)
        *ARRAY_PUSH(&launch->regions) = region;
    return region;
}

static bool load_image(Launch *launch, Diag *diag) {
    const Program *program = launch->program;
    uint64_t end = 0;
    for (size_t i = 0; i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        end = MAX(end, segment->address + MIN(segment->size, UINT64_MAX - segment->address));
    }
    Region *image = launch_add_region(launch, "the program", REGION_IMAGE, end, (Span){program->file}, diag);
    for (size_t i = 0; image && i < program->segments.count; i++) {
        const Segment *segment = &program->segments.items[i];
        size_t size = 0;
        const void *bytes = segment->bytes ? g_bytes_get_data(segment->bytes, &size) : NULL;
        if (bytes)
            memcpy(image->bytes + segment->address, bytes, MIN(size, segment->size));
    }
    return image;
}

Launch *launch_create(const Program *program, bool bare, Diag *diag) {
    g_autoptr(Launch) launch = g_new(Launch, 1);
    *launch = (Launch){.program = (Program *)program, .borrows_program = true, .space = space_create(bare)};
    return load_image(launch, diag) ? g_steal_pointer(&launch) : NULL;
}

Dispatch *launch_add_dispatch(Launch *launch, const Function *entry, bool bare) {
    Dispatch *dispatch = ARRAY_PUSH(&launch->dispatches);
    *dispatch = (Dispatch){.launch = launch,
                           .program = launch->program,
                           .space = launch->space,
                           .entry = entry,
                           .entry_address = entry->address,
                           .grid = {WAVE_LANES, 1, 1},
                           .workgroup = {WAVE_LANES, 1, 1},
                           .group_counts = {1, 1, 1},
                           .bare = bare,
                           .pixel = entry->is_pixel_shader};
    return dispatch;
}

Launch *launch_bare(const Program *program, const Function *entry, Diag *diag) {
    Launch *launch = launch_create(program, true, diag);
    if (launch)
        abi_start_control(launch_add_dispatch(launch, entry, true));
    return launch;
}

void launch_free(Launch *launch) {
    if (!launch)
        return;
    for (size_t i = 0; i < launch->dispatches.count; i++) {
        Dispatch *dispatch = &launch->dispatches.items[i];
        ARRAY_FREE(&dispatch->only);
        ARRAY_FREE(&dispatch->presets);
        ARRAY_FREE(&dispatch->lane_values);
        ARRAY_FREE(&dispatch->lds_init);
    }
    for (size_t i = 0; i < launch->buffers.count; i++) {
        Buffer *buffer = &launch->buffers.items[i];
        g_free(buffer->name);
        g_free(buffer->save);
        g_bytes_unref(buffer->expect.wanted);
    }
    ARRAY_FREE(&launch->dispatches);
    ARRAY_FREE(&launch->buffers);
    ARRAY_FREE(&launch->regions);
    space_destroy(launch->space);
    if (!launch->borrows_program)
        program_free(launch->program);
    g_bytes_unref(launch->origin.text);
    g_free(launch->machine);
    g_free(launch);
}
