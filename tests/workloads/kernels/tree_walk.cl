/* A forest of decision trees: every lane goes its own way through the nodes, and leaves at its own depth. */
#include "../prelude.h"

#define FEATURES 16
#define NODES 1024

__kernel void tree_walk(__global const float *samples, __global const uint *features, __global const float *bounds,
                        __global uint *votes, uint trees)
{
    uint sample = get_global_id(0), sum = 0;

    for (uint root = 0; root < trees * NODES; root += NODES) {
        uint node = 1, feature;
        while ((feature = features[root + node]) < FEATURES)
            node = 2 * node + (samples[sample * FEATURES + feature] > bounds[root + node]);
        sum += feature;
    }
    votes[sample] = sum;
}
