"""Every program in testdata/ gets the findings that it is marked with, and no others."""

from cases import describe, failures, find_programs
from harness import ROOT, ProjectTest


class Testdata(ProjectTest):
    def check_folder(self, name: str) -> None:
        programs = find_programs(ROOT / "testdata" / name)
        self.assertTrue(programs)
        if failed := failures(programs):
            self.fail(f"\n{describe(failed)}")

    def test_cases(self) -> None:
        self.check_folder("cases")

    def test_snippets(self) -> None:
        self.check_folder("snippets")

    def test_a_wrong_marker_fails_both_ways(self) -> None:
        snippet = self.write("wrong.cpp", "void f() { int *p = new int[2]; delete p; } // expect: leak\n")
        missed, unexpected = failures([snippet])[snippet]
        self.assertEqual(missed, "missed wrong.cpp:1: leak")
        self.assertRegex(unexpected, "^unexpected wrong.cpp:1: array-mismatch")
