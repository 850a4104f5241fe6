"""Runs `allocmatch check` on a compilation database and reduces its SARIF to what scoring needs."""

import json
import subprocess
import urllib.parse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Result:
    rule: str
    message: str
    place: Place
    touches: frozenset[Place]  # the primary place and every other one that the result names

    def __str__(self) -> str:
        return f"{self.place}: {self.rule}: {self.message}"


@dataclass(frozen=True)
class Report:
    results: list[Result]
    failure: str | None  # why some code was not analysed


def places(node: Any, root: Path) -> Iterator[Place]:
    if isinstance(node, dict):
        if physical := node.get("physicalLocation"):
            path = urllib.parse.unquote(urllib.parse.urlsplit(physical["artifactLocation"]["uri"]).path)
            yield Place(root / path, physical.get("region", {}).get("startLine", 0))
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from places(child, root)


def check(allocmatch: Path, database: Path, *options: str | Path) -> Report:
    """Paths in the report are absolute."""
    command: list[str | Path] = [allocmatch, "check", "-p", database, "--format", "sarif", *options]
    run = subprocess.run(command, cwd=database, capture_output=True, encoding="utf-8", errors="replace")
    failure = None if run.returncode in (0, 1) else f"exit {run.returncode}: {run.stderr}"
    if failure and not run.stdout:
        return Report([], failure)
    log = json.loads(run.stdout)["runs"][0]
    (base,) = log["originalUriBaseIds"].values()
    root = Path(urllib.parse.unquote(urllib.parse.urlsplit(base["uri"]).path))
    results = [
        Result(
            result["ruleId"],
            result["message"]["text"],
            next(places(result["locations"], root)),
            frozenset(places(result, root)),
        )
        for result in log["results"]
    ]
    return Report(results, failure)
