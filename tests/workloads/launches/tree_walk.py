"""tree_walk: one node in nine is a leaf, and so is all of the last level."""

import numpy as np

from wlkit.launch import Launch, Rng, Scalar, reads, uniform, writes

FEATURES, NODES = 16, 1024


def describe(rng: Rng, large: bool) -> Launch:
    n, trees = (65536, 32) if large else (256, 3)
    samples, bounds = uniform(rng, n, FEATURES), uniform(rng, trees, NODES)
    features = rng.integers(0, FEATURES + 2, (trees, NODES), dtype=np.uint32)
    features[:, NODES // 2:] += FEATURES
    votes = np.zeros(n, np.uint32)
    for feature, bound in zip(features, bounds):
        node = np.ones(n, np.int64)
        while (inner := np.flatnonzero(feature[node] < FEATURES)).size:
            node[inner] = 2 * node[inner] + (samples[inner, feature[node[inner]]] > bound[node[inner]])
        votes += feature[node]
    return Launch((n,), (256,), [reads("samples", samples), reads("features", features), reads("bounds", bounds),
                                 writes("votes", "u32", votes), Scalar("u32", trees)])
