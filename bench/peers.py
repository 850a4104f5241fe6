"""Runs clang-tidy, Cppcheck and GCC with their allocation checks on one unit, and reads their findings."""

import functools
import json
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from projects import Command, compile_arguments
from scoring import Place, Result

TIDY_CHECKS = (
    "-*,clang-analyzer-unix.Malloc,clang-analyzer-unix.MismatchedDeallocator,clang-analyzer-cplusplus.NewDelete*,"
    "clang-analyzer-cplusplus.PlacementNew,clang-analyzer-cplusplus.ArrayDelete,bugprone-*-ptr-array-mismatch,"
    "misc-new-delete-overloads,clang-diagnostic-mismatched-new-delete,clang-diagnostic-delete-*,"
    "clang-diagnostic-free-nonheap-object"
)
# The ids, in any of the three, of the faults that allocmatch has a rule for.
RELEVANT = re.compile(
    r"mismatch(?!ing)|Malloc|NewDelete|PlacementNew|ArrayDelete|placement-new|delete-|free-nonheap|free-of-non-heap|"
    r"double-?free|malloc-leak|memleak|invalidFree|InvalidDeallocation|virtualDestructor",
    re.IGNORECASE,
)
OUT_OF_TIME = "out of time"
DIAGNOSTIC = re.compile(r"^(?:.* at )?(\S+?):(\d+):\d+[:,]\s*(?:(warning|error): (.*) \[(\S+)\]$)?")


def clang_tidy(command: Command, database: Path) -> list[str]:
    options = [f"--checks={TIDY_CHECKS}", "--config={}", "--header-filter=.*", "--extra-arg=-Wall"]
    return ["clang-tidy-22", *options, "-p", str(database), command["file"]]


def cppcheck(command: Command, database: Path) -> list[str]:
    return ["cppcheck", "-q", "--enable=warning", "--template=gcc", f"--project={database}/compile_commands.json"]


def gcc(command: Command, database: Path) -> list[str]:
    # Its mismatch warnings need inlining; its manual offers -fanalyzer for C alone.
    analyzer = ["-fanalyzer"] if command["file"].endswith(".c") else []
    return [*compile_arguments(command), "-O2", "-g0", "-Wall", *analyzer, "-S", "-o", os.devnull]


PEERS: dict[str, Callable[[Command, Path], list[str]]] = {"clang-tidy": clang_tidy, "cppcheck": cppcheck, "gcc": gcc}


def read_diagnostics(output: str, directory: Path) -> list[Result]:
    """A finding touches its own line, those of its notes, and those that GCC says it was inlined from."""
    findings: list[tuple[str, str, Place, set[Place]]] = []
    callers: set[Place] = set()
    for line in output.splitlines():
        if match := DIAGNOSTIC.match(line):
            place = Place((directory / match[1]).resolve(), int(match[2]))
            if match[3]:
                findings.append((match[5], match[4], place, {place, *callers}))
                callers = set()
            elif "inlined from" in line:
                callers.add(place)
            elif findings:
                findings[-1][3].add(place)
    return [Result(*finding[:3], frozenset(finding[3])) for finding in findings if RELEVANT.search(finding[0])]


@functools.cache
def version(name: str) -> str:
    program = PEERS[name]({"file": "", "arguments": ["gcc"]}, Path())[0]
    return subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout


def run_peer(name: str, command: Command, seconds: int) -> str:
    """What the peer prints; OUT_OF_TIME if it needs more than `seconds` of processor time."""
    with tempfile.TemporaryDirectory() as database:
        Path(database, "compile_commands.json").write_text(json.dumps([command]))
        arguments = ["prlimit", f"--cpu={seconds}", *PEERS[name](command, Path(database))]
        run = subprocess.run(arguments, cwd=command["directory"], capture_output=True, errors="replace")
    was_killed = run.returncode == -signal.SIGKILL or "Killed signal terminated program" in run.stderr
    return OUT_OF_TIME if was_killed else run.stdout + run.stderr
