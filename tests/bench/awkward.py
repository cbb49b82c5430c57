"""Launches that do little between the things that a trace must note."""

import json
from pathlib import Path

WORK = "v_add_u32 v1, v1, v2\nv_xor_b32 v2, v1, v2\n"
LOOP = "s_mov_b32 s4, {trips}\nagain:\n{body}\ns_sub_u32 s4, s4, 1\ns_cbranch_scc0 again\ns_endpgm\n"

# Name: the loop's body, its trips, the workgroups of four waves, and the launches.
SHAPES = {
    "barrier_loop": (WORK + "s_barrier", 2000, 600, 1),
    "priority_loop": ("s_setprio 1\n" + WORK + "s_setprio 0", 400, 600, 1),
    "wakeup_loop": (WORK + "s_sleep 1\ns_wakeup", 400, 600, 1),
    "timer_loop": (WORK + "s_memtime s[6:7]\ns_waitcnt lgkmcnt(0)", 1000, 600, 1),
    "tiny_launches": (WORK, 20, 1, 1000),
}


def awkward_launches(folder: Path, mcpu: str) -> list[Path]:
    paths = []
    for name, (body, trips, groups, launches) in SHAPES.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "loop.s").write_text(LOOP.format(body=body, trips=trips))
        paths.append(folder / name / "launch.json")
        paths[-1].write_text(json.dumps({"program": "loop.s", "mcpu": mcpu,
                                         "launches": [{"workgroup": 256, "workgroups": groups}] * launches}))
    return paths
