#!/usr/bin/python3
"""Measures the language server: the time from an edit to its diagnostics, and memory over many edits.

Each edit appends a function to the buffer, by turns with and without a mismatch, and is timed until that version's
diagnostics arrive; they must be right. No two edits give the same text. The yardstick is the same file under
`clang++ -fsyntax-only`. CPU time covers the server and its workers, and is the figure to trust on a busy machine.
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
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import NamedTuple

from projects import Command, Project, argument_parser, prepare
from scoring import Client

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
    """Of the family, its ended members included."""
    total = 0.0
    for member in family(process):
        fields = Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()
        total += sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return total


def memory_megabytes(process: int) -> float:
    """The family's proportional set size, which counts shared pages once."""
    lines = "".join(Path(f"/proc/{member}/smaps_rollup").read_text() for member in family(process)).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def measure(action: Callable[[int], object], cpu_clock: Callable[[], float], count: int) -> Cost:
    """The median wall time and the mean CPU time, whose clock is too coarse for single runs."""
    cpu_start = cpu_clock()
    walls = []
    for number in range(count):
        start = time.perf_counter()
        action(number)
        walls.append(time.perf_counter() - start)
    return Cost(statistics.median(walls), (cpu_clock() - cpu_start) / count)


def syntax_only_cost(compiler: str, command: Command) -> Cost:
    arguments = command.get("arguments") or shlex.split(command["command"])
    call = [compiler, *arguments[1:], "-fsyntax-only", "-w"]
    return measure(
        lambda _: subprocess.run(call, cwd=command["directory"], check=True),
        lambda: getrusage(RUSAGE_CHILDREN).ru_utime + getrusage(RUSAGE_CHILDREN).ru_stime,
        3,
    )


def edit(client: Client, path: Path, number: int) -> None:
    is_faulty = number % 2 == 0
    release = "delete" if is_faulty else "delete[]"
    client.change(path, f"{path.read_text()}\nvoid typed() {{ int *p = new int[{number + 2}]; {release} p; }}\n")
    if [diagnostic["code"] for diagnostic in client.diagnostics(path)] != ["array-mismatch"] * is_faulty:
        raise SystemExit(f"wrong diagnostics for edit {number} of {path}: {client.diagnostics(path)}")


@contextlib.contextmanager
def serve(options: argparse.Namespace, project: Project) -> Iterator[Client]:
    with tempfile.TemporaryDirectory() as cache:
        command = [options.allocmatch, "lsp", "-p", project.database, "--cache-dir", cache]
        with Client(command, project.source) as client:
            client.initialize()
            yield client


def edit_cost(client: Client, path: Path, count: int) -> Cost:
    client.open(path)
    cost = measure(lambda number: edit(client, path, number), lambda: cpu_seconds(client.process.pid), count)
    client.notify_about(path, "didClose")
    return cost


def print_latency(options: argparse.Namespace, project: Project, client: Client) -> None:
    row_format = "| {} | {:.0f} ms | {:.0f} ms | {:.2f} | {:.2f} |"
    print(f"\n| {project.name} | edit | `-fsyntax-only` | ratio | ratio of CPU time |\n|---|---|---|---|---|")
    rows = []
    for command in project.commands()[:: options.every]:
        path = Path(command["file"])
        ours, peer = edit_cost(client, path, options.edits), syntax_only_cost(options.compiler, command)
        rows.append((ours.wall * 1000, peer.wall * 1000, ours.wall / peer.wall, ours.cpu / peer.cpu))
        print(row_format.format(path.relative_to(project.source), *rows[-1]), flush=True)
    print(row_format.format(f"median of {len(rows)} files", *map(statistics.median, zip(*rows))))


def print_memory(project: Project, client: Client) -> None:
    path = max((Path(command["file"]) for command in project.commands()), key=lambda file: file.stat().st_size)
    client.open(path)
    print(f"\n| edits of {path.relative_to(project.source)} | memory |\n|---|---|")
    for number in range(1, max(MEMORY_CHECKPOINTS) + 1):
        edit(client, path, number)
        if number in MEMORY_CHECKPOINTS:
            print(f"| {number} | {memory_megabytes(client.process.pid):.1f} MB |", flush=True)


def main() -> None:
    parser = argument_parser(__doc__, ["leveldb"])
    parser.add_argument("--compiler", default="clang++-22")
    parser.add_argument("--edits", type=int, default=15, help="for each file's latency; default: %(default)s")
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
