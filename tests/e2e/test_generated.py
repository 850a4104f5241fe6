"""allocmatch on programs whose answer is known by construction, and the generator against the sanitizers."""

import functools
import unittest

from generate import LONGEST_CHAIN, describe, find_failures, minimise, summarise
from generator.batch import analyse, execute
from generator.compose import SCENARIOS, WAYS, Plan, random_plan
from harness import SANITIZED, ProjectTest


class Generated(ProjectTest):
    def test_faults_are_found_and_correct_programs_are_silent(self) -> None:
        plans = [random_plan(seed, LONGEST_CHAIN) for seed in range(400)]
        judge = functools.partial(analyse, cache=self.scratch / "cache")
        failures = find_failures(plans, judge)
        only_misses = all(failure.kind == "missed" for failure in failures)
        if not only_misses or len(failures) > 0.02 * sum(plan.faulty for plan in plans):
            self.fail(f"\n{describe(minimise(failures[:30], judge))}{summarise(plans, failures)}")

    @unittest.skipIf(SANITIZED, "does not run allocmatch")
    def test_the_sanitizers_agree_on_every_scenario_and_way(self) -> None:
        chains: list[tuple[str, tuple[str, ...]]] = [(scenario, ("copies",)) for scenario in SCENARIOS]
        chains += [("family-mismatch/malloc-delete", (way,)) for way in WAYS]
        plans = [
            Plan(seed, scenario, faulty, ways)
            for seed, (scenario, ways) in enumerate(chains)
            for faulty in (False, True)
        ]
        self.assertEqual(describe(find_failures(plans, execute)), "")
