"""Code whose shape would exhaust a naive engine gets the right answer, under caps on memory and processor time."""

import json

from harness import ALLOCMATCH, SANITIZED, ProjectTest

# ASan reserves terabytes of address space, and runs several times slower.
CAPS = ["--cpu=240"] if SANITIZED else ["--cpu=30", f"--data={2 << 30}"]


class EngineStress(ProjectTest):
    def rules_found(self, source: str, status: int) -> list[str]:
        self.write("stress.cpp", source)
        check = ["check", "stress.cpp", "--no-cache", "--format", "sarif", "--", "-std=c++17"]
        run = self.command("prlimit", *CAPS, ALLOCMATCH, *check, status=status, timeout=500)
        return [result["ruleId"] for result in json.loads(run.stdout)["runs"][0]["results"]]

    def assert_only_the_wrong_release_is_found(self, *lines: str) -> None:
        """RELEASE stands where an int array is released."""
        source = "\n".join(lines)
        self.assertEqual(self.rules_found(source.replace("RELEASE", "delete[]"), status=0), [])
        self.assertEqual(self.rules_found(source.replace("RELEASE", "delete"), status=1), ["array-mismatch"])

    def test_200_independent_branches_between_the_two_ends(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "bool coin(); void note(int);",
            "void f() { int *p = new int[4];",
            *(f"bool flag{n} = false; if (coin()) flag{n} = true;" for n in range(200)),
            *(f"if (flag{n}) note({n});" for n in range(200)),
            "RELEASE p; }",
        )

    def test_200_independent_branches_that_each_allocate(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "bool coin();",
            "void f() {",
            *(f"int *p{n} = nullptr; if (coin()) p{n} = new int[4];" for n in range(200)),
            *(f"{'RELEASE' if n == 150 else 'delete[]'} p{n};" for n in range(200)),
            "}",
        )

    def test_200_flags_that_each_select_a_family(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "bool coin();",
            "void f() { int *p = new int[4];",
            *(f"bool many{n} = coin(); int *p{n} = many{n} ? new int[4] : new int;" for n in range(200)),
            *(f"if (many{n}) delete[] p{n}; else delete p{n};" for n in range(200)),
            "RELEASE p; }",
        )

    def test_an_argument_passed_down_10000_calls(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "void f0(int *p) { RELEASE p; }",
            *(f"void f{n + 1}(int *p) {{ f{n}(p); }}" for n in range(10000)),
            "int main() { f10000(new int[4]); }",
        )

    def test_a_result_returned_up_10000_calls(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "int *f0() { return new int[4]; }",
            *(f"int *f{n + 1}() {{ return f{n}(); }}" for n in range(10000)),
            "int main() { RELEASE f10000(); }",
        )

    def test_a_cycle_of_1000_functions(self) -> None:
        self.assert_only_the_wrong_release_is_found(
            "bool coin();",
            *(f"void f{n}(int *p);" for n in range(1000)),
            *(f"void f{n}(int *p) {{ f{n + 1}(p); }}" for n in range(999)),
            "void f999(int *p) { if (coin()) f0(p); else RELEASE p; }",
            "int main() { f0(new int[4]); }",
        )
