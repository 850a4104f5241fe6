#!/usr/bin/python3
"""Checks whole Debian packages and says which of the known faults in real-bugs.tsv are found.

A fault is found when a finding of its rule touches its release. The list is model-labelled, and the packages hold more
faults than it names.
"""

import csv
import sys
from pathlib import Path

from projects import Project, argument_parser, prepare
from scoring import Place, check


def place(project: Project, text: str) -> Place:
    path, line = text.split(":")
    return Place(project.source / path, int(line))


def main() -> None:
    with Path(__file__).with_name("real-bugs.tsv").open() as table:
        faults = list(csv.DictReader(table, delimiter="\t"))
    parser = argument_parser(__doc__, sorted({fault["package"] for fault in faults}))
    parser.add_argument("--others", action="store_true", help="also print the findings that are not in the list")
    options = parser.parse_args()
    found = total = 0
    for name in options.projects:
        project = prepare(options.workspace, name)
        report = check(options.allocmatch, project.database, "--cache-dir", options.workspace / "cache")
        others = set(report.results)
        print(f"{name}: {len(others)} findings. {report.failure or ''}")
        for fault in (fault for fault in faults if fault["package"] == name):
            release, allocation = place(project, fault["release_loc"]), place(project, fault["alloc_loc"])
            at_release = [r for r in report.results if r.rule == fault["rule"] and release in r.touches]
            others.difference_update(at_release)
            total += 1
            found += bool(at_release)
            if not any(allocation in result.touches for result in at_release):
                outcome = "found with another allocation" if at_release else "MISSED"
                print(f"  {outcome}: {fault['release_loc']} from {fault['alloc_loc']} ({fault['shape']})")
        if options.others:
            print("".join(f"  other: {result}\n" for result in report.results if result in others), end="")
    print(f"found {found} of {total}")
    sys.exit(found < total)


if __name__ == "__main__":
    main()
