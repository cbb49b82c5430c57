"""mfma_f16: B is stored transposed, as inference kernels keep their weights."""

import numpy as np

from wlkit.launch import Launch, Rng, Scalar, reads, uniform, writes
from wlkit.targets import since

AMD_TARGETS = since("gfx908")


def describe(rng: Rng, large: bool) -> Launch:
    m, n, k = (1024, 1024, 2048) if large else (64, 128, 96)
    a, b = uniform(rng, m, k, element="f16"), uniform(rng, n, k, element="f16")
    want = a.astype(np.float64) @ b.astype(np.float64).T
    return Launch((n // 64 * 256, m // 64), (256, 1), [
        reads("a", a), reads("b", b), writes("c", "f32", want, rtol=1e-6, atol=1.3e-7 * k),
        Scalar("u32", n), Scalar("u32", k // 4),
    ])
