"""Calls the built program as a user would."""

import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Sequence

SOURCE = Path(os.environ.get("GCNSIM_SOURCE", Path(__file__).resolve().parents[2]))
GCNSIM = Path(os.environ.get("GCNSIM", SOURCE / "build/gcnsim")).resolve()
TIMEOUT_SECONDS = 300


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def report(self) -> Any:
        return json.loads(self.out)

    @property
    def findings(self) -> Any:
        return self.report["findings"]


def call(command: Sequence[object], stdin: str = "", cwd: Path | None = None,
         env: Mapping[str, str] | None = None) -> Outcome:
    """Runs any program. `env` adds to the environment."""
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, encoding="utf-8",
                          errors="surrogateescape", cwd=cwd, env={**os.environ, **(env or {})},
                          timeout=TIMEOUT_SECONDS)
    return Outcome(done.returncode, done.stdout, done.stderr)


def gcnsim(*args: object, **how: Any) -> Outcome:
    """A crash or a sanitizer's complaint fails the test, whatever the test goes on to look at."""
    done = call([GCNSIM, *args], **how)
    if done.status not in (0, 1, 2) or "Sanitizer" in done.err or "runtime error:" in done.err:
        raise AssertionError(f"gcnsim {' '.join(map(str, args))} ended with {done.status}:\n{done.err}")
    return done


def gcnsim_json(*args: object, **how: Any) -> Outcome:
    return gcnsim(*args, "--format", "json", **how)


def as_kernel(body: str) -> str:
    """With a descriptor, since a bare program runs on one thread."""
    return f"""k:
               {body}
               s_endpgm
               .rodata
               .amdhsa_kernel k
               .amdhsa_next_free_vgpr 8
               .amdhsa_next_free_sgpr 8
               .end_amdhsa_kernel"""


class CliTest(unittest.TestCase):
    """Each test has a folder of its own, whose name has a space in it."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="gcnsim test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: str | bytes | dict[str, Any]) -> Path:
        """Writes text, bytes, or a dictionary as JSON, and returns the path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def assert_status(self, done: Outcome, status: int) -> None:
        self.assertEqual(done.status, status, done.err + done.out[:2000])

    def assert_refused(self, done: Outcome, *words: str) -> None:
        """Status 2, and an error that has all of `words`."""
        self.assert_status(done, 2)
        for word in words:
            self.assertIn(word, done.err)
