#!/usr/bin/python3
"""Checks programs against the `expect: RULE` comments in them, and prints the differences.

A program is a case's bad/ or good/ folder, or one file of testdata/snippets. Each marked line must be touched by a
finding of that rule, and each finding must touch a line marked with its rule. Compiler flags come from a folder's
compile_flags.txt or a snippet's `flags:` comment.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ALLOCMATCH, ROOT, compile_command
from results import Place, Result, check

MARKER = re.compile(r"(?://|/\*) expect: ([a-z-]+)")
FLAGS = re.compile(r"^(?://|/\*) flags: (.*?)(?: \*/)?$", re.MULTILINE)
SOURCE_SUFFIXES = (".c", ".cpp")


def find_programs(path: Path) -> list[Path]:
    if path.name in ("bad", "good") or path.suffix in SOURCE_SUFFIXES:
        return [path]
    return [program for child in sorted(path.iterdir()) for program in find_programs(child)] if path.is_dir() else []


def stage(program: Path, folder: Path) -> None:
    """Copies a program out of the repository and gives it a compilation database."""
    if program.is_dir():
        shutil.copytree(program, folder, dirs_exist_ok=True)
        flags = [flag for file in program.glob("compile_flags.txt") for flag in file.read_text().split()]
    else:
        shutil.copy(program, folder)
        flags = " ".join(FLAGS.findall(program.read_text())).split()
    sources = sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    commands = [compile_command(folder, source, flags) for source in sources]
    (folder / "compile_commands.json").write_text(json.dumps(commands))


def read_markers(folder: Path) -> set[tuple[Place, str]]:
    return {
        (Place(path, number), rule)
        for path in folder.rglob("*")
        if path.is_file()
        for number, line in enumerate(path.read_text().split("\n"), 1)
        for rule in MARKER.findall(line)
    }


def compare(markers: set[tuple[Place, str]], results: Sequence[Result]) -> list[str]:
    touched = [{(place, result.rule) for place in result.touches} for result in results]
    missed = [f"missed {place}: {rule}" for place, rule in sorted(markers.difference(*touched))]
    return missed + [f"unexpected {result}" for result, marks in zip(results, touched) if not marks & markers]


def differences(program: Path, cache: Path) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="allocmatch-case-") as name:
        folder = Path(name).resolve()
        stage(program, folder)
        markers = read_markers(folder)
        if program.is_dir() and bool(markers) != (program.name == "bad"):
            return ["bad/ must have a marker, and good/ none"]
        report = check(ALLOCMATCH, folder, "--cache-dir", cache)
    found = [report.failure] if report.failure else compare(markers, report.results)
    return [line.replace(f"{folder}/", "") for line in found]


def failures(programs: Sequence[Path]) -> dict[Path, list[str]]:
    with tempfile.TemporaryDirectory(prefix="allocmatch-cache-") as cache, ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = pool.map(lambda program: differences(program, Path(cache)), programs)
        return {program: lines for program, lines in zip(programs, outcomes) if lines}


def describe(failed: dict[Path, list[str]]) -> str:
    return "".join(f"{os.path.relpath(program)}: {line}\n" for program, lines in failed.items() for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "testdata"], help="default: all of testdata/")
    programs = [program for path in parser.parse_args().paths for program in find_programs(path)]
    failed = failures(programs)
    print(f"{describe(failed)}{len(programs) - len(failed)} of {len(programs)} programs pass")
    sys.exit(bool(failed) or not programs)


if __name__ == "__main__":
    main()
