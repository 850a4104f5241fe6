"""`allocmatch reproduce`: every kind of fault is confirmed when it happens, and none when it does not."""

import json
import os
import signal
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from cases import read_markers, stage
from harness import ALLOCMATCH, ROOT, ProjectTest
from results import places

CASES = ROOT / "testdata" / "cases"
FAULTS = ROOT / "tests" / "e2e" / "runtime" / "faults"
PROBED_FAULTS = ("*same_size*", "class_new*", "placement*", "double_destroy*")
PROBED_CASES = (
    "derived-calls-base-destructor",
    "dispose-callback-wrong-family",
    "factory-base-no-virtual-dtor",
    "fixed-ring-leaves-elements",
    "global-new-returns-malloc",
    "library-message-cleanup-attribute",
    "member-destroyed-by-hand",
    "nothrow-form-unpaired",
    "placement-over-live-member",
    "pool-exhaustion-returns-null",
    "script-userdata-without-finalizer",
    "static-char-storage-unaligned",
    "tagged-array-placement-cookie-overrun",
    "virtual-getter-returns-array",
)

LIBRARY = """
    class Buffer {
    public:
        explicit Buffer(int size);
        ~Buffer();
    private:
        char *bytes;
    };
    Buffer::Buffer(int size) : bytes(new char[size]) {}
    Buffer::~Buffer() { delete bytes; }
    """

# The analyzer cannot know what `hidden` returns, since it is taken from the environment.
HIDDEN = '#include <cstdlib>\n#include <new>\nstatic bool hidden() { return std::getenv("HIDDEN"); }\n'


class Reproduce(ProjectTest):
    def reproduce(self, *arguments: str | Path, **options: Any) -> list[dict[str, Any]]:
        run = self.allocmatch(
            "reproduce", "--format", "sarif", "--scratch", self.scratch, *arguments, status=1, **options
        )
        return list(json.loads(run.stdout)["runs"][0]["results"])

    def outcome(self, text: str, *arguments: str, name: str = "main.cpp", **options: Any) -> dict[str, Any]:
        """The reproduction of a program's only finding."""
        self.write(name, text)
        self.write_database(name)
        (result,) = self.reproduce(*arguments, **options)
        return {**result["properties"], **result["properties"]["reproduction_run"]}

    def assert_outcome(self, outcome: dict[str, Any], status: str, detail: str = "") -> None:
        self.assertEqual(outcome["reproduction"], status, outcome)
        self.assertIn(detail, outcome["detail"])

    def test_faults_of_every_rule_are_confirmed(self) -> None:
        def unconfirmed(number: int, program: Path) -> list[str]:
            folder = self.project / str(number)
            folder.mkdir()
            stage(program, folder)
            markers = read_markers(folder)
            confirmed = [r for r in self.reproduce(cwd=folder) if r["properties"]["reproduction"] == "confirmed"]
            seen = {(place, result["ruleId"]) for result in confirmed for place in places(result, folder)}
            return [f"{program}: {rule}" for _, rule in markers - seen]

        # The stack's layout decides whether that one storage is aligned.
        programs = [path for path in CASES.glob("core-*/bad") if path.parent.name != "core-placement-unaligned"]
        programs += [CASES / name / "bad" for name in PROBED_CASES]
        programs += [path for pattern in PROBED_FAULTS for path in FAULTS.glob(pattern)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            self.assertEqual(
                [line for lines in pool.map(unconfirmed, range(len(programs)), programs) for line in lines], []
            )

    def test_a_finding_is_confirmed_only_when_the_fault_happens(self) -> None:
        gate = "int open; struct Gate { Gate() { ++open; } ~Gate() { --open; } }; struct Wide : Gate { long more; };\n"
        bodies = {
            "array-mismatch": "int *p = hidden() ? new int[2] :\n new int;\n delete p;",
            "type-mismatch": "Gate *p = hidden() ? new Wide :\n new Gate;\n delete p;",
            "double-free": "int *p = new int;\n if (hidden()) delete p;\n delete p;",
            "double-destroy": "Gate *p = new Gate;\n if (hidden()) p->~Gate();\n delete p;",
            "leak": "int *p = new int;\n if (hidden()) return 0;\n delete p;",
            "placement-no-destructor": "void *room = std::malloc(1);\n if (!room) return 1;\n"
            " Gate *p = new (room) Gate;\n if (!hidden()) p->~Gate();\n std::free(room);",
        }
        for rule, body in bodies.items():
            with self.subTest(rule):
                text = f"{HIDDEN}{gate}int main() {{\n {body}\n}}\n"
                self.assertIn(self.outcome(text)["reproduction"], ("not-observed", "not-reached"))
                self.assert_outcome(self.outcome(text, env={"HIDDEN": "1"}), "confirmed")

    def test_another_fault_under_the_same_lines_confirms_nothing(self) -> None:
        text = """
            // allocmatch-ignore array-mismatch
            struct Inner { Inner() : p(new int[2]) {} ~Inner() { delete p; } int *p; };
            int main() {
                Inner *outer = hidden() ? new Inner[1] : new Inner;
                delete outer;
            }
            """
        self.write("main.cpp", HIDDEN + text)
        self.write_database("main.cpp")
        outcomes = {
            r["locations"][0]["physicalLocation"]["region"]["startLine"]: r["properties"] for r in self.reproduce()
        }
        self.assertEqual(outcomes[max(outcomes)]["reproduction"], "not-observed")

    def test_a_block_that_leaks_in_another_way_confirms_nothing(self) -> None:
        text = """
            int *kept;
            void keep() {
                int *block = new int;
                if (hidden())
                    return;
                kept = block;
            }
            int main() { keep(); std::memset(&kept, 0, std::strlen(std::getenv("EIGHT"))); }
            """
        outcome = self.outcome(f"#include <cstring>\n{HIDDEN}{text}", env={"EIGHT": "12345678"})
        self.assert_outcome(outcome, "not-observed")
        self.assertIn("[leak]", self.command("sh", "-c", outcome["command"], env={"EIGHT": "12345678"}).stderr)

    def test_a_header_may_hold_one_units_definitions(self) -> None:
        self.write("table.h", "int size() { return 2; }")
        self.write("table.cpp", '#include "table.h"\nint rows;')
        self.write("main.cpp", "int size();\nint main() { delete new int[size()]; }")
        fillers = [self.write(f"empty{number}.c", "").name for number in range(200)]  # too many to try them all
        self.write_database("main.cpp", "table.cpp", *fillers)
        self.assertEqual([result["properties"]["reproduction"] for result in self.reproduce()], ["confirmed"])

    def test_a_unity_build(self) -> None:
        self.write("part.cpp", "int main() { delete new int[2]; }")
        self.assert_outcome(self.outcome('#include "part.cpp"', name="unity.cpp"), "confirmed", "main in unity.cpp")

    def test_a_line_that_does_not_run_is_not_reached(self) -> None:
        text = "int main(int argc, char **) {\n if (argc > 5)\n  delete new int[2];\n}\n"
        self.assert_outcome(self.outcome(text), "not-reached", "did not reach")

    def test_the_commands_repeat_the_fault_and_the_project_is_untouched(self) -> None:
        outcome = self.outcome("int main() { delete new int[2]; }", "--no-cache")
        self.assertIn("[array-mismatch]", self.command("sh", "-c", outcome["command"]).stderr)
        self.assertIn("break allocmatch_fault", outcome["debug_command"])
        self.assertEqual(sorted(path.name for path in self.project.iterdir()), ["compile_commands.json", "main.cpp"])

    def test_a_library_gets_a_driver_that_can_be_kept(self) -> None:
        outcome = self.outcome(LIBRARY, name="buffer.cpp")
        self.assert_outcome(outcome, "confirmed", "driver")
        self.command("c++", "-g", "-I.", outcome["driver"], "-o", "test")
        self.allocmatch("run", "--", "./test", status=1)
        self.write("buffer.cpp", LIBRARY.replace("delete bytes", "delete[] bytes"))
        self.command("c++", "-g", "-I.", outcome["driver"], "-o", "test")
        self.allocmatch("run", "--", "./test")

    def test_a_driver_for_a_class_that_many_sources_include(self) -> None:
        definition = "struct B { char *p = 0; void fill() { p = new char[2]; } ~B() { delete p; } };"
        self.write("buffer.h", f"#pragma once\n#include <string>\n{definition}")
        texts = [f'#include "buffer.h"\nbool full{number}(B &b) {{ return b.p; }}' for number in range(12)]
        self.write_database(*(self.write(f"user{number}.cpp", text).name for number, text in enumerate(texts)))
        self.assertEqual([result["properties"]["reproduction"] for result in self.reproduce()], ["confirmed"])

    def test_a_driver_for_c_functions(self) -> None:
        text = """
            #include <stdlib.h>
            #include <string.h>
            int measure(const char *name, int limit) {
                char *copy = strdup(name);
                if (limit < 0)
                    return -1;
                free(copy);
                return 0;
            }
            """
        self.assert_outcome(self.outcome(text, name="measure.c"), "confirmed", "driver")

    def test_a_driver_is_refused_calls_that_reach_outside(self) -> None:
        witness = self.scratch / "ran"
        template = '#include <cstdlib>\nvoid f() {{\n if (system("touch {}") {} 0)\n  delete new char[2];\n}}'
        self.assert_outcome(self.outcome(template.format(witness, "==")), "not-reached", "refused a call of 'system'")
        self.assert_outcome(self.outcome(template.format(witness, "!=")), "confirmed")
        self.assertFalse(witness.exists())

    def test_a_driver_feeds_streams_and_survives_exceptions(self) -> None:
        text = """
            #include <cstdio>
            #include <istream>
            struct Row {
                int *cells = nullptr;
                void read(std::istream &in, FILE *more) {
                    int width = 0, height = 0;
                    if (in >> width && std::fscanf(more, "%d", &height) == 1)
                        cells = new int[width * height];
                    throw width;
                }
                ~Row() { delete cells; }
            };
            """
        self.assert_outcome(self.outcome(text), "confirmed", "driver")

    def test_a_missing_library_matters_only_once_it_is_called(self) -> None:
        text = "void elsewhere();\nint main() { delete new int[2]; elsewhere(); }"
        self.assert_outcome(self.outcome(text), "confirmed")

    def test_an_operator_is_shown_what_running_out_of_memory_is(self) -> None:
        text = """
            #include <cstdlib>
            struct Node {
                static void *operator new(std::size_t size) {
                    void *block = std::malloc(size);
                    if (!block)
                        return nullptr;
                    return block;
                }
                static void operator delete(void *block) { std::free(block); }
            };
            int main() { delete new Node; }
            """
        self.assert_outcome(self.outcome(text), "confirmed", "no memory")

    def test_a_leak_after_a_failed_allocation(self) -> None:
        text = """
            #include <stdlib.h>
            int work(void) {
                char *first = malloc(8);
                char *second = malloc(8);
                if (!second)
                    return 1;
                free(second);
                free(first);
                return 0;
            }
            int main(void) { return work(); }
            """
        self.assert_outcome(self.outcome(text, name="main.c"), "confirmed", "when allocation 2 fails")

    def test_the_users_command_runs_and_is_repeated_with_probes(self) -> None:
        text = """
            #include <cstdlib>
            #include <new>
            int open;
            struct Gate { Gate() { ++open; } ~Gate() { --open; } };
            int main(int argc, char **) {
                if (argc < 2)
                    return 0;
                delete new int[2];
                alignas(Gate) char room[sizeof(Gate)];
                new (room) Gate;
            }
            """
        self.command("c++", "-g", "-w", self.write("main.cpp", text), "-o", "tests")
        self.write_database("main.cpp")
        for command, status in (("./tests", "not-reached"), ("./tests all && echo passed", "confirmed")):
            self.assertEqual([r["properties"]["reproduction"] for r in self.reproduce("--run", command)], [status] * 2)

    def test_failures_are_reported_with_their_cause(self) -> None:
        template = (
            "#include <unistd.h>\nvoid elsewhere();\nint main(int n, char **) {{\n if (n) {};\n delete new int[2];\n}}"
        )
        self.assert_outcome(self.outcome(template.format("elsewhere()")), "not-built", "undefined reference")
        self.assert_outcome(
            self.outcome(template.format("*(volatile int *)0 = n")), "not-reached", "Segmentation fault"
        )
        self.assert_outcome(self.outcome(template.format("pause()"), "--time-limit", "1"), "not-reached", "time limit")

    def test_an_interrupt_leaves_no_process_and_no_file(self) -> None:
        self.write("main.cpp", "int main() { delete new int[2]; }")
        scratch = self.scratch / "scratch"
        command = [str(ALLOCMATCH), "reproduce", "main.cpp", f"--scratch={scratch}", "--run=echo ready; sleep 500"]
        with subprocess.Popen(command, cwd=self.project, stderr=subprocess.PIPE, text=True) as run:
            assert run.stderr
            self.assertEqual(run.stderr.readline(), "ready\n")
            run.terminate()
            run.communicate(timeout=120)  # the pipe stays open while any child lives
        self.assertEqual((run.returncode, list(scratch.iterdir())), (-signal.SIGTERM, []))

    def test_a_library_can_be_named_for_the_linker(self) -> None:
        self.command(
            "c++", "-c", self.write("outside/extra.cpp", "void elsewhere() {}"), "-o", self.scratch / "extra.o"
        )
        text = "void elsewhere();\nint main() { elsewhere(); delete new int[2]; }"
        self.assert_outcome(self.outcome(text, "--link-arg", str(self.scratch / "extra.o")), "confirmed")

    def test_check_runs_nothing(self) -> None:
        witness = self.scratch / "ran"
        self.write("main.cpp", f'#include <cstdio>\nint main() {{ std::fopen("{witness}", "w"); delete new int[2]; }}')
        self.allocmatch("check", "main.cpp", status=1)
        self.assertFalse(witness.exists())
        self.reproduce("main.cpp")
        self.assertTrue(witness.exists())


if __name__ == "__main__":
    unittest.main()
