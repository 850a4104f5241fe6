"""Judges many generated programs at once: with allocmatch, or with the sanitizers to test the generator itself.

Each program has a folder, and four shared units include the programs' sources, so the standard headers are read once.
"""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from cases import compare, read_markers
from harness import ALLOCMATCH, compile_command
from results import check

from .compose import C_FILES, C_INCLUDES, CXX_FILES, CXX_INCLUDES, Plan, Program, common_files

FLAGS = ["-std=c++20", "-D_GNU_SOURCE", "-fsized-deallocation", "-I."]
SANITIZE = ["-fsanitize=address,alignment,null", "-fno-sanitize-recover=all", "-fno-builtin", "-w"]
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "allocator_may_return_null=1:symbolize=0",
    "LSAN_OPTIONS": "use_stacks=0:use_registers=0",
}


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


def keep(plan: Plan, folder: Path) -> None:
    """Writes one program in the form of testdata/cases."""
    files = {**common_files(), **Program(plan, "0").files(), "compile_flags.txt": "\n".join(FLAGS) + "\n"}
    write_files(folder / ("bad" if plan.faulty else "good"), files)


@contextmanager
def staged(plans: Sequence[Plan]) -> Iterator[tuple[Path, list[Program]]]:
    programs = [Program(plan, str(number)) for number, plan in enumerate(plans)]
    units = {name: C_INCLUDES + (CXX_INCLUDES if name in CXX_FILES else "") for name in C_FILES + CXX_FILES}
    with tempfile.TemporaryDirectory(prefix="allocmatch-batch-") as name:
        folder = Path(name).resolve()
        for program in programs:
            files = program.files()
            write_files(folder / program.label, files)
            for unit in units.keys() & files.keys():
                units[unit] += f'#include "{program.label}/{unit}"\n'
        write_files(folder, {**common_files(), **units})
        yield folder, programs


def analyse(plans: Sequence[Plan], cache: Path) -> list[list[str]]:
    """For each plan, how allocmatch's findings differ from the known answer."""
    with staged(plans) as (folder, programs):
        commands = [compile_command(folder, unit, FLAGS) for unit in C_FILES + CXX_FILES]
        (folder / "compile_commands.json").write_text(json.dumps(commands))
        report = check(ALLOCMATCH, folder, "--cache-dir", cache, "-j", "1")
        if not report.failure:
            differences = []
            for own in (folder / program.label for program in programs):
                results = [r for r in report.results if any(place.path.parent == own for place in r.touches)]
                differences.append([line.replace(f"{own}/", "") for line in compare(read_markers(own), results)])
            return differences
    if len(plans) == 1:
        return [[f"failed {report.failure}"]]
    return analyse(plans[: len(plans) // 2], cache) + analyse(plans[len(plans) // 2 :], cache)


def driver(programs: Sequence[Program]) -> str:
    """A main that runs the program whose number is its argument."""
    declarations = "".join(f"void {entry}(void);\n" for program in programs for entry in program.entries)
    cases = "".join(f"case {p.label}: {'(); '.join(p.entries)}(); break;\n" for p in programs)
    main = f"int main(int argc, char **argv) {{ switch (atoi(argv[1])) {{\n{cases}}} }}\n"
    return f"#include <stdlib.h>\nint unknown(void) {{ return 0; }}\n{declarations}{main}"


def execute(plans: Sequence[Plan]) -> list[list[str]]:
    """For each plan, how a sanitized run differs from the known answer."""
    with staged(plans) as (folder, programs):
        (folder / "main.c").write_text(driver(programs))
        units = ("main.c", *C_FILES, *CXX_FILES)
        for unit in units:
            flags = compile_command(folder, unit, FLAGS)["arguments"][1:]
            subprocess.run(["clang-22", *SANITIZE, *flags, "-o", f"{unit}.o"], cwd=folder, check=True)
        subprocess.run(["clang++-22", *SANITIZE, *(f"{unit}.o" for unit in units)], cwd=folder, check=True)
        environment = {**os.environ, **SANITIZER_OPTIONS}
        differences = []
        for program in programs:
            run = subprocess.run([folder / "a.out", program.label], env=environment, capture_output=True, text=True)
            reported = run.returncode != 0 and "Sanitizer" in run.stderr
            as_planned = reported if program.plan.faulty else run.returncode == 0
            differences.append([] if as_planned else [f"ran with exit {run.returncode}: {run.stderr[:300]}"])
        return differences
