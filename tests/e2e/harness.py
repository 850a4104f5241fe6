"""What the end-to-end tests share: the built program, and a scratch project to run it in."""

import json
import os
import subprocess
import tempfile
import textwrap
import unittest
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
ALLOCMATCH = Path(os.environ.get("ALLOCMATCH", ROOT / "build" / "allocmatch")).resolve()
SANITIZED = "ALLOCMATCH_SANITIZED" in os.environ

Run = subprocess.CompletedProcess[str]


def compile_command(directory: Path, source: str, flags: Iterable[str] = ()) -> dict[str, Any]:
    """One entry of a compilation database. A -std among the flags overrides its language's default."""
    flags = [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) != source.endswith(".c")]
    compiler = ["cc", "-std=gnu17"] if source.endswith(".c") else ["c++", "-std=c++17"]
    return {"directory": str(directory), "file": source, "arguments": [*compiler, *flags, "-c", source]}


class ProjectTest(unittest.TestCase):
    """Each test starts in an empty folder, `self.project`, with a home and a cache of its own."""

    maxDiff = None

    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="allocmatch-test-"))).resolve()
        self.project = self.scratch / "project"
        home = self.scratch / "home"
        self.project.mkdir()
        home.mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT", "XDG_"))}
        self.environment = {**inherited, "HOME": str(home), "XDG_CACHE_HOME": str(home / ".cache")}

    def write(self, name: str, content: str | bytes) -> Path:
        """Writes a file of the project: bytes as they are, text dedented and without a leading newline."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def write_database(self, *sources: str, flags: Iterable[str] = ()) -> Path:
        commands = [compile_command(self.project, source, flags) for source in sources]
        return self.write("compile_commands.json", json.dumps(commands))

    def command(
        self,
        *arguments: str | Path,
        status: int | None = 0,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        stdin: str = "",
        timeout: float = 120,
    ) -> Run:
        """Runs any program in the project and checks its exit status, unless `status` is None."""
        run = subprocess.run(
            arguments,
            cwd=cwd or self.project,
            env={**self.environment, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
        )
        if status is not None:
            self.assertEqual(run.returncode, status, f"{arguments}\n{run.stdout}\n{run.stderr}")
        return run

    def allocmatch(self, *arguments: str | Path, **options: Any) -> Run:
        """Runs allocmatch; the options are those of `command`."""
        return self.command(ALLOCMATCH, *arguments, **options)

    def git(self, *arguments: str, **options: Any) -> Run:
        return self.command("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments, **options)
