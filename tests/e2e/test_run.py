"""`allocmatch run` on unmodified programs."""

import json
import os
import re
import signal
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cases import MARKER
from harness import ALLOCMATCH, ROOT, ProjectTest

FAULTS = ROOT / "tests" / "e2e" / "runtime" / "faults"
# The heap sees nothing, or only a symptom, of these; test_reproduce.py covers them.
NEEDS_PROBES = re.compile(r"same_size|^class_new|^placement|double_destroy")

MISMATCH = """
    #include <cstdio>
    static int *make() { return new int[4]; }
    static void drop(int *numbers) { delete numbers; }
    int main() {
        drop(make());
        std::puts("done");
    }
    """


def line_of(location: dict[str, Any]) -> int:
    return int(location["physicalLocation"]["region"]["startLine"])


class Run(ProjectTest):
    def build(self, text: str = MISMATCH, *flags: str, compiler: str = "g++") -> str:
        self.command(compiler, "-g", "-w", self.write("main.cpp", text), *flags, "-o", "main")
        return "./main"

    def results(self, *arguments: str, status: int = 1, name: str = "report") -> list[dict[str, Any]]:
        self.allocmatch("run", "--format", "sarif", "-o", f"{name}.sarif", *arguments, status=status)
        return list(json.loads((self.project / f"{name}.sarif").read_text())["runs"][0]["results"])

    def test_each_fault_gets_its_cause_at_its_line(self) -> None:
        def check(name: str) -> None:
            text = (FAULTS / name).read_text()
            expected = [(rule, n) for n, line in enumerate(text.split("\n"), 1) for rule in MARKER.findall(line)]
            self.command("g++", "-g", "-w", self.write(name, text), "-o", f"{name}.out")
            results = self.results(*(["--leaks"] if "leak" in name else []), "--", f"./{name}.out", name=name)
            places = [(r["ruleId"], line_of(p)) for r in results for p in r["locations"] + r["relatedLocations"]]
            self.assertEqual(len(results), 1, name)
            self.assertIn(expected[0], places, name)

        names = [path.name for path in FAULTS.iterdir() if not NEEDS_PROBES.search(path.name)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.assertGreater(len(list(pool.map(check, names))), 15)

    def test_both_ends_are_named_even_when_optimized(self) -> None:
        for compiler, flags in (("g++", ["-O0"]), ("g++", ["-O2", "-fno-allocation-dce"]), ("clang++-22", ["-O0"])):
            with self.subTest(compiler=compiler, flags=flags):
                (result,) = self.results("--", self.build(MISMATCH, *flags, compiler=compiler))
                self.assertEqual([line_of(p) for p in result["locations"] + result["relatedLocations"]], [3, 2])

    def test_the_report_stays_apart_from_the_programs_output(self) -> None:
        run = self.allocmatch("run", "--", self.build(), status=1)
        self.assertEqual(run.stdout, "done\n")
        self.assertRegex(run.stderr, r"main.cpp:3:\d+: warning: .*'new\[\]'.*\[array-mismatch\]")
        for name in ("text", "json", "github", "gitlab"):
            run = self.allocmatch("run", "--format", name, "-o", "report", "--", "./main", status=1)
            self.assertEqual(run.stdout, "done\n")
            self.assertIn("array-mismatch", (self.project / "report").read_text())

    def test_children_are_watched_and_each_site_is_reported_once(self) -> None:
        program = self.build()
        self.assertEqual(len(self.results("--", "sh", "-c", f'{program}; cd /; "$OLDPWD"/{program}')), 1)

    def test_a_program_without_debug_information(self) -> None:
        run = self.allocmatch("run", "--", self.build(MISMATCH, "-s"), status=1)
        self.assertIn("build with -g", run.stderr)

    def test_a_clean_programs_input_and_status_pass_through(self) -> None:
        self.assertEqual(self.allocmatch("run", "--", "cat", stdin="text").stdout, "text")
        self.assertIn("exited with status 7", self.allocmatch("run", "--", "sh", "-c", "exit 7", status=7).stderr)
        crash = self.build("#include <cstdlib>\nint main() { std::abort(); }")
        self.assertIn("crashed", self.allocmatch("run", "--", crash, status=128 + signal.SIGABRT).stderr)

    def test_a_terminated_program_is_still_reported(self) -> None:
        text = MISMATCH.replace('std::puts("done");', 'std::puts("ready"); std::fflush(stdout); std::getchar();')
        command = [str(ALLOCMATCH), "run", "--", self.build(text)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.project, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as run:
            assert run.stdout and run.stderr
            self.assertEqual(run.stdout.readline(), "ready\n")
            run.terminate()
            self.assertIn("[array-mismatch]", run.stderr.read())

    def test_suppression(self) -> None:
        program = self.build()
        for entry in ("rule:array-mismatch", "module:main", "function:dro?"):
            self.assertEqual(self.results("--suppress", entry, "--", program, status=0), [])
        self.assertEqual(len(self.results("--suppress", "function:other", "--", program)), 1)
        self.assertIn(
            "did you mean leak", self.allocmatch("run", "--suppress=rule:lek", "--", program, status=2).stderr
        )
        self.write(".allocmatch.json", '{"rules": {"array-mismatch": "off"}}')
        self.assertEqual(self.results("--", program, status=0), [])

    def test_guards_and_trace(self) -> None:
        program = self.build("int main() { char *text = new char[4]; text[4] = 0; delete[] text; }")
        (result,) = self.results("--guards", "--trace", "calls", "--", program)
        self.assertEqual(result["ruleId"], "heap-overflow")
        calls = (self.project / "calls").read_text().splitlines()
        self.assertEqual([line.split()[1] for line in calls], ["new[]", "delete[]"])

    def test_it_says_when_it_cannot_see(self) -> None:
        own_malloc = """
            #include <cstddef>
            extern "C" void *__libc_malloc(size_t), __libc_free(void *);
            extern "C" void *malloc(size_t size) { return __libc_malloc(size); }
            extern "C" void free(void *block) { __libc_free(block); }
            int main() { delete new int; }
            """
        for text, flag, cause, status in (
            (MISMATCH, "-static", "statically linked", 2),
            (MISMATCH, "-fsanitize=address", "sanitizer", 2),
            (MISMATCH, "-static-libstdc++", "statically linked C++ library", 2),
            (own_malloc, "-O0", "malloc of its own", 2),
        ):
            with self.subTest(cause):
                run = self.allocmatch("run", "--", self.build(text, flag), status=status)
                self.assertIn(cause, run.stderr)
                self.assertIn("cannot see", run.stderr)

    def test_mistakes(self) -> None:
        self.assertIn("after --", self.allocmatch("run", status=2).stderr)
        self.assertIn("no such executable", self.allocmatch("run", "--", "./missing", status=2).stderr)

    def test_an_installation_whose_path_has_a_space(self) -> None:
        prefix = self.scratch / "my tools"
        self.command("cmake", "--install", ALLOCMATCH.parent, "--prefix", prefix)
        self.assertIn(
            "[array-mismatch]", self.command(prefix / "bin/allocmatch", "run", "--", self.build(), status=1).stderr
        )
        reproduced = self.command(
            prefix / "bin/allocmatch", "reproduce", "--scratch", self.scratch, "main.cpp", status=1
        )
        self.assertIn("1 confirmed", reproduced.stderr)


if __name__ == "__main__":
    unittest.main()
