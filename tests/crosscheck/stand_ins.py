"""Programs that stand in for an llc with a known fault, so that the tests do not depend on the faults of a release."""

import shutil
from pathlib import Path

from cli import CliTest

LLC = shutil.which("llc-22") or "llc"
RUN = "# RUN: llc -mtriple=amdgcn -mcpu=gfx906 -run-pass=post-RA-hazard-rec -o - %s | FileCheck %s\n"
STORE = "GLOBAL_STORE_DWORDX4 $vgpr0_vgpr1, $vgpr2_vgpr3_vgpr4_vgpr5, 0, 0, implicit $exec"
OVERWRITE = "$vgpr2 = V_MOV_B32_e32 0, implicit $exec"

SCRIPTS = {
    "idle": "cat",
    # As llc 11 did, it takes a KILL and its kin for a wait state.
    "counts KILL": f"""sed -E 's/^    .*(KILL|IMPLICIT_DEF|WAVE_BARRIER|CFI_).*/    S_SETPRIO 3/' | "{LLC}" "$@" |
                       sed 's/S_SETPRIO 3/KILL undef $sgpr0/'""",
    "lavish": f""""{LLC}" "$@" | sed 's/S_NOP 0/S_NOP 3/'""",
    "crashes": "echo 'Assertion failed' >&2; kill -SEGV $$",
    "crashes on WAVE_BARRIER": f"""text=$(cat); case $text in *WAVE_BARRIER*) kill -SEGV $$;; esac
                                   printf '%s\\n' "$text" | "{LLC}" "$@" """,
    "crashes at an address": "echo \"==$$==ERROR: Cannot select: 0x5564b$$: i32 = and 0xff\" >&2; kill -ABRT $$",
    "renames": "sed 's/^name: plain/name: other/'",
    "hangs": "exec sleep 60",
    "babbles": "echo hello",
}


def function(name: str, *lines: str) -> str:
    body = "".join(f"  {line}\n" if line.startswith("bb.") else f"    {line}\n" for line in ("bb.0:", *lines))
    return f"---\nname: {name}\nbody: |\n{body}    S_ENDPGM 0\n...\n"


class LlcTest(CliTest):
    def llc(self, fault: str) -> Path:
        path = self.write(f"llc that {fault}", f"#!/bin/sh\n{SCRIPTS[fault]}\n")
        path.chmod(0o755)
        return path
