"""bitonic: random keys, so half of the lanes swap at each step."""

import numpy as np

from wlkit.launch import Launch, Rng, updates

KEYS = 512


def describe(rng: Rng, large: bool) -> Launch:
    groups = 2048 if large else 2
    keys = rng.integers(0, 1 << 32, (groups, KEYS), dtype=np.uint32)
    return Launch((groups * KEYS // 2,), (KEYS // 2,), [updates("keys", keys, np.sort(keys))])
