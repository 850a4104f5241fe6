"""Bad input and faults give the right result, or exit 2 with the cause and the other files' findings."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from harness import ALLOCMATCH, SANITIZED, compile_command
from samples import WARNING, SampleTest

T = TypeVar("T")

ENDLESS = """\
constexpr long spin() { long n = 0; for (long i = 0; i < 1L << 40; i++) n += i & 1; return n; }
constexpr long result = spin();
"""


class BadInputTest(SampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("good.cpp", WARNING)

    def assert_trouble(self, *words: str, options: tuple[str, ...] = ()) -> None:
        run = self.allocmatch("check", *options, status=2)
        self.assertIn("good.cpp:3:", run.stdout)
        for word in words:
            self.assertIn(word, run.stderr)


class Sources(BadInputTest):
    def test_files_as_editors_save_them(self) -> None:
        plain = f"// note\n{WARNING}".encode()
        for name, content in {
            "byte order mark": b"\xef\xbb\xbf" + plain,
            "CRLF": plain.replace(b"\n", b"\r\n"),
            "GBK": plain.replace(b"note", "注释".encode("gbk")),
            "Latin-1": plain.replace(b"note", "café".encode("latin-1")),
            "long line": plain.replace(b"note", b"x" * 3_000_000),
            "#line": plain.replace(b"// note", b'#line 900 "other.y"'),
            "no last newline": plain.rstrip(),
        }.items():
            with self.subTest(name):
                self.write("a.cpp", content)
                (finding,) = self.findings("a.cpp")
                self.assertEqual([finding["location"][key] for key in ("path", "line", "column")], ["a.cpp", 4, 5])

    def test_files_that_cannot_be_analysed(self) -> None:
        self.write_database("good.cpp", "bad.cpp")
        self.assert_trouble("bad.cpp", "No such file", "generate the database again")
        for content, cause in (
            (WARNING.encode("utf-16"), "UTF-16"),
            (WARNING.encode("utf-16-le"), "UTF-16"),
            (bytes(4096), "binary"),
            (b'#include "generated.h"\n', "'generated.h' file not found"),
            (b"void f( {\n", "bad.cpp:1:"),
        ):
            with self.subTest(cause):
                self.write("bad.cpp", content)
                self.assert_trouble("bad.cpp", cause)
                self.assert_trouble("bad.cpp", cause)  # from the cache

    def test_a_header_in_utf16(self) -> None:
        self.write("wide.h", WARNING.encode("utf-16-le"))
        self.write("user.cpp", '#include "wide.h"\n')
        self.write_database("good.cpp", "user.cpp")
        self.assert_trouble("wide.h", "UTF-16")

    def test_an_excluded_file_may_be_broken(self) -> None:
        self.write("vendor/bad.cpp", "void f( {\n")
        self.write(".allocmatch.json", '{"version": 1, "exclude": ["vendor"]}')
        self.write_database("good.cpp", "vendor/bad.cpp")
        self.allocmatch("check", status=1)

    def test_odd_names(self) -> None:
        for name in ("a b", "100%", "#1", 'say "x"', "it's", "new\nline", os.fsdecode(b"caf\xe9"), "-dash", "@at"):
            with self.subTest(name):
                self.write(f"{name}/{name}.h", f"inline {WARNING}")
                (self.project / name / "link.h").symlink_to(f"{name}.h")
                for unit in "abc":
                    self.write(f"{name}/{unit}{name}.cpp", '#include "link.h"\n')
                self.assertEqual(len(self.findings(cwd=self.project / name)), 1)

    def test_links_and_special_files(self) -> None:
        (self.project / "again").symlink_to(".")
        (self.project / "alias.cpp").symlink_to("good.cpp")
        (self.project / "loop.cpp").symlink_to("loop.cpp")
        os.mkfifo(self.project / "pipe.cpp")
        self.assertEqual([finding["location"]["path"] for finding in self.findings(".")], ["good.cpp"])
        self.assert_trouble("Too many levels", options=("good.cpp", "loop.cpp"))
        self.assert_trouble("not a regular file", options=("good.cpp", "pipe.cpp"))
        self.assert_trouble("No such file", options=("good.cpp", "absent"))
        self.write("reader.cpp", '#include "pipe.cpp"\n')
        self.assert_trouble("stopped making progress", options=("good.cpp", "reader.cpp", "--timeout=1"))

    def test_deep_nesting(self) -> None:
        for name, body in {
            "parentheses": f"return {'(' * 50_000}n{')' * 50_000};",
            "sum": f"return n{' + n' * 100_000};",
            "else if": " else ".join(f"if (n == {i}) return {i};" for i in range(2_000)),
        }.items():
            with self.subTest(name):
                self.write("deep.cpp", f"int deep(int n) {{ {body} }}\n")
                run = self.allocmatch("check", "good.cpp", "deep.cpp", status=None)
                self.assertIn("good.cpp:3:", run.stdout)
                self.assertEqual(run.returncode, 2 if "deep.cpp" in run.stderr else 1)


class Databases(BadInputTest):
    def test_broken_databases_name_the_mistake(self) -> None:
        whole = json.dumps([compile_command(self.project, "good.cpp")])
        for text, cause in (
            ("", "compile_commands.json:1:"),
            ("[]", "lists no C or C++ source"),
            (whole[:-20], "compile_commands.json:1:"),
            ("{}", "compile_commands.json:1:1"),
            ('[{"file": "good.cpp", "command": "c++"}]', '"directory"'),
            ('[{"directory": ".", "file": "good.cpp"}]', '"command"'),
            ('[{"directory": ".", "file": "good.cpp", "command": "c++ \'-DX"}]', "quote"),
            ('[{"directory": ".", "file": "good.cpp", "arguments": ["c++", 1]}]', "must be a string"),
        ):
            with self.subTest(text):
                self.write("compile_commands.json", text)
                self.assertIn(cause, self.allocmatch("check", status=2).stderr)
        self.write("compile_commands.json", whole.encode("utf-16"))
        self.assertIn("UTF-16", self.allocmatch("check", status=2).stderr)
        self.write("compile_commands.json", whole.encode("utf-8-sig"))
        self.allocmatch("check", status=1)
        self.assertIn("does not exist", self.allocmatch("check", "-p", "absent", status=2).stderr)

    def test_a_file_name_that_is_not_utf8(self) -> None:
        self.write(os.fsdecode(b"caf\xe9.cpp"), WARNING)
        self.write("compile_commands.json", b'[{"directory": ".", "file": "caf\xe9.cpp", "command": "c++"}]')
        self.assertEqual(len(self.findings()), 1)

    def test_other_languages(self) -> None:
        self.write("start.S", ".text\n")
        self.write("kernel.cu", "__global__ void k() {}\n")
        self.write_database("good.cpp", "start.S", "kernel.cu")
        notes = self.allocmatch("check", status=1).stderr
        self.assertIn("kernel.cu", notes)
        self.assertNotIn("start.S", notes)
        self.assert_trouble("CUDA", options=("good.cpp", "kernel.cu"))

    def test_bad_response_files(self) -> None:
        self.write("other.cpp", "")
        commands = [compile_command(self.project, "good.cpp"), compile_command(self.project, "other.cpp", ["@0.rsp"])]
        self.write("compile_commands.json", json.dumps(commands))
        self.assert_trouble("0.rsp cannot be read")
        for number in range(40):
            self.write(f"{number}.rsp", f"@{number + 1}.rsp @{number + 1}.rsp")
        self.write("40.rsp", "-DX")
        self.assert_trouble("past the limit")
        self.write("40.rsp", "@3.rsp")
        self.assert_trouble("3.rsp includes itself")


def wait_for(condition: Callable[[], T]) -> T:
    deadline = time.monotonic() + 60
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result


def process_status(process: int) -> list[str]:
    """The fields of /proc/PID/stat from the state on."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


class Workers(BadInputTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("slow.cpp", ENDLESS)
        self.write_database("good.cpp", "slow.cpp", flags=["-fconstexpr-steps=2000000000"])

    def start_until_slow(self) -> tuple[subprocess.Popen[str], int]:
        """The running program, and its worker once that is deep in slow.cpp."""
        (self.scratch / "tmp").mkdir()
        environment = {**self.environment, "TMPDIR": str(self.scratch / "tmp")}
        pipe = subprocess.PIPE
        run = self.enterContext(
            subprocess.Popen(
                [ALLOCMATCH, "check", "-j1"], -1, None, None, pipe, pipe, cwd=self.project, env=environment, text=True
            )
        )
        self.addCleanup(run.kill)
        (worker,) = map(int, wait_for(lambda: Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()))
        self.assertTrue(wait_for(lambda: int(process_status(worker)[11]) > os.sysconf("SC_CLK_TCK") / 2))
        return run, worker

    def test_a_hang_costs_only_its_file(self) -> None:
        self.assert_trouble("slow.cpp", "more than 1 s", "--timeout", options=("--timeout=1",))

    def test_a_killed_worker_costs_only_its_file(self) -> None:
        run, worker = self.start_until_slow()
        os.kill(worker, signal.SIGKILL)
        output, errors = run.communicate(timeout=60)
        self.assertEqual(run.returncode, 2)
        self.assertIn("good.cpp:3:", output)
        self.assertRegex(errors, "slow.cpp.*killed")

    def test_ctrl_c_leaves_no_worker_and_no_temporary_file(self) -> None:
        run, worker = self.start_until_slow()
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(timeout=60), -signal.SIGINT)
        self.assertTrue(wait_for(lambda: process_status(worker)[:1] in ([], ["Z"])))
        self.assertEqual(list((self.scratch / "tmp").iterdir()), [])
        self.assertEqual(
            {path.suffix for path in (self.project / ".allocmatch-cache").iterdir()}, {"", ".TAG", ".entry"}
        )

    def test_a_cap_on_memory(self) -> None:
        if SANITIZED:
            self.skipTest("AddressSanitizer needs its whole address space")
        self.command("sh", "-c", 'ulimit -v 700000 && exec "$0" check good.cpp --', ALLOCMATCH, status=1)
