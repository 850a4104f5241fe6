#!/usr/bin/python3
"""Times allocmatch beside its peers, and prints the tables of docs/benchmarks.md.

Times are CPU seconds of a program and all its children, and the least of several rounds in which the programs take
turns. Each project is timed in a copy, and must get the same report with and without shared parsing.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from peers import clang_tidy, cppcheck, version
from projects import RECIPES, Command, Project, argument_parser, compile_arguments, prepare

PROJECTS = [name for name in RECIPES if not name.endswith("-tests")]
PARTS = ("projects", "options", "scale", "editor")
FORMATS = ("text", "json", "sarif", "github", "gitlab")
SCALES = (500, 5000)
TIMED_OUT = 124

Arguments = Sequence[str | Path]
Row = tuple[object, ...]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # the peak of the largest process
    is_cut_short: bool = False

    def __str__(self) -> str:
        return (
            f"{'over ' if self.is_cut_short else ''}{self.cpu:.{1 if self.cpu >= 10 else 2 if self.cpu >= 1 else 3}f}"
        )

    def ratio(self, peer: "Cost") -> str:
        return f"{'under ' if peer.is_cut_short else ''}{self.cpu / peer.cpu:.2f}"


def run(command: Arguments, cwd: Path, statuses: Sequence[int] = (0, 1)) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            raise SystemExit(f"{command} exited with {process.returncode}:\n{errors.read().decode(errors='replace')}")
    wall = time.perf_counter() - start
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, process.returncode == TIMED_OUT)


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(
        sum(cost.cpu for cost in costs), sum(cost.wall for cost in costs), max(cost.megabytes for cost in costs)
    )


def best(rounds: int, *actions: Callable[[], Cost]) -> list[Cost]:
    """Noise matters little to an action that takes several seconds, so that one runs once."""
    costs = [action() for action in actions]
    for _ in range(rounds - 1):
        costs = [min(cost, action()) if cost.cpu < 5 else cost for cost, action in zip(costs, actions)]
    return costs


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


class Subject:
    """A project that may be edited, in a folder that also has room for caches."""

    def __init__(self, options: argparse.Namespace, project: Project) -> None:
        self.options, self.project = options, project
        self.cache = project.database / "cache"
        self.edits = itertools.count()

    def command(self, *arguments: str | Path) -> list[str | Path]:
        return [self.options.allocmatch, "check", "-p", self.project.database, "--cache-dir", self.cache, *arguments]

    def check(self, *arguments: str | Path) -> Cost:
        return run(self.command(*arguments), self.project.source)

    def cold(self, jobs: int = 1) -> Cost:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.check(f"-j{jobs}")

    def edit(self, unit: Command) -> None:
        number = next(self.edits)
        with open(unit["file"], "a") as file:
            file.write(f"\nint benchmark_edit_{number}(void) {{ return {number}; }}\n")

    def edited(self, unit: Command) -> Cost:
        self.edit(unit)
        return self.check()

    def median_unit(self) -> Command:
        units = sorted(self.project.commands(), key=lambda unit: os.path.getsize(unit["file"]))
        return units[len(units) // 2]

    def syntax_only(self, *units: Command) -> Cost:
        def arguments(unit: Command) -> list[str]:
            compiler = "clang-22" if unit["file"].endswith(".c") else "clang++-22"
            return [compiler, *compile_arguments(unit)[1:], "-fsyntax-only", "-w"]

        return total([run(arguments(unit), unit["directory"]) for unit in units])

    def tidy(self) -> Cost:
        units = {unit["file"]: unit for unit in self.project.commands()}  # it takes each of a file's commands
        return total([run(clang_tidy(unit, self.project.database), unit["directory"]) for unit in units.values()])

    def cppcheck(self, *arguments: str) -> Cost:
        command = ["timeout", str(self.options.limit), *cppcheck({}, self.project.database), *arguments]
        return run(command, self.project.source, (0, TIMED_OUT))

    def compare_with_plain_parse(self) -> None:
        fast, plain = (
            subprocess.run(self.command("--format=json", how), cwd=self.project.source, capture_output=True).stdout
            for how in ("--quiet", "--plain-parse")
        )
        if fast != plain or not json.loads(plain)["complete"]:
            raise SystemExit(f"{self.project.name}: shared parsing and a plain parse give different reports")


@contextmanager
def copy_of(options: argparse.Namespace, name: str) -> Iterator[Subject]:
    original = prepare(options.workspace, name)
    with tempfile.TemporaryDirectory(prefix="allocmatch-speed-") as folder:
        source = shutil.copytree(original.source, Path(folder, name), symlinks=True)
        commands = json.dumps(original.commands()).replace(str(original.source), str(source))
        Path(folder, "compile_commands.json").write_text(commands)
        yield Subject(options, Project(name, source, Path(folder)))


def measure_cold(subject: Subject) -> tuple[Cost, Cost, Row]:
    """Cppcheck's cost, allocmatch's, and the table's row."""
    options, name, units = subject.options, subject.project.name, subject.project.commands()
    peer, one, two = best(options.rounds, subject.cppcheck, subject.cold, lambda: subject.cold(2))
    subject.compare_with_plain_parse()
    compiler, tidy = subject.syntax_only(*units), subject.tidy() if name in options.tidy else "not run"
    gain, memory = f"{one.wall / two.wall:.2f}x", f"{one.megabytes:.0f} MB"
    return peer, one, (name, len(units), compiler, tidy, peer, one, one.ratio(peer), gain, memory)


def measure_again(subject: Subject, cold_peer: Cost, cold: Cost) -> Row:
    unit, rounds = subject.median_unit(), subject.options.rounds
    (same,) = best(rounds, subject.check)
    unchanged: Row = ("no first run", same, "")
    if not cold_peer.is_cut_short:
        build = f"--cppcheck-build-dir={tempfile.mkdtemp(dir=subject.project.database)}"
        subject.cppcheck(build)
        (peer,) = best(rounds, lambda: subject.cppcheck(build))
        unchanged = (peer, same, same.ratio(peer))
    changed, syntax = best(rounds, lambda: subject.edited(unit), lambda: subject.syntax_only(unit))
    return (subject.project.name, *unchanged, changed, changed.ratio(syntax), f"{changed.cpu / cold.cpu:.1%}")


def print_projects(options: argparse.Namespace) -> None:
    peers = ("`-fsyntax-only`", "clang-tidy", version("cppcheck").strip())
    print_header("Cold", "units", *peers, "allocmatch", "to Cppcheck", "two workers", "largest process")
    rows_again = []
    for name in options.projects:
        with copy_of(options, name) as subject:
            peer, cold, row = measure_cold(subject)
            print_row(*row)
            rows_again.append(measure_again(subject, peer, cold))
    unchanged = ("Cppcheck, nothing changed", "allocmatch, nothing changed", "ratio")
    print_header("Again", *unchanged, "one file changed", "to its `-fsyntax-only`", "to the cold run")
    for row in rows_again:
        print_row(*row)


def print_options(options: argparse.Namespace) -> None:
    print_header("With a warm cache", "seconds")
    with copy_of(options, "htdig") as subject:
        subject.cold()
        for name in FORMATS:
            print_row(f"htdig, `--format {name}`", *best(options.rounds, lambda: subject.check(f"--format={name}")))
        print_row("htdig, `--diff`", *best(options.rounds, lambda: subject.check("--diff")))
        print_row("htdig, `--fix`, which checks the mended files again", subject.check("--fix"))
    with copy_of(options, "leveldb") as subject:
        unit, source = subject.median_unit(), subject.project.source
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org"]
        for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            run([*git, *step], source, [0])
        subject.cold()

        def hook() -> Cost:
            subject.edit(unit)
            run([*git, "add", unit["file"]], source, [0])
            return subject.check("--staged")

        ours, syntax = best(options.rounds, hook, lambda: subject.syntax_only(unit))
        print_row(f"leveldb, the git hook on one changed file ({ours.ratio(syntax)} of its `-fsyntax-only`)", ours)


def write_generated(folder: Path, count: int) -> Project:
    """A chain of classes, ten to a header. Each owns a buffer and calls the one before; each hundredth has a fault."""
    commands = []
    for module in range(count // 10):
        members = "(); ~Part{0}(); int use(int n); char *bytes; std::vector<std::string *> names;"
        classes = [f"struct Part{n} {{ Part{n}{members.format(n)} }};\n" for n in range(module * 10, module * 10 + 10)]
        (folder / f"m{module:04}.h").write_text(
            f"#pragma once\n#include <string>\n#include <vector>\n{''.join(classes)}"
        )
    for n in range(count):
        before = max(n - 1, 0)
        (folder / f"u{n:05}.cpp").write_text(
            f'#include "m{before // 10:04}.h"\n#include "m{n // 10:04}.h"\n'
            f"Part{n}::Part{n}() : bytes(new char[64]) {{ names.push_back(new std::string); }}\n"
            f"Part{n}::~Part{n}() {{ delete{'[]' if n % 100 else ''} bytes; for (auto *name : names) delete name; }}\n"
            f"int Part{n}::use(int n) {{ Part{before} other; return n ? other.use(n - 1) : bytes[0]; }}\n"
        )
        commands.append({"directory": str(folder), "file": f"u{n:05}.cpp", "command": f"c++ -c u{n:05}.cpp"})
    (folder / "compile_commands.json").write_text(json.dumps(commands))
    return Project("generated", folder, folder)


def print_scale(options: argparse.Namespace) -> None:
    print_header("Generated units", "cold", "largest process", "nothing changed", "one file changed", "memory to link")
    for count in SCALES:
        with tempfile.TemporaryDirectory(prefix="allocmatch-speed-") as folder:
            subject = Subject(options, write_generated(Path(folder), count))
            cold = subject.cold()
            report = subprocess.run(subject.command("--format=json"), cwd=folder, capture_output=True).stdout
            if len(json.loads(report)["findings"]) != count // 100:
                raise SystemExit(f"the generated project of {count} units did not get its {count // 100} findings")
            unit = {"file": f"{folder}/u00001.cpp"}
            same, changed = best(options.rounds, subject.check, lambda: subject.edited(unit))
            Path(folder, ".allocmatch.json").write_text('{"rules": {"leak": "error"}}')  # links again, parsing nothing
            print_row(count, cold, f"{cold.megabytes:.0f} MB", same, changed, f"{subject.check().megabytes:.0f} MB")


def print_editor(options: argparse.Namespace) -> None:
    shared = ["--workspace", options.workspace, "--allocmatch", options.allocmatch]
    editor = Path(__file__).with_name("editor.py")
    subprocess.run([sys.executable, editor, *shared, "--only=latency", "--every=2"], check=True)


def main() -> None:
    parser = argument_parser(__doc__, PROJECTS)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--limit", type=int, default=40, help="seconds before Cppcheck is stopped; default: %(default)s"
    )
    parser.add_argument(
        "--tidy", nargs="*", default=["leveldb", "yaml-cpp"], metavar="NAME", help="where clang-tidy runs"
    )
    options = parser.parse_args()
    for part, show in zip(PARTS, (print_projects, print_options, print_scale, print_editor)):
        if part in options.only:
            show(options)


if __name__ == "__main__":
    main()
