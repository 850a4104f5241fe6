#!/usr/bin/python3
"""Scores allocmatch on generated programs, and prints the failures grouped by their shortest failing chain."""

import argparse
import functools
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generator.batch import analyse, execute, keep
from generator.compose import Plan, Program, random_plan

BATCH_SIZE = 200
LONGEST_CHAIN = 5

Judge = Callable[[Sequence[Plan]], list[list[str]]]


@dataclass
class Failure:
    plan: Plan
    differences: list[str]

    @property
    def kind(self) -> str:
        words = {line.split()[0] for line in self.differences}
        if words == {"unexpected"}:
            return "extra finding" if self.plan.faulty else "false alarm"
        return "wrong rule or place" if len(words) > 1 else words.pop()


def find_failures(plans: Sequence[Plan], judge: Judge) -> list[Failure]:
    batches = (plans[start : start + BATCH_SIZE] for start in range(0, len(plans), BATCH_SIZE))
    return [Failure(plan, lines) for batch in batches for plan, lines in zip(batch, judge(batch)) if lines]


def shorter_plans(plan: Plan, singles: bool) -> list[Plan]:
    ways = plan.ways
    chains = [(), *((way,) for way in ways)] if singles else [ways[:i] + ways[i + 1 :] for i in range(len(ways))]
    return [replace(plan, ways=chain) for chain in chains if len(chain) < len(ways)]


def minimise(failures: Sequence[Failure], judge: Judge) -> list[Failure]:
    """Drops ways while a program still fails. Most failures need one way or none, so those chains are tried first."""
    done, pending, singles = [], list(failures), True
    while pending:
        candidates = [plan for failure in pending for plan in shorter_plans(failure.plan, singles)]
        shorter = {failure.plan.seed: failure for failure in reversed(find_failures(candidates, judge))}
        progress = [shorter.get(failure.plan.seed, failure) for failure in pending]
        settled = [(failure.plan.seed in shorter) == singles for failure in progress]
        done += [failure for failure, is_done in zip(progress, settled) if is_done]
        pending, singles = [failure for failure, is_done in zip(progress, settled) if not is_done], False
    return done


def describe(failures: Sequence[Failure]) -> str:
    groups = defaultdict(list)
    for failure in failures:
        groups[failure.kind, " > ".join(failure.plan.ways) or f"({failure.plan.scenario} alone)"].append(failure)
    lines = []
    for (kind, chain), members in sorted(groups.items(), key=lambda group: -len(group[1])):
        first = members[0]
        lines += [
            f"{len(members):4} {kind}: {chain}",
            f"       in {', '.join(sorted({member.plan.scenario for member in members})[:6])}",
            f"       seed {first.plan.seed}, {first.plan.scenario}: {first.differences[-1][:200].strip()}",
        ]
        if not first.plan.ways:
            lines.append(f"       with {' | '.join(Program(first.plan, '0').choices.values())}")
    return "".join(f"{line}\n" for line in lines)


def summarise(plans: Sequence[Plan], failures: Sequence[Failure]) -> str:
    faulty = sum(plan.faulty for plan in plans)
    missed = sum(failure.plan.faulty and failure.kind != "extra finding" for failure in failures)
    extra = sum(failure.kind == "extra finding" for failure in failures)
    alarms = sum(not failure.plan.faulty for failure in failures)
    return (
        f"found {faulty - missed} of {faulty} faults ({(faulty - missed) / max(faulty, 1):.1%}), "
        f"{extra} with an extra finding; {alarms} of {len(plans) - faulty} correct programs failed"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first program's seed; the others follow it")
    parser.add_argument("--count", type=int, default=400)
    parser.add_argument("--chain", type=int, default=LONGEST_CHAIN, help="the most ways in one chain")
    parser.add_argument("--only", default="", metavar="TEXT", help="skip programs with no such scenario or way name")
    parser.add_argument("--minimise", type=int, default=200, metavar="N", help="minimise and print N failures")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write each minimised failure to DIR/SEED, as a case")
    parser.add_argument("--sanitizers", action="store_true", help="judge by a run under ASan, to test the generator")
    options = parser.parse_args()
    plans = [random_plan(options.seed + number, options.chain) for number in range(options.count)]
    plans = [plan for plan in plans if any(options.only in name for name in (plan.scenario, *plan.ways))]
    with tempfile.TemporaryDirectory(prefix="allocmatch-cache-") as cache:
        judge: Judge = functools.partial(analyse, cache=Path(cache))
        if options.sanitizers:
            judge = execute
        failures = find_failures(plans, judge)
        smallest = minimise(failures[: options.minimise], judge)
    for failure in smallest if options.keep else ():
        keep(failure.plan, options.keep / str(failure.plan.seed))
    print(describe(smallest) + summarise(plans, failures))
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
