#!/usr/bin/python3
"""Measures what the runtime costs in CPU time and peak memory, beside AddressSanitizer, Scudo and Valgrind.

Each figure is the least of several runs, taken by turns so that all tools meet the same load, as a multiple of the
native one. Every run must print what the native program does, and report nothing.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
CLANG = "clang++-22"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Tool(NamedTuple):
    name: str
    command: list[str]
    settings: list[str]
    is_slow: bool = False  # run once


def compiler_library(name: str) -> str:
    return subprocess.check_output(
        [CLANG, f"-print-file-name=libclang_rt.{name}-{os.uname().machine}.so"], text=True
    ).strip()


def tools(build: Path, command: list[str], sanitized: list[str] | None) -> list[Tool]:
    """A program that cannot be rebuilt gets AddressSanitizer's allocator alone, preloaded."""
    runtime = f"LD_PRELOAD={build / 'liballocmatch-runtime.so'}"
    asan = ["ASAN_OPTIONS=detect_leaks=0", *([] if sanitized else [f"LD_PRELOAD={compiler_library('asan')}"])]
    scudo = [f"LD_PRELOAD={compiler_library('scudo_standalone')}", "SCUDO_OPTIONS=dealloc_type_mismatch=1"]
    return [
        Tool("native", command, []),
        Tool("allocmatch runtime", command, [runtime]),
        Tool("`allocmatch run`", [str(build / "allocmatch"), "run", "--quiet", "--", *command], []),
        Tool("Scudo", command, scudo),
        Tool("AddressSanitizer", sanitized or command, asan, is_slow=True),
        Tool("Valgrind", ["valgrind", "--quiet", "--undef-value-errors=no", *command], [], is_slow=True),
    ]


def measure(tool: Tool) -> tuple[Cost, bytes]:
    """Through GNU time, because a child of this process would start from its peak memory."""
    with tempfile.NamedTemporaryFile("r") as figures:
        command = ["time", "-f", "%U %S %M", "-o", figures.name, "env", *tool.settings, *tool.command]
        run = subprocess.run(command, capture_output=True)
        if run.returncode or run.stderr:
            sys.exit(f"{tool.name} exited with {run.returncode}:\n{run.stderr.decode(errors='replace')}")
        user, system, kilobytes = map(float, figures.read().split())
    return Cost(user + system, kilobytes / 1024), run.stdout


def compare(contenders: list[Tool], runs: int) -> dict[str, str]:
    costs: dict[str, list[Cost]] = {tool.name: [] for tool in contenders}
    outputs = set()
    for turn in range(runs):
        for tool in contenders:
            if turn == 0 or not tool.is_slow:
                cost, output = measure(tool)
                costs[tool.name].append(cost)
                outputs.add(output)
    if len(outputs) > 1:
        sys.exit(f"the tools changed the output of {contenders[0].command}")
    best = {name: Cost(min(each).seconds, min(cost.megabytes for cost in each)) for name, each in costs.items()}
    native = best.pop("native")
    ratios = {
        name: f"{cost.seconds / native.seconds:.2f} / {cost.megabytes / native.megabytes:.2f}"
        for name, cost in best.items()
    }
    return {"native": f"{native.seconds:.2f} s / {native.megabytes:.0f} MB", **ratios}


def workloads(build: Path, folder: Path) -> dict[str, list[Tool]]:
    plain, sanitized, text = str(folder / "churn"), str(folder / "churn-asan"), folder / "input.c"
    compile_churn = [CLANG, "-O2", "-pthread", str(ROOT / "bench" / "churn.cpp"), "-o"]
    subprocess.run([*compile_churn, plain], check=True)
    subprocess.run([*compile_churn, sanitized, "-fsanitize=address"], check=True)
    text.write_text("".join(path.read_text() for path in sorted(ROOT.glob("runtime/*.c"))) * 10)
    return {
        "churn, 1 thread": tools(build, [plain, "1"], [sanitized, "1"]),
        "churn, 2 threads": tools(build, [plain, "2"], [sanitized, "2"]),
        "clang-format": tools(build, ["clang-format-22", "--style=Google", str(text)], None),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--quick", action="store_true", help="leave out AddressSanitizer and Valgrind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        columns = {
            name: compare([tool for tool in contenders if not (options.quick and tool.is_slow)], options.runs)
            for name, contenders in workloads(options.build.resolve(), Path(folder)).items()
        }
    print("| CPU time / peak memory |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for tool in next(iter(columns.values())):
        print(f"| {tool} |", " | ".join(column[tool] for column in columns.values()), "|")


if __name__ == "__main__":
    main()
