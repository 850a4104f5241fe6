"""Finds the compiled places in a project where one small edit plants an allocation fault, and makes the edits.

clang-query says what is compiled and what its types are; the edit itself is a pattern on one line of source. A site
inside a macro, or one that spans lines, does not match its pattern and is not used.
"""

import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from projects import Command, Project, compile_arguments

QUERY = """
set output diag
set bind-root false
let own unless(isExpansionInSystemHeader())
let virtual cxxRecordDecl(hasMethod(cxxDestructorDecl(isVirtual())))
let root cxxDestructorDecl(isVirtualAsWritten(), own, unless(isPure()), unless(ofClass(isDerivedFrom(virtual))))
let deleted has(expr(hasType(hasCanonicalType(pointsTo(cxxRecordDecl(hasMethod(decl(root).bind("deleted"))))))))
let base isDerivedFrom(cxxRecordDecl(hasMethod(decl(root).bind("base"))))
let overridden isDerivedFrom(cxxRecordDecl(hasMethod(decl(root).bind("overridden"))))
let owner classTemplateSpecializationDecl(hasAnyName("unique_ptr", "shared_ptr"), \
    hasTemplateArgument(0, refersToType(arrayType())))
match expr(eachOf(cxxDeleteExpr(deleted), expr(anyOf( \
    cxxDeleteExpr(own, has(expr(unless(isTypeDependent())))).bind("delete"), \
    cxxNewExpr(own, isArray(), unless(isTypeDependent()), unless(hasAnyPlacementArg(anything()))).bind("new"), \
    callExpr(callee(functionDecl(hasName("::free"))), own).bind("free"), \
    callExpr(callee(functionDecl(hasName("::malloc"))), own).bind("malloc"), \
    cxxMemberCallExpr(callee(cxxDestructorDecl(isUserProvided())), own).bind("destroy")))))
match decl(eachOf(cxxRecordDecl(own, base), \
    cxxRecordDecl(own, hasMethod(cxxDestructorDecl(hasAttr("attr::Override"))), overridden), \
    valueDecl(own, hasType(hasCanonicalType(hasDeclaration(owner)))).bind("owner")))
"""
QUERY_FLAGS = ("-Wno-everything", "-Xclang", "-fno-diagnostics-use-presumed-location")  # physical lines, not #line
BINDING = re.compile(r'^(.+?):(\d+):(\d+): note: "(\w+)" binds here', re.MULTILINE)
BRACKETS = r"(?:[^][;]|\[[^][]*\])+"
PARENTHESES = r"(?:[^();]|\((?:[^()]|\([^()]*\))*\))+"


@dataclass(frozen=True)
class Edit:
    kind: str
    group: str  # kinds of different groups could cancel out, so each group is planted in a run of its own
    binding: str
    pattern: str
    replacement: str
    # An edit to a declaration, or a dropped call, shows on other lines: in a finding like this, about the same file.
    evidence: str | None = None


EDITS = (
    Edit("delete to delete[]", "swaps", "delete", r"delete\b(?!\s*\[)", "delete[]"),
    Edit("delete[] to delete", "swaps", "delete", r"delete\s*\[\s*\]", "delete "),
    Edit("delete to free", "releases", "delete", r"delete\b(?:\s*\[\s*\])?([^;,]+);", r"::free((void *)(\1));"),
    Edit("free to delete", "releases", "free", rf"(?:::|std::)?free\s*\(({PARENTHESES})\)", r"delete (char *)(\1)"),
    Edit(
        "new[] to malloc",
        "allocations",
        "new",
        rf"new\s+([\w:<> *]+)\[({BRACKETS})\](?!\s*[({{\[])",
        r"(\1 *)::malloc(sizeof(\1) * (\2))",
    ),
    Edit("malloc to new[]", "allocations", "malloc", rf"(?:::|std::)?malloc\s*\(({PARENTHESES})\)", r"new char[\1]"),
    Edit("destructor call", "allocations", "destroy", r"[^;]*~\w+\(\)", "(void)0", "placement-no-destructor"),
    Edit("virtual destructor", "allocations", "virtual", r"virtual\s", "", r"type-mismatch|virtual"),
    Edit("smart pointer []", "allocations", "owner", r"(.*?_ptr<[^>]*)\[\]", r"\1", r"(?i)array|mismatch"),
)


@dataclass(frozen=True)
class Mutant:
    edit: Edit
    path: str  # relative to the project
    line: int
    column: int
    units: tuple[int, ...]  # the indexes of the commands that compile it

    def apply(self, text: str) -> str | None:
        """The edited form of the mutant's line, or None if the line does not have the edit's shape."""
        match = re.compile(self.edit.pattern).match(text, self.column - 1)
        return text[: match.start()] + match.expand(self.edit.replacement) + text[match.end() :] if match else None


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode("latin-1").split("\n")  # one character a byte, as in Clang's columns


def bindings(command: Command, source: Path) -> Iterator[tuple[str, str, int, int]]:
    queries = [f"-c={' '.join(line.split())}" for line in QUERY.strip().splitlines()]
    flags = [word for word in compile_arguments(command)[1:] if Path(word).name != Path(command["file"]).name]
    arguments = ["clang-query-22", *queries, command["file"], "--", *flags, *QUERY_FLAGS]
    run = subprocess.run(arguments, cwd=command["directory"], capture_output=True, errors="replace", check=True)
    for file, line, column, binding in BINDING.findall(run.stdout):
        path = Path(command["directory"], file).resolve()
        if path.is_relative_to(source):
            yield binding, str(path.relative_to(source)), int(line), int(column)


def find_sites(project: Project) -> dict[tuple[str, str, int, int], list[int]]:
    """Maps (binding, path, line, column) to its units. It costs a parse of the project, so the answer is kept."""
    kept = project.database / "sites.json"
    if not kept.exists():
        commands = project.commands()
        cxx = [index for index, command in enumerate(commands) if not command["file"].endswith(".c")]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found = pool.map(lambda index: sorted(set(bindings(commands[index], project.source))), cxx)
            kept.write_text(json.dumps(list(zip(cxx, found))))
    sites = defaultdict(list)
    for unit, unit_bindings in json.loads(kept.read_text()):
        for binding, path, line, column in unit_bindings:
            sites[binding, path, line, column].append(unit)
    # Dropping `virtual` is a fault, and compiles, if the class is a base, is deleted, and nothing says `override`.
    for binding, path, line, column in list(sites):
        if binding == "deleted" and ("base", path, line, column) in sites:
            if ("overridden", path, line, column) not in sites:
                sites["virtual", path, line, column] = sites[binding, path, line, column]
    return sites


def find_mutants(project: Project) -> list[Mutant]:
    """At most one mutant for each line and group, in a fixed order."""
    mutants = {}
    for (binding, path, line, column), units in sorted(find_sites(project).items()):
        for edit in (edit for edit in EDITS if edit.binding == binding):
            mutant = Mutant(edit, path, line, column, tuple(units))
            if mutant.apply(read_lines(project.source / path)[line - 1]):
                mutants[edit.group, path, line] = mutant
    return list(mutants.values())


def plant(mutants: Sequence[Mutant], original: Path, copy: Path, paths: set[str]) -> None:
    """Rewrites the copy's files at `paths`, with just these mutants in them."""
    for path in paths:
        lines = read_lines(original / path)
        for mutant in (mutant for mutant in mutants if mutant.path == path):
            lines[mutant.line - 1] = str(mutant.apply(lines[mutant.line - 1]))
        (copy / path).write_bytes("\n".join(lines).encode("latin-1"))
