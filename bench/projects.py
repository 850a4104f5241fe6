#!/usr/bin/python3
"""Fetches the Debian source packages that the benchmarks use and makes their compilation databases.

Everything lands in a workspace outside the repository: archives at its top, trees in src/PACKAGE, databases in db/NAME.
Fetching needs `deb-src` entries in apt's sources; configuring needs the `bench` group of scripts/packages.txt.
"""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")

Command = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    package: str
    cmake: tuple[str, ...] | None = None  # CMake's options, or None for a Makefile
    configure: tuple[str, ...] | None = None  # the options of ./configure, if there is one
    leave_out: tuple[str, ...] = ()  # folders that the build system has no switch for


# stk builds its sockets and threads even without realtime support, and they compile only once it knows the system.
STK_FLAGS = "-DCMAKE_CXX_FLAGS_RELEASE=-D__OS_LINUX__"

RECIPES = {
    "leveldb": Recipe("leveldb", ("-DLEVELDB_BUILD_TESTS=OFF", "-DLEVELDB_BUILD_BENCHMARKS=OFF")),
    "leveldb-tests": Recipe("leveldb", ()),
    "yaml-cpp": Recipe("yaml-cpp", ("-DYAML_CPP_BUILD_TESTS=OFF",)),
    "yaml-cpp-tests": Recipe("yaml-cpp", ("-DYAML_CPP_BUILD_TESTS=ON",)),
    "libuv1": Recipe("libuv1", ("-DBUILD_TESTING=OFF",)),
    "libuv1-tests": Recipe("libuv1", ("-DBUILD_TESTING=ON",)),
    "xerces-c": Recipe("xerces-c", (), leave_out=("tests", "samples")),
    "xerces-c-tests": Recipe("xerces-c", ()),
    "googletest": Recipe("googletest", ()),
    "googletest-tests": Recipe("googletest", ("-Dgtest_build_tests=ON", "-Dgmock_build_tests=ON")),
    "bonnie++": Recipe("bonnie++", configure=()),
    "fig2sxd": Recipe("fig2sxd"),
    "htdig": Recipe("htdig", configure=("--disable-static", "CXXFLAGS=-std=gnu++98")),
    "id3lib3.8.3": Recipe("id3lib3.8.3", configure=("--disable-static", "ac_cv_header_iomanip_h=yes")),
    "muscle3": Recipe("muscle3"),
    "stk": Recipe("stk", ("-DREALTIME=OFF", "-DCOMPILE_PROJECTS=OFF", "-DBUILD_SHARED=OFF", STK_FLAGS)),
}

# Stands in for the compiler while make runs, so that a database costs no compilation.
RECORDER = """#!/bin/sh
printf '%s\\0' "$PWD" "${0##*/}" "$@" >"${0%/*}/$$.call"
"""


@dataclass(frozen=True)
class Project:
    name: str
    source: Path
    database: Path  # the folder that holds compile_commands.json

    def commands(self) -> list[Command]:
        commands: list[Command] = json.loads((self.database / "compile_commands.json").read_text())
        return commands


def compile_arguments(command: Command) -> list[str]:
    """A unit's command line, without what would write files or turn warnings into errors."""
    words = iter(command.get("arguments") or shlex.split(command["command"]))
    kept = []
    for word in words:
        if word in ("-o", "-MF", "-MT"):
            next(words)
        elif word not in ("-c", "-MD", "-MP", "-Werror") and not word.startswith("-Wp,-MD"):
            kept.append(word)
    return kept


def run_quietly(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None) -> None:
    run = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if run.returncode:
        raise SystemExit(f"{run.stdout}\n{command[0]} failed in {cwd}")


def unpack(workspace: Path, package: str) -> Path:
    source = workspace / "src" / package
    if not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        if not any(workspace.glob(f"{package}_*.dsc")):
            run_quietly(["apt-get", "source", "--download-only", package], workspace)
        run_quietly(["dpkg-source", "-x", "--no-copy", max(workspace.glob(f"{package}_*.dsc")), source], workspace)
        # With equal times, make keeps the shipped configure scripts and parsers.
        run_quietly(["find", ".", "-exec", "touch", "-h", "-r", "debian/changelog", "{}", "+"], source)
    return source


def cmake_commands(source: Path, build: Path, options: Sequence[str]) -> list[Command]:
    build.mkdir(exist_ok=True)
    run_quietly(["cmake", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options, source], build)
    return Project("", source, build).commands()


def make_commands(source: Path) -> list[Command]:
    commands = []
    with tempfile.TemporaryDirectory() as folder:
        for compiler in ("cc", "gcc", "c++", "g++"):
            Path(folder, compiler).write_text(RECORDER)
            Path(folder, compiler).chmod(0o755)
        # No object file appears, so later steps of each rule fail.
        run_quietly(["make", "--ignore-errors"], source, {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"})
        for call in Path(folder).glob("*.call"):
            directory, *arguments = call.read_text().split("\0")[:-1]
            files = [argument for argument in arguments if argument.endswith(SOURCE_SUFFIXES)]
            if "-c" in arguments and len(files) == 1:
                file = os.path.normpath(Path(directory, files[0]))
                commands.append({"directory": directory, "file": file, "arguments": arguments})
    return sorted(commands, key=lambda command: str(command["file"]))


def prepare(workspace: Path, name: str) -> Project:
    """Returns the named project of RECIPES, fetched and configured unless that has been done before."""
    recipe = RECIPES[name]
    project = Project(name, unpack(workspace, recipe.package), workspace / "db" / name)
    database = project.database / "compile_commands.json"
    if not database.exists():
        project.database.mkdir(parents=True, exist_ok=True)
        if recipe.configure is not None:
            run_quietly(["sh", "configure", *recipe.configure], project.source)
        if recipe.cmake is None:
            commands = make_commands(project.source)
        else:
            commands = cmake_commands(project.source, project.database / "build", recipe.cmake)
        left_out = tuple(f"{project.source / folder}/" for folder in recipe.leave_out)
        kept = [command for command in commands if not command["file"].startswith(left_out)]
        database.write_text(json.dumps(kept, indent=1))
    return project


def argument_parser(description: str | None, names: Sequence[str]) -> argparse.ArgumentParser:
    """The options that every benchmark on these projects takes; `names` are its default projects."""

    def absolute(path: str) -> Path:
        return Path(path).resolve()

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    parser.add_argument("--workspace", type=absolute, default=cache / "allocmatch-bench", help="default: %(default)s")
    parser.add_argument("--allocmatch", type=absolute, default=ROOT / "build" / "allocmatch")
    parser.add_argument("--projects", nargs="+", choices=RECIPES, default=list(names), metavar="NAME")
    return parser


def main() -> None:
    options = argument_parser(__doc__, list(RECIPES)).parse_args()
    for name in options.projects:
        project = prepare(options.workspace, name)
        print(f"{project.database}: {len(project.commands())} units", flush=True)


if __name__ == "__main__":
    main()
