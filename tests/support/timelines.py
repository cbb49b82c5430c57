"""Recorded runs, and the colours in pictures of them."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cli import GCNSIM, SOURCE, CliTest, gcnsim

FILES = SOURCE / "tests/viz/files"
HAS_SDL = (GCNSIM.parent / "gcnsim-screen.so").exists()
HAZARD, VALU, VMEM, LDS, HELP, LANE_ON = 0xff5257, 0x62c875, 0xf5b73e, 0xb98cff, 0x242b38, 0x5fd0c5
VMCNT_TRACK = 0xb5882f


class TraceTest(CliTest):
    def record(self, program: Path, *options: object) -> Path:
        trace = self.folder / "run.trace"
        self.assertLess(gcnsim("run", program, "--trace", trace, *options).status, 2)
        return trace

    def assert_spares_inputs(self, *command: object) -> None:
        """The command ends in the option that names its output, and must still write over its own."""
        for name, source in [("kernel.json", "waves.json"), ("kernel.s", "waits.s"), ("kernel", "waits.s")]:
            text = (FILES / source).read_text()
            path, link = self.write(name, text), self.folder / f"{name}.png"
            link.symlink_to(path)
            for output in (path, link):
                self.assert_refused(gcnsim(*command, output), "would be lost")
            self.assertEqual(path.read_text(), text)
        own = self.write("own.json", "")
        for _ in range(2):
            self.assert_status(gcnsim(*command, own), 0)
            self.assertGreater(own.stat().st_size, 0)


def unfilter(kinds: NDArray[np.uint8], rows: NDArray[np.uint8]) -> NDArray[np.int32]:
    """A pixel depends on those to its left and above, so each diagonal is worked out at once."""
    height, width, channels = rows.shape
    out = np.zeros((height + 1, width + 1, channels), np.int32)
    for diagonal in range(height + width - 1):
        y = np.arange(max(0, diagonal - width + 1), min(height, diagonal + 1))
        x = diagonal - y
        near = left, above, corner = out[y + 1, x], out[y, x + 1], out[y, x]
        paeth = np.choose(np.argmin([abs(left + above - corner - one) for one in near], axis=0), near)
        guess = np.choose(kinds[y, None], [0 * left, left, above, (left + above) // 2, paeth])
        out[y + 1, x + 1] = (rows[y, x] + guess) % 256
    return out[1:, 1:]


def read_png(path: Path) -> NDArray[np.int32]:
    """0xRRGGBB by row and column."""
    data, chunks = path.read_bytes()[8:], {b"IHDR": b"", b"IDAT": b""}
    while data:
        size, name = struct.unpack(">I4s", data[:8])
        chunks[name] = chunks.get(name, b"") + data[8:8 + size]
        data = data[12 + size:]
    width, height = struct.unpack(">II", chunks[b"IHDR"][:8])
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    pixels = unfilter(lines[:, 0], lines[:, 1:].reshape(height, width, -1))
    return pixels[..., 0] << 16 | pixels[..., 1] << 8 | pixels[..., 2]
