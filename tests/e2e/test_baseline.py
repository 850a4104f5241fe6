"""Adopting allocmatch on old code: baselines, suppression comments and what has gone stale."""

import shutil

from samples import DROP_ONE, MAKE_ARRAY, MAKE_ONE, WARNING, SampleTest

BASELINE = ".allocmatch-baseline.jsonl"


class Baseline(SampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_table(database=False)
        self.write("a.cpp", WARNING)
        self.git("init", "-q")
        self.git("add", ".")
        self.assertIn("holds 2 findings", self.allocmatch("baseline").stderr)
        self.recorded = (self.project / BASELINE).read_text()

    def test_it_survives_reformatting_and_another_checkout(self) -> None:
        self.write("drop.cpp", "// moved\n\n" + DROP_ONE.replace("{ delete rows; }", "\n{\n\tdelete\n\t\trows;\n}"))
        copy = shutil.copytree(self.project, self.scratch / "elsewhere")
        self.assertIn("2 in the baseline", self.allocmatch("check", cwd=copy).stderr)
        self.allocmatch("baseline", cwd=copy)
        self.assertEqual((copy / BASELINE).read_text(), self.recorded)
        self.assertEqual(len(self.findings("--no-baseline")), 2)

    def test_it_survives_reordering_the_allocations_of_one_finding(self) -> None:
        lines = ["void one() { p = new int[1]; }\n", "void two() { p = new int[2]; }\n"]
        self.write("a.cpp", "int *p;\nvoid drop() { delete p; }\n" + "".join(lines))
        self.allocmatch("baseline")
        self.write("a.cpp", "int *p;\nvoid drop() { delete p; }\n" + "".join(reversed(lines)))
        self.allocmatch("check")

    def test_it_survives_moving_code_that_has_no_name(self) -> None:
        text = (
            "namespace { struct { void f() { delete new int[1]; } } unnamed; }\n"
            "template <class F> void call(F f) { int *p = f(); delete p; }\n"
            "void g() { unnamed.f(); call([] { return new int[2]; }); [] { delete new int[3]; }(); }\n"
        )
        self.write("a.cpp", text)
        self.assertIn("holds 4 findings", self.allocmatch("baseline").stderr)
        self.write("a.cpp", "\n  " + text.replace("[] {", "  []\n{"))
        self.allocmatch("check", cwd=shutil.copytree(self.project, self.scratch / "elsewhere"))

    def test_a_look_alike_in_the_same_function_fails(self) -> None:
        self.write("a.cpp", WARNING.replace("}", "    p = new int[2];\n    delete p;\n}"))
        self.assertEqual([finding["location"]["line"] for finding in self.findings()], [5])

    def test_stale_entries_are_listed_and_pruned(self) -> None:
        self.allocmatch("check", "--stale")
        self.write("make.cpp", MAKE_ONE)
        self.write("a.cpp", WARNING + WARNING.replace("f()", "g()"))
        self.assertRegex(self.allocmatch("check", "--stale", status=1).stdout, rf"^{BASELINE}:3: .*drop.cpp.*\n$")
        self.assertIn("holds 1 finding (0 added, 1 dropped)", self.allocmatch("baseline", "--prune").stderr)
        self.assertEqual([finding["location"]["function"] for finding in self.findings()], ["g"])

    def test_a_partial_run_loses_no_entry(self) -> None:
        self.allocmatch("baseline", "a.cpp")
        self.write("make.cpp", '#include "missing.h"\n')
        self.allocmatch("baseline", "a.cpp", "make.cpp", "drop.cpp", status=2)
        self.allocmatch("baseline")
        self.assertEqual((self.project / BASELINE).read_text(), self.recorded)

    def test_another_file_can_be_named_but_not_overwritten_by_mistake(self) -> None:
        (self.project / BASELINE).unlink()
        self.allocmatch("baseline", "-o", "known")
        self.allocmatch("check", "--baseline", "known")
        self.allocmatch("check", "--baseline", "missing", status=2)
        self.assertEqual(self.allocmatch("baseline", "-o", "-").stdout, self.recorded)
        self.assertIn("not a baseline", self.allocmatch("baseline", "-o", "a.cpp", status=2).stderr)
        self.assertEqual((self.project / "a.cpp").read_text(), WARNING)


class Suppression(SampleTest):
    def test_a_comment_at_the_allocation_suppresses_until_it_is_stale(self) -> None:
        comment = " // allocmatch-ignore array-mismatch: known\n"
        self.write_table(MAKE_ARRAY.rstrip() + comment)
        self.assertIn("1 suppressed", self.allocmatch("check").stderr)
        self.allocmatch("check", "--stale")
        self.write("make.cpp", MAKE_ONE.rstrip() + comment + "// allocmatch-ignore laek\n")
        stale = self.allocmatch("check", "--stale", status=1).stdout
        self.assertRegex(stale, r'^make.cpp:2:\d+: .*no array-mismatch here\nmake.cpp:3:22: .*did you mean "leak"')
