"""group_by: low keys are much more common than high ones."""

import numpy as np

from wlkit.launch import Launch, Rng, Scalar, reads, writes

KEYS = 128


def describe(rng: Rng, large: bool) -> Launch:
    groups, each = (1024, 8000) if large else (3, 500)
    keys = rng.integers(0, KEYS, (2, groups, each), dtype=np.uint32).min(axis=0)
    values = rng.integers(0, 100_000, (groups, each), dtype=np.uint32)
    totals = np.zeros((groups, 3, KEYS), np.uint32)
    where = (np.arange(groups)[:, None], keys)
    np.add.at(totals[:, 0], where, 1)
    np.add.at(totals[:, 1], where, values)
    np.maximum.at(totals[:, 2], where, values)
    return Launch((groups * KEYS,), (KEYS,), [reads("rows", np.stack([keys, values], axis=-1)),
                                              writes("totals", "u32", totals), Scalar("u32", each)])
