"""mfma_fp8: quarters from -4 to 4, which both flavours of fp8 hold exactly, so the sums are exact too."""

import numpy as np

from wlkit.launch import Launch, Rng, Scalar, reads, writes
from wlkit.targets import since

AMD_TARGETS = since("gfx942")


def describe(rng: Rng, large: bool) -> Launch:
    m, n, k = (1024, 1024, 1024) if large else (64, 48, 96)
    a, b = ((rng.integers(-16, 17, (rows, k)) / 4).astype(np.float32) for rows in (m, n))
    return Launch((n // 16 * 64, m // 16), (64, 4), [
        reads("a", a), reads("b", b), writes("c", "f32", np.maximum(a @ b.T, 0)),
        Scalar("u32", n), Scalar("u32", k // 8),
    ])
