#!/usr/bin/python3
"""Measures the language server: the time from an edit to its diagnostics, and memory over many edits.

An edit is timed until that version's diagnostics arrive, and they must be right. There are two kinds:
  keystroke  one more character of a faulty statement, typed into a function at the end of the file
  new fact   a rewrite of that statement, by turns wrong and right, that allocates a size never seen before
The yardstick is the same file under `clang++ -fsyntax-only`. CPU time covers the server and its workers, and is the
figure to trust on a busy machine.
"""

import argparse
import contextlib
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import NamedTuple

from projects import Command, Project, argument_parser, prepare
from scoring import Client

TYPED = "delete new char[100];"
MEMORY_CHECKPOINTS = (100, 250, 500, 750, 1000)


class Cost(NamedTuple):
    wall: float
    cpu: float


def family(process: int) -> list[int]:
    """A process and its living descendants."""
    lists = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return [process, *(member for child in children for member in family(child))]


def cpu_seconds(process: int) -> float:
    """Of the family's threads, and of its ended members."""
    total = 0.0
    for member in family(process):
        threads = Path(f"/proc/{member}/task").glob("*/schedstat")
        total += sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
        fields = Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()
        total += sum(map(int, fields[13:15])) / os.sysconf("SC_CLK_TCK")
    return total


def memory_megabytes(process: int) -> float:
    """The family's proportional set size, which counts shared pages once."""
    lines = "".join(Path(f"/proc/{member}/smaps_rollup").read_text() for member in family(process)).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def measure(action: Callable[[int], object], cpu_clock: Callable[[], float], count: int) -> Cost:
    """The medians."""
    costs = []
    for number in range(count):
        cpu_start, start = cpu_clock(), time.perf_counter()
        action(number)
        costs.append(Cost(time.perf_counter() - start, cpu_clock() - cpu_start))
    return Cost(statistics.median(cost.wall for cost in costs), statistics.median(cost.cpu for cost in costs))


def syntax_only_cost(compiler: str, command: Command) -> Cost:
    arguments = command.get("arguments") or shlex.split(command["command"])
    call = [compiler, *arguments[1:], "-fsyntax-only", "-w"]
    return measure(
        lambda _: subprocess.run(call, cwd=command["directory"], check=True),
        lambda: getrusage(RUSAGE_CHILDREN).ru_utime + getrusage(RUSAGE_CHILDREN).ru_stime,
        3,
    )


def edit(client: Client, path: Path, statement: str, is_faulty: bool) -> None:
    client.change(path, f"{path.read_text()}\nvoid typed() {{\n  {statement}\n}}\n")
    if [diagnostic["code"] for diagnostic in client.diagnostics(path)] != ["array-mismatch"] * is_faulty:
        raise SystemExit(f"wrong diagnostics for `{statement}` in {path}: {client.diagnostics(path)}")


def type_keystroke(client: Client, path: Path, number: int) -> None:
    statement = TYPED[: number + 1]
    edit(client, path, statement, statement == TYPED)


def write_new_fact(client: Client, path: Path, number: int) -> None:
    is_faulty = number % 2 == 0
    edit(client, path, f"delete{'' if is_faulty else '[]'} new int[{number + 2}];", is_faulty)


@contextlib.contextmanager
def serve(options: argparse.Namespace, project: Project) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as cache:
        command = [options.allocmatch, "lsp", "-p", project.database, "--cache-dir", cache]
        with Client(command, project.source) as client:
            client.initialize()
            yield client


def edit_costs(client: Client, path: Path, fact_count: int) -> tuple[Cost, Cost]:
    client.open(path)
    clock = partial(cpu_seconds, client.process.pid)
    keystroke = measure(partial(type_keystroke, client, path), clock, len(TYPED))
    new_fact = measure(partial(write_new_fact, client, path), clock, fact_count)
    client.notify_about(path, "didClose")
    return keystroke, new_fact


def print_latency(options: argparse.Namespace, project: Project, client: Client) -> None:
    row_format = "| {} | {:.0f} ms" + " | {:.0f} ms | {:.2f} | {:.2f}" * 2 + " |"
    print(f"\n| {project.name} | `-fsyntax-only` | keystroke | ratio | of CPU | new fact | ratio | of CPU |")
    print("|---" * 8 + "|")
    rows = []
    for command in project.commands()[:: options.every]:
        path = Path(command["file"])
        peer = syntax_only_cost(options.compiler, command)
        row = [peer.wall * 1000]
        for ours in edit_costs(client, path, options.facts):
            row += [ours.wall * 1000, ours.wall / peer.wall, ours.cpu / peer.cpu]
        rows.append(row)
        print(row_format.format(path.relative_to(project.source), *row), flush=True)
    print(row_format.format(f"median of {len(rows)} files", *map(statistics.median, zip(*rows))))


def print_memory(project: Project, client: Client) -> None:
    path = max((Path(command["file"]) for command in project.commands()), key=lambda file: file.stat().st_size)
    client.open(path)
    print(f"\n| edits of {path.relative_to(project.source)} | memory |\n|---|---|")
    for number in range(1, max(MEMORY_CHECKPOINTS) + 1):
        write_new_fact(client, path, number)
        if number in MEMORY_CHECKPOINTS:
            print(f"| {number} | {memory_megabytes(client.process.pid):.1f} MB |", flush=True)


def main() -> None:
    parser = argument_parser(__doc__, ["leveldb"])
    parser.add_argument("--compiler", default="clang++-22")
    parser.add_argument("--facts", type=int, default=7, help="new facts timed in each file; default: %(default)s")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="time only every Nth file")
    parser.add_argument("--only", choices=("latency", "memory"))
    options = parser.parse_args()
    for name in options.projects:
        project = prepare(options.workspace, name)
        with serve(options, project) as client:
            if options.only != "memory":
                print_latency(options, project, client)
            if options.only != "latency":
                print_memory(project, client)


if __name__ == "__main__":
    main()
