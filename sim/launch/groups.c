/* The workgroups of a dispatch: how many there are, and their ids. */
#include "sim/launch/launch.h"

unsigned dispatch_most_waves(const Dispatch *dispatch) {
    return dispatch_group_waves(dispatch, (uint32_t[3]){0});
}

void dispatch_axis_ids(const Dispatch *dispatch, uint64_t linear_id, uint32_t id[3]) {
    for (unsigned axis = 0; axis < 3; axis++) {
        id[axis] = linear_id % dispatch->group_counts[axis];
        linear_id /= dispatch->group_counts[axis];
    }
}

uint64_t dispatch_linear_id(const Dispatch *dispatch, const uint32_t id[3]) {
    return id[0] + dispatch->group_counts[0] * (id[1] + (uint64_t)dispatch->group_counts[1] * id[2]);
}

uint64_t dispatch_group_count(const Dispatch *dispatch) {
    const uint32_t *counts = dispatch->group_counts;
    return dispatch->only.count ?: (uint64_t)counts[0] * counts[1] * counts[2];
}

uint64_t dispatch_group_id(const Dispatch *dispatch, uint64_t index) {
    return dispatch->only.count ? dispatch->only.items[index] : index;
}
