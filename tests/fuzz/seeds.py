"""Writes each fuzzer's first inputs, made from the project's own test files, under FOLDER/NAME/."""

import ctypes
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
SAMPLES = TESTS / "readers/files"


def output_of(*command: str | Path, given: str = "") -> bytes:
    return subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True).stdout


def bundle_of(code_object: bytes) -> bytes:
    name = b"hipv4-amdgcn-amd-amdhsa--gfx90a"
    table = struct.pack("<4Q", 1, 56 + len(name), len(code_object), len(name)) + name
    return b"__CLANG_OFFLOAD_BUNDLE__" + table + code_object


def compressed(bundle: bytes) -> bytes:
    packed = zlib.compress(bundle)
    return b"CCOB" + struct.pack("<HHIIQ", 2, 0, 24 + len(packed), len(bundle), 0) + packed


def binary_seeds(folder: Path, llvm: Path) -> dict[str, bytes]:
    assemble = [str(llvm / "llvm-mc"), "-filetype=obj", "-triple=amdgcn-amd-amdhsa"]
    relocatable = output_of(*assemble, "-mcpu=gfx90a", "-mattr=+xnack", SAMPLES / "kernels.s")
    (folder / "kernels.o").write_bytes(relocatable)
    (folder / "bundle").write_bytes(bundle_of(relocatable))
    host = f'.section .hip_fatbin\n.incbin "{folder / "bundle"}"\n'
    return {
        "relocatable": relocatable,
        "linked": output_of(llvm / "ld.lld", "-shared", folder / "kernels.o", "-o", "-"),
        "version_2": output_of(*assemble, "-mcpu=gfx803", SAMPLES / "version_2.s"),
        "bundle": bundle_of(relocatable),
        "compressed": compressed(bundle_of(relocatable)),
        "host": output_of(*assemble[:2], "-triple=x86_64-linux-gnu", given=host),
    }


def unpacked_blocks(trace: bytes) -> bytes:
    """As trace_fuzzer.c takes them."""
    decompress = ctypes.CDLL("libzstd.so.1").ZSTD_decompress
    decompress.argtypes = [ctypes.c_char_p, ctypes.c_size_t] * 2
    blocks, offset = b"", 16
    while offset < len(trace):
        key, packed_size, size, plain_sum = struct.unpack_from("<16sIII", trace, offset)
        stored, contents = trace[offset + 32:][:packed_size], ctypes.create_string_buffer(size)
        if plain_sum:
            contents.raw = (stored * (size // packed_size + 1))[:size]
        else:
            decompress(contents, size, stored, packed_size)
        blocks += key + struct.pack("<I", size) + contents.raw
        offset += 32 + packed_size
    return blocks


def record_traces(folder: Path, gcnsim: Path) -> list[Path]:
    """The stored traces are of earlier versions. These are of the present one, and short enough to be mutated whole."""
    runs = {"countdown.mir": "", "hasty.json": "--stale --max-cycles=700 --trace-workgroups=0",
            "tickets.json": "--max-cycles=1200 --trace-workgroups=0"}
    for name, options in runs.items():
        command = [gcnsim, "run", TESTS / "traces/files" / name, "--trace", folder / f"{name}.trace", *options.split()]
        subprocess.run([str(word) for word in command], stdout=subprocess.DEVNULL, check=False)  # each has findings
    return [folder / f"{name}.trace" for name in runs]


def main(folder: Path, llvm: Path, gcnsim: Path) -> None:
    for name in ("code_object", "decoder", "launch", "listing", "mir", "trace"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for name, contents in binary_seeds(folder, llvm).items():
        (folder / "code_object" / name).write_bytes(contents)
    for trace in [*TESTS.rglob("*.trace"), *record_traces(folder, gcnsim)]:
        (folder / "trace" / trace.stem).write_bytes(unpacked_blocks(trace.read_bytes()))
    copies = {"listing": SAMPLES.iterdir(), "mir": TESTS.rglob("*.mir"), "launch": TESTS.rglob("*.json")}
    for name, files in copies.items():
        for file in files:
            shutil.copy(file, folder / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]))
