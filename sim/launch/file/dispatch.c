/* One dispatch of a launch file: its kernel, its grid and its sizes. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/order.h"
#include "sim/launch/entry.h"
#include "sim/launch/file/reader.h"

enum {
    MOST_GROUP_ITEMS = MAX_GROUP_WAVES * WAVE_LANES,
    MOST_GROUPS_RUN = 1 << 24,
    DEFAULT_STACK_BYTES = 16 << 10,
    MOST_SCRATCH_BYTES = 128 << 10, /* COMPUTE_TMPRING_SIZE gives a wave less than 8 MiB */
};

static uint32_t most_lds_bytes(const Target *target) {
    return target_in(target, SINCE(GFX950)) ? 160 << 10 : 64 << 10;
}

/* An item of `launches` takes what it leaves out from the top of the file. */
static const cJSON *setting(const LaunchReader *reader, const cJSON *item, const char *key) {
    const cJSON *own = json_get(item, key);
    return own ?: json_get(reader->json.root, key);
}

bool read_kernel_name(const LaunchReader *reader, const cJSON *item, const char **glob, Span *at) {
    const cJSON *kernel = setting(reader, item, "kernel");
    *glob = reader->default_kernel;
    *at = json_span(&reader->json, kernel ?: item);
    return json_string(&reader->json, kernel, glob);
}

/* One number, or a list of up to three. The rest keep their values. */
static bool read_axes(const Json *json, const cJSON *node, uint32_t least, uint32_t most, uint32_t values[3]) {
    if (!cJSON_IsArray(node))
        return json_u32(json, node, least, most, values);
    if (!json_array(json, node, 1, 3))
        return false;
    JSON_FOR_EACH (item, node)
        if (!json_u32(json, item, least, most, values++))
            return false;
    return true;
}

static bool read_workgroup(const Json *json, const cJSON *item, const cJSON *node, Dispatch *dispatch) {
    const Kernel *kernel = dispatch->entry->kernel;
    const uint32_t *required = kernel && kernel->required_workgroup[0] ? kernel->required_workgroup : NULL;
    uint32_t *size = dispatch->workgroup;
    if (!node && kernel && !required)
        return json_require(json, item, "workgroup");
    if (!node && required)
        memcpy(size, required, sizeof dispatch->workgroup);
    if (!read_axes(json, node, 1, MOST_GROUP_ITEMS, size))
        return false;
    const double items = (double)size[0] * size[1] * size[2];
    const unsigned most =
        kernel && kernel->max_workgroup ? MIN(kernel->max_workgroup, MOST_GROUP_ITEMS) : MOST_GROUP_ITEMS;
    if (items < 1 || items > most)
        return json_fail(json, node ?: item, "a workgroup of %.0f work-items; %s takes 1 to %u", items,
                         dispatch->entry->name, most);
    if (required && memcmp(size, required, sizeof dispatch->workgroup) != 0)
        return json_fail(json, node, "%s requires [%u, %u, %u]", dispatch->entry->name, required[0], required[1],
                         required[2]);
    return true;
}

static bool read_grid(const Json *json, const cJSON *item, const cJSON *node, Dispatch *dispatch) {
    if (!node && !dispatch->bare)
        return json_fail(json, item, "the key \"grid\" (work-items) or \"workgroups\" is missing");
    uint32_t given[3] = {1, 1, 1};
    if (!read_axes(json, node, 1, UINT32_MAX, given))
        return false;
    const bool counts_items = node && strcmp(node->string, "grid") == 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t items = (uint64_t)given[axis] * (counts_items ? 1 : dispatch->workgroup[axis]);
        if (items > UINT32_MAX)
            return json_fail(json, node, "%" PRIu64 " work-items in one dimension; the limit is %u", items, UINT32_MAX);
        dispatch->grid[axis] = items;
        dispatch->group_counts[axis] = (items - 1) / dispatch->workgroup[axis] + 1;
    }
    return true;
}

static int compare_ids(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return ORDER(a, b);
}

static bool read_group_id(const Json *json, const cJSON *node, const Dispatch *dispatch, uint64_t *linear) {
    const uint32_t *counts = dispatch->group_counts;
    if (!cJSON_IsArray(node))
        return json_integer(json, node, 0, (uint64_t)counts[0] * counts[1] * counts[2] - 1, linear);
    uint32_t id[3] = {0};
    if (!read_axes(json, node, 0, UINT32_MAX, id))
        return false;
    *linear = dispatch_linear_id(dispatch, id);
    return (id[0] < counts[0] && id[1] < counts[1] && id[2] < counts[2]) ||
           json_fail(json, node, "workgroup [%u, %u, %u] is outside the grid of [%u, %u, %u] workgroups", id[0], id[1],
                     id[2], counts[0], counts[1], counts[2]);
}

static bool read_only(const Json *json, const cJSON *grid, const cJSON *only, Dispatch *dispatch) {
    const uint32_t *counts = dispatch->group_counts;
    const double groups = (double)counts[0] * counts[1] * counts[2];
    if (groups > (only ? 0x1p63 : MOST_GROUPS_RUN))
        return json_fail(json, grid, "%.0f workgroups; the limit is %d, or 2^63 with \"only\"", groups,
                         MOST_GROUPS_RUN);
    if (!json_array(json, only, 1, MOST_GROUPS_RUN))
        return false;
    JSON_FOR_EACH (item, only)
        if (!read_group_id(json, item, dispatch, ARRAY_PUSH(&dispatch->only)))
            return false;
    ARRAY_SORT(&dispatch->only, compare_ids);
    for (size_t i = 1; i < dispatch->only.count; i++)
        if (dispatch->only.items[i] == dispatch->only.items[i - 1])
            return json_fail(json, only, "workgroup %" PRIu64 " is listed twice", dispatch->only.items[i]);
    return true;
}

static bool read_shape(const LaunchReader *reader, const cJSON *item, Dispatch *dispatch, unsigned *dimensions) {
    static const char *const grid_keys[] = {"grid", "workgroups", NULL};
    const Json *json = &reader->json;
    const cJSON *grid;
    if (!json_one_of(json, item, grid_keys, &grid) || (!grid && !json_one_of(json, json->root, grid_keys, &grid)) ||
        !read_workgroup(json, item, setting(reader, item, "workgroup"), dispatch) ||
        !read_grid(json, item, grid, dispatch))
        return false;
    *dimensions = MAX(cJSON_GetArraySize(grid), dispatch->grid[2] > 1 ? 3 : dispatch->grid[1] > 1 ? 2 : 1);
    return read_only(json, grid, setting(reader, item, "only"), dispatch);
}

static bool read_segment_sizes(const LaunchReader *reader, const cJSON *item, Dispatch *dispatch) {
    const Kernel *kernel = dispatch->bare ? &(const Kernel){0} : dispatch->entry->kernel;
    const uint32_t most_lds = most_lds_bytes(&dispatch->program->target);
    uint32_t lds = 0, stack = kernel->dynamic_stack ? DEFAULT_STACK_BYTES : 0;
    if (!json_u32(&reader->json, setting(reader, item, "lds"), 0, most_lds, &lds) ||
        !json_u32(&reader->json, setting(reader, item, "stack"), 0, MOST_SCRATCH_BYTES, &stack))
        return false;
    if (kernel->lds_bytes > most_lds || kernel->scratch_bytes > MOST_SCRATCH_BYTES - stack)
        return json_fail(
            &reader->json, item, "%s asks for %u bytes of LDS and %u + %u of scratch; the limits are %u and %d",
            dispatch->entry->name, kernel->lds_bytes, kernel->scratch_bytes, stack, most_lds, MOST_SCRATCH_BYTES);
    dispatch->lds_bytes = kernel->lds_bytes + lds;
    dispatch->scratch_bytes = (kernel->scratch_bytes + stack + 3) & ~3u;
    return true;
}

static bool check_lds(const LaunchReader *reader, const cJSON *item, const Dispatch *dispatch) {
    const Target *target = &dispatch->program->target;
    const cJSON *lds = setting(reader, item, "lds"), *args = setting(reader, item, "args");
    return dispatch->lds_bytes <= most_lds_bytes(target) ||
           json_fail(&reader->json,
                     lds    ? lds
                     : args ? args
                            : item,
                     "%u bytes of LDS in all; a workgroup on %s may have %u", dispatch->lds_bytes,
                     target->processor->name, most_lds_bytes(target));
}

static bool start_entry(const LaunchReader *reader, const cJSON *item, Dispatch *dispatch, unsigned dimensions) {
    const Json *json = &reader->json;
    const cJSON *args = setting(reader, item, "args");
    abi_start_control(dispatch);
    if (dispatch->bare)
        return !args || (cJSON_IsArray(args) && !args->child) ||
               json_fail(json, args,
                         "the program has no kernel descriptor to take arguments; pass values in \"registers\"");
    g_autoptr(GByteArray) arguments = read_kernel_arguments(reader, item, args, dispatch);
    return arguments &&
           abi_start_kernel(reader->launch, dispatch, dimensions, arguments, json_span(json, item), json->diag);
}

bool read_dispatch(const LaunchReader *reader, const cJSON *item) {
    static const char *const stages[] = {"compute", "pixel", NULL};
    const char *glob;
    Span at;
    if (!read_kernel_name(reader, item, &glob, &at))
        return false;
    const Function *entry = entry_find(reader->launch->program, glob, at, reader->json.diag);
    if (!entry)
        return false;
    Dispatch *dispatch = launch_add_dispatch(reader->launch, entry, !entry->kernel);
    unsigned stage = dispatch->pixel, dimensions;
    if (!json_choice(&reader->json, setting(reader, item, "stage"), stages, &stage))
        return false;
    dispatch->pixel = stage;
    return read_shape(reader, item, dispatch, &dimensions) && read_segment_sizes(reader, item, dispatch) &&
           start_entry(reader, item, dispatch, dimensions) &&
           read_registers(reader, setting(reader, item, "registers"), dispatch) &&
           read_texel(reader, setting(reader, item, "texel"), dispatch) &&
           read_lds_contents(reader, setting(reader, item, "attributes"), setting(reader, item, "lds_init"),
                             dispatch) &&
           check_lds(reader, item, dispatch);
}
