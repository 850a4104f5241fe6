#!/usr/bin/python3
"""Plants faults in copies of real projects, and counts those that allocmatch and its peers find.

Each run plants a seeded third of the compiled sites; parts 0, 1 and 2 of one seed cover them all. A planted fault is
found when a finding that the unchanged project does not have touches its line. Mutants that do not compile are left
out, and so are lines that already have a finding, where the edit might mend a real fault.
"""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutants import EDITS, Mutant, find_mutants, plant, read_lines
from peers import OUT_OF_TIME, PEERS, read_diagnostics, run_peer, version
from projects import Command, Project, argument_parser, compile_arguments, prepare
from scoring import Place, Result, check

PROJECTS = "leveldb yaml-cpp xerces-c googletest bonnie++ fig2sxd htdig id3lib3.8.3 muscle3 stk".split()
SCRATCH = "<scratch>"
GROUPS = list(dict.fromkeys(edit.group for edit in EDITS))


class Trial:
    """A scratch copy of one project, and the tools that check it."""

    def __init__(self, original: Project, scratch: Path, options: argparse.Namespace) -> None:
        self.original, self.options = original, options
        self.source, self.scratch = scratch / "source", scratch
        shutil.copytree(original.source, self.source, symlinks=True)
        self.commands = [self.relocate(command) for command in original.commands()]
        (scratch / "compile_commands.json").write_text(json.dumps(self.commands))
        self.planted: list[Mutant] = []
        self.timeouts: Counter[str] = Counter()

    def relocate(self, command: Command) -> Command:
        # The edits call malloc and free in files that may not declare them.
        declarations = [] if command["file"].endswith(".c") else ["-include", "stdlib.h"]
        arguments = [*compile_arguments(command), *declarations]
        entry = json.dumps({"directory": command["directory"], "file": command["file"], "arguments": arguments})
        relocated: Command = json.loads(entry.replace(str(self.original.source), str(self.source)))
        return relocated

    def place(self, mutant: Mutant) -> Place:
        return Place(self.source / mutant.path, mutant.line)

    def plant(self, mutants: list[Mutant]) -> None:
        plant(mutants, self.original.source, self.source, {mutant.path for mutant in self.planted + mutants})
        self.planted = mutants

    def rejected_by_compiler(self, unit: int) -> list[Mutant]:
        command = self.commands[unit]
        arguments = [*command["arguments"], "-w", "-fsyntax-only"]
        run = subprocess.run(arguments, cwd=command["directory"], capture_output=True, errors="replace")
        suspects = [mutant for mutant in self.planted if unit in mutant.units] if run.returncode else []
        named = [mutant for mutant in suspects if f"{Path(mutant.path).name}:{mutant.line}:" in run.stderr]
        return named or [mutant for mutant in suspects if mutant.edit.evidence] or suspects

    def plant_what_compiles(self, mutants: list[Mutant]) -> None:
        self.plant(mutants)
        units = {mutant.units[0] for mutant in mutants}
        while units:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                rejected = dict(zip(units, pool.map(self.rejected_by_compiler, units)))
            self.plant([mutant for mutant in self.planted if not any(mutant in lost for lost in rejected.values())])
            units = {unit for unit, lost in rejected.items() if lost}

    def peer_output(self, peer: str, unit: int) -> str:
        """The peers take far longer than allocmatch, so their output for the very same input is kept."""
        mutants = [mutant for mutant in self.planted if unit in mutant.units]
        inputs = (version(peer), PEERS[peer](self.commands[unit], Path()), self.commands[unit], self.options.seconds)
        key = repr((inputs, mutants)).replace(str(self.scratch), SCRATCH)
        kept = self.original.database / "peers" / hashlib.sha256(key.encode()).hexdigest()
        if not kept.exists():
            output = run_peer(peer, self.commands[unit], self.options.seconds)
            kept.parent.mkdir(exist_ok=True)
            kept.write_text(output.replace(str(self.scratch), SCRATCH))
        return kept.read_text().replace(SCRATCH, str(self.scratch))

    def run(self, tool: str, units: Sequence[int]) -> list[Result]:
        """A peer sees one unit at a time, so it is given only those that hold a planted fault."""
        if tool == "allocmatch":
            report = check(self.options.allocmatch, self.scratch, "--cache-dir", self.scratch / "cache")
            if report.failure:
                print(f"{self.original.name}: {report.failure}")
            return report.results
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outputs = list(pool.map(lambda unit: self.peer_output(tool, unit), units))
        self.timeouts[tool] += outputs.count(OUT_OF_TIME)
        directories = (Path(self.commands[unit]["directory"]) for unit in units)
        results = (result for found in map(read_diagnostics, outputs, directories) for result in found)
        return list({(result.rule, result.place, result.touches): result for result in results}.values())

    def shows(self, result: Result, mutant: Mutant) -> bool:
        if not mutant.edit.evidence:
            return self.place(mutant) in result.touches
        stem = Path(mutant.path).stem
        names = re.findall(r"~\s*(\w+)", read_lines(self.original.source / mutant.path)[mutant.line - 1])
        is_near = any(place.path.stem == stem for place in result.touches)
        is_named = any(re.search(rf"\b{name}\b", result.message) for name in names)
        return bool(re.search(mutant.edit.evidence, result.rule)) and (is_near or is_named)

    def show(self, mutant: Mutant) -> str:
        text = " ".join(read_lines(self.source / mutant.path)[mutant.line - 1].split())
        return f"{self.original.source / mutant.path}:{mutant.line}: {mutant.edit.kind}: {text[:100]}"


def sample(mutants: Sequence[Mutant], group: str, seed: int, part: int) -> list[Mutant]:
    members = [mutant for mutant in mutants if mutant.edit.group == group]
    random.Random(f"{seed} {group}").shuffle(members)
    return sorted(members[part::3], key=lambda mutant: (mutant.path, mutant.line))


def measure(trial: Trial, tools: Sequence[str]) -> dict[str, Counter[str]]:
    """Counts per table row: `planted`, and each tool's findings."""
    options, rows = trial.options, defaultdict[str, Counter[str]](Counter)
    before = {tool: trial.run(tool, range(len(trial.commands))) for tool in tools}
    rows["findings before planting"].update({tool: len({r.place for r in before[tool]}) for tool in tools})
    faulty = {place for result in before["allocmatch"] for place in result.touches}
    mutants = [mutant for mutant in find_mutants(trial.original) if trial.place(mutant) not in faulty]
    for group, part in ((group, part) for group in options.groups for part in options.parts):
        trial.plant_what_compiles(sample(mutants, group, options.seed, part))
        row = rows["swaps" if group == "swaps" else "other faults"]
        row["planted"] += len(trial.planted)
        for tool in tools if trial.planted else ():
            known = {(result.rule, result.place) for result in before[tool]}
            units = sorted({unit for mutant in trial.planted for unit in mutant.units})
            new = [result for result in trial.run(tool, units) if (result.rule, result.place) not in known]
            missed = [mutant for mutant in trial.planted if not any(trial.shows(result, mutant) for result in new)]
            row[tool] += len(trial.planted) - len(missed)
            if tool == "allocmatch" and options.misses:
                stray = [result for result in new if not any(trial.shows(result, m) for m in trial.planted)]
                print("".join(f"missed {trial.show(mutant)}\n" for mutant in missed), end="")
                print("".join(f"touches no planted fault: {result}\n" for result in stray), end="")
    if options.findings:
        print("".join(f"{tool}: {result}\n" for tool in tools for result in before[tool]), end="")
    if trial.timeouts.total():
        rows["units out of time"] = trial.timeouts
    return rows


def main() -> None:
    parser = argument_parser(__doc__, PROJECTS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", type=int, nargs="+", choices=range(3), default=[0], help="which thirds to plant")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="name none to leave all out")
    parser.add_argument("--seconds", type=int, default=60, help="a peer's processor time for one unit")
    parser.add_argument("--misses", action="store_true", help="list the planted faults that allocmatch misses")
    parser.add_argument("--findings", action="store_true", help="list every tool's findings before planting")
    options = parser.parse_args()
    columns = ["planted", "allocmatch", *options.peers]
    table = [f"| Project | | {' | '.join(columns)} |", "|---|---|" + "--:|" * len(columns)]
    for name in options.projects:
        with tempfile.TemporaryDirectory(prefix="allocmatch-recall-") as scratch:
            rows = measure(Trial(prepare(options.workspace, name), Path(scratch).resolve(), options), columns[1:])
        for label, counts in rows.items():
            table.append(f"| {name} | {label} | {' | '.join(str(counts.get(column, '')) for column in columns)} |")
    print("\n".join(table))


if __name__ == "__main__":
    main()
