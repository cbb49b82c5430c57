"""kepler: nearly circular orbits, on which rounding errors grow slowly."""

import numpy as np

from wlkit.launch import Launch, Rng, Scalar, updates

DT = 1 / 64


def describe(rng: Rng, large: bool) -> Launch:
    n, steps = (65536, 128) if large else (256, 8)
    states = rng.uniform(-0.1, 0.1, (n, 4)) + [1, 0, 0, 1]
    position, velocity = states[:, :2].copy(), states[:, 2:].copy()
    for _ in range(steps):
        position += velocity * (DT / 2)
        velocity -= position * DT / np.linalg.norm(position, axis=1, keepdims=True) ** 3
        position += velocity * (DT / 2)
    return Launch((n,), (128,), [updates("states", states, np.hstack([position, velocity]), atol=1e-12),
                                 Scalar("u32", steps)])
