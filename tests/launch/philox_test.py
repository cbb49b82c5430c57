"""rocRAND's own Philox kernel, straight from the installed library, against Philox4x32-10 as Salmon et al. define it
in "Parallel random numbers: as easy as 1, 2, 3" (SC11)."""

import json
import unittest
from pathlib import Path

from cli import SOURCE, CliTest, gcnsim_json

EXAMPLE = SOURCE / "configs/examples/philox.json"
LAUNCH = json.loads(EXAMPLE.read_text())
WORD = 2**32


def philox(counter, key):
    a, b, c, d = (counter // WORD**i % WORD for i in range(4))
    key0, key1 = key
    for _ in range(10):
        (high0, low0), (high1, low1) = divmod(0xd2511f53 * a, WORD), divmod(0xcd9e8d57 * c, WORD)
        a, b, c, d = high1 ^ b ^ key0, low1, high0 ^ d ^ key1, low0
        key0, key1 = (key0 + 0x9e3779b9) % WORD, (key1 + 0xbb67ae85) % WORD
    return [a, b, c, d]


def stream(count, counter, key):
    return [word for block in range(count // 4 + 1) for word in philox(counter + block, key)][:count]


@unittest.skipUnless(Path(LAUNCH["program"]).exists(), "librocrand1 is not installed")
class Philox(CliTest):
    def assert_right(self, done):
        self.assert_status(done, 0)
        self.assertEqual([result["ok"] for result in done.report["buffers"]], [True])

    def test_the_example_gives_the_first_numbers(self):
        wanted = [int(word, 16) for word in LAUNCH["buffers"]["numbers"]["expect"]["values"]]
        self.assertEqual(wanted, stream(len(wanted), 0, (0, 0)))
        self.assert_right(gcnsim_json("run", EXAMPLE))

    def test_a_long_stream_from_any_counter_and_key(self):
        count, counter, key = 20003, 2**64 - 100, (0xdeadbeef, 12345)
        state = [{"u64": [hex(counter), 0]}, {"u32": [0] * 4}, {"u32": key}, {"u64": 0}]
        launch = self.write("philox.json", {
            **LAUNCH, "workgroups": 3, "args": [{"struct": state}, {"buffer": "numbers"}, {"u64": count}, {"u8": 0}],
            "buffers": {"numbers": {"type": "u32", "expect": {"values": stream(count, counter, key)}}}})
        for target in ("gfx803", "gfx906", "gfx90a"):
            with self.subTest(target):
                self.assert_right(gcnsim_json("run", launch, "--mcpu", target))


if __name__ == "__main__":
    unittest.main()
