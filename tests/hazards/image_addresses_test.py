"""Holds the registers that an image instruction is taken to use against those that llc gives it."""

import itertools
import re
import unittest
from pathlib import Path
from typing import Iterator

from cli import CliTest, call, gcnsim, gcnsim_json

MCPU = "gfx900:xnack-"
MOST_ADDRESSES = 12
# LLVM's name for a kind of image: its coordinates and its slopes.
SAMPLED = {"1d": (1, 2), "2d": (2, 4), "3d": (3, 6), "cube": (3, 4), "1darray": (2, 2), "2darray": (3, 4)}
MULTISAMPLED = {"2dmsaa": 3, "2darraymsaa": 4}
LEVELS = ["", ".cl", ".l", ".b", ".b.cl", ".lz"]
SLOPES = [".d", ".d.cl", ".cd", ".cd.cl"]
SAMPLER = "<8 x i32> %image, <4 x i32> %sampler, i1 0"

Use = tuple[str, list[str], str]  # an intrinsic, the types of its address, and its descriptors


def uses(real: str, whole: str) -> Iterator[Use]:
    for kind, (coordinates, slopes) in SAMPLED.items():
        yield f"load.{kind}", [whole] * coordinates, "<8 x i32> %image"
        yield f"load.mip.{kind}", [whole] * (coordinates + 1), "<8 x i32> %image"
        yield f"getresinfo.{kind}", [whole], "<8 x i32> %image"
        yield f"getlod.{kind}", [real] * coordinates, SAMPLER
        forms = [("sample", level) for level in LEVELS + SLOPES]
        forms += [("gather4", level) for level in LEVELS if kind in ("2d", "cube", "2darray")]
        for (stem, level), compare, offset in itertools.product(forms, ["", ".c"], ["", ".o"]):
            types = ["i32"] * bool(offset) + [real] * (".b" in level) + ["float"] * bool(compare)
            types += [real] * (slopes * (level in SLOPES) + coordinates + level.endswith("l"))
            yield f"{stem}{compare}{level}{offset}.{kind}", types, SAMPLER
    for kind, coordinates in MULTISAMPLED.items():
        yield f"load.{kind}", [whole] * coordinates, "<8 x i32> %image"


def shader(name: str, use: Use, status: int = 0) -> str:
    """Each part of the address is loaded, so that llc must wait for them all."""
    intrinsic, types, descriptors = use
    loads = "".join(f"%a{n} = load volatile {type}, ptr addrspace(3) %p\n" for n, type in enumerate(types))
    address = "".join(f"{type} %a{n}, " for n, type in enumerate(types))
    result = "{<4 x float>, i32}" if status else "<4 x float>"
    mask = 1 if intrinsic.startswith("gather") else 15
    return (f"define amdgpu_ps {result} @{name}(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(3) %p)"
            f" {{\n{loads}%t = call {result} @llvm.amdgcn.image.{intrinsic}(i32 {mask}, {address}{descriptors}, "
            f"i32 {status}, i32 0)\nret {result} %t\n}}\n")


def registers(operand: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d+", operand)]
    return list(range(numbers[0], numbers[-1] + 1))


class ImageAddresses(CliTest):
    def llvm(self, tool: str, text: str, *options: object) -> str:
        triple = "-mtriple=amdgcn" if tool == "llc" else "-triple=amdgcn"
        done = call([f"{tool}-22", triple, "-mcpu=gfx900", "-mattr=-xnack", *options], text)
        self.assert_status(done, 0)
        return done.out

    def assembled(self, text: str) -> Path:
        binary = self.write("images.o", b"")
        self.llvm("llvm-mc", text, "-filetype=obj", "-o", binary)
        return binary

    def compiled(self) -> str:
        every = [*uses("float", "i32"), *uses("half", "i16")]
        text = self.llvm("llc", "".join(shader(f"f{n}", use) for n, use in enumerate(every)))
        self.assertEqual(text.count("\timage_"), len(every))
        return text

    def pending(self, file: Path) -> dict[str, dict[int, str]]:
        """For each function, the severity of the use of each register that is being loaded."""
        found: dict[str, dict[int, str]] = {}
        for finding in gcnsim_json("check", file, "--mcpu", MCPU).findings:
            loaded = registers(finding["producer"]["text"].split()[1])[0]
            found.setdefault(finding["function"], {})[loaded] = finding["severity"]
        return found

    def test_every_register_that_llc_fills_is_read(self) -> None:
        probes, wanted = "", {}
        loads = "".join(f"ds_read_b32 v{number}, v40\n" for number in range(MOST_ADDRESSES + 1))
        for n, (start, address, rest) in enumerate(re.findall(r"\t(image_\w+) \S+ (\S+)(.*)", self.compiled())):
            wanted[f"f{n}"] = width = len(registers(address))
            probes += f".type f{n},@function\nf{n}:\n{loads}{start} v[20:23], v[0:{width - 1}],{rest}\ns_endpgm\n"
        stated, encoded = self.pending(self.write("probes.s", probes)), self.pending(self.assembled(probes))
        for name, width in wanted.items():
            self.assertEqual(list(stated[name]), list(range(width)), name)
            self.assertTrue(width == 8 or set(stated[name].values()) == {"error"}, name)
            self.assertLessEqual(set(range(width)), set(encoded[name]), name)
            self.assertNotEqual(encoded[name].get(width), "error", name)

    def test_compiled_shaders_are_clean_and_keep_their_waits(self) -> None:
        text = re.sub(r"; return to shader part epilog", "s_endpgm", self.compiled())
        source = self.write("shaders.s", text)
        self.assert_status(gcnsim("check", source, "--mcpu", MCPU, "--strict"), 0)
        self.assert_status(gcnsim("check", self.assembled(text)), 0)
        trimmed = gcnsim("fix", source, "--mcpu", MCPU, "--trim").out
        guarded = r"s_waitcnt lgkmcnt\(0\)\n\timage_"
        self.assertTrue(re.search(guarded, text))
        self.assertEqual(len(re.findall(guarded, trimmed)), len(re.findall(guarded, text)))

    def test_only_a_stated_width_makes_a_wait_needless(self) -> None:
        text = "ds_read_b32 v3, v8\ns_waitcnt lgkmcnt(0)\nimage_load v10, v2, s[0:7] dmask:1\ns_endpgm\n"
        binary = self.assembled(text)
        listing = self.write("listing.s", call(["llvm-objdump-22", "-d", binary]).out)
        for file, rules in [(self.write("stated.s", text), ["needless-wait"]), (binary, []), (listing, [])]:
            found = gcnsim_json("check", file, "--mcpu", MCPU, "--needless").findings
            self.assertEqual([finding["rule"] for finding in found], rules, file.name)

    def test_a_status_is_part_of_the_result(self) -> None:
        for status in (1, 2, 3):  # tfe, lwe, both
            binary = self.write("status.o", b"")
            text = shader("f", ("load.1d", ["i32"], "<8 x i32> %image"), status)
            self.llvm("llc", text, "-filetype=obj", "-o", binary)
            result = registers(re.findall(r"image_load (\S+)", self.llvm("llc", text))[0])
            image = re.findall(r"image_load.*", gcnsim("disasm", "--plain", binary).out)[0]
            probe = self.write("status.s", f"{image}\nv_mov_b32 v20, v{result[-1]}\ns_endpgm\n")
            self.assertEqual(len(result), 5)
            self.assert_status(gcnsim("check", probe, "--mcpu", MCPU), 1)

    def test_r128_halves_the_descriptor(self) -> None:
        text = "s_load_dword s4, s[8:9], 0\nimage_load v10, v2, s[0:7] dmask:1 {}\ns_endpgm\n"
        for modifier, status in [("", 1), ("r128", 0)]:
            self.assert_status(gcnsim("check", self.write("r128.s", text.format(modifier)), "--mcpu", "fiji"), status)


if __name__ == "__main__":
    unittest.main()
