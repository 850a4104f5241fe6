"""The runtime library by itself: the operators' contract, its options, and the processes that it must survive in."""

import signal
import unittest
from pathlib import Path

from harness import ALLOCMATCH, ROOT, ProjectTest, Run

PROGRAMS = ROOT / "tests" / "e2e" / "runtime"
SHARED = ALLOCMATCH.parent / "liballocmatch-runtime.so"
STATIC = ALLOCMATCH.parent / "liballocmatch-runtime.a"
GCC = ("g++", "-std=c++17")
CLANG = ("clang++-22", "-std=c++17", "-stdlib=libc++")


class RuntimeTest(ProjectTest):
    def build(self, compiler: tuple[str, ...], source: Path, *flags: str | Path, name: str = "program") -> Path:
        self.command(*compiler, "-w", "-pthread", source, *flags, "-o", name)
        return self.project / name

    def preload(self, *command: str | Path, status: int = 0, **options: object) -> Run:
        environment = {f"ALLOCMATCH_{name.upper()}": str(value) for name, value in options.items()}
        return self.command(*command, status=status, env={"LD_PRELOAD": str(SHARED), **environment})

    def program(self, text: str, *flags: str) -> Path:
        headers = "cstdio cstdlib cstring new thread vector sys/wait.h sys/mman.h unistd.h".split()
        source = self.write("program.cpp", "".join(f"#include <{header}>\n" for header in headers) + text)
        return self.build(GCC, source, *flags)

    def assert_silent(self, run: Run) -> None:
        self.assertEqual((run.stdout, run.stderr), ("", ""))

    def assert_rules(self, run: Run, *rules: str) -> None:
        reports = [line for line in run.stderr.splitlines() if line.startswith("allocmatch[")]
        self.assertEqual([line.rpartition(" [")[2].rstrip("]") for line in reports], list(rules), run.stderr)


class Conformance(RuntimeTest):
    source = PROGRAMS / "conformance.cpp"

    def test_preloaded(self) -> None:
        for compiler in (GCC, CLANG):
            with self.subTest(compiler[0]):
                program = self.build(compiler, self.source)
                self.assert_silent(self.preload(program))
                self.assert_silent(self.preload(program, leaks=1, guards=1, fill=1, stacks=1, quarantine=8))

    def test_the_checks_can_tell_the_runtime_from_glibc(self) -> None:
        self.assertNotEqual(self.command(self.build(GCC, self.source), status=None).returncode, 0)

    def test_linked_statically(self) -> None:
        for compiler, flags in ((GCC, "-static-libstdc++"), (CLANG, "-O2")):
            with self.subTest(compiler[0]):
                self.assert_silent(self.command(self.build(compiler, self.source, STATIC, flags)))

    def test_without_exceptions(self) -> None:
        self.assert_silent(self.preload(self.build(GCC, self.source, "-fno-exceptions")))

    def test_in_a_plugin_of_a_c_program(self) -> None:
        text = """
            #include <dlfcn.h>
            int main(int argc, char **argv) {
                return ((int (*)(void))dlsym(dlopen(argv[argc - 1], RTLD_NOW), "check_conformance"))();
            }
            """
        host = self.build(("gcc",), self.write("host.c", text), name="host")
        for compiler in (GCC, CLANG):
            with self.subTest(compiler[0]):
                plugin = self.build(compiler, self.source, "-shared", "-fPIC", "-DPLUGIN", name="plugin.so")
                self.assert_silent(self.preload(host, plugin))

    def test_other_forms_lead_to_the_replaced_ones(self) -> None:
        for flags, count in (("-O0", 6), ("-DARRAYS", 3), (str(STATIC), 6)):
            with self.subTest(flags):
                program = self.build(GCC, PROGRAMS / "forwarding.cpp", flags)
                run = self.command(program) if flags == str(STATIC) else self.preload(program)
                self.assertEqual(run.stdout, f"{count} {count} 0 0\n{count} {count} {count} {count}\n")
                self.assertRegex(run.stderr, r"\A[^\n]*defines its own operator new or delete[^\n]*\n\Z")

    def test_taking_an_operators_address_replaces_nothing(self) -> None:
        text = "int main() { void *(*volatile make)(size_t) = operator new; free(make(1)); }"
        self.assert_rules(self.preload(self.program(text, "-fno-pie", "-no-pie")), "family-mismatch")

    def test_the_handler_may_make_room(self) -> None:
        text = """
            int main() {
                std::set_new_handler([] { (void)!write(1, "handler\\n", 8); });
                for (int i = 0; i < 20; i++) delete new int(i);
            }"""
        self.assertEqual(self.preload(self.program(text), fail=15).stdout, "handler\n")


class Faults(RuntimeTest):
    LOOP = 'void churn() { for (int i = 0; i < 99; i++) delete new char[8]; } int main() { churn(); puts("end"); }'

    def test_a_site_is_reported_once_and_the_program_goes_on(self) -> None:
        run = self.preload(self.program(self.LOOP))
        self.assert_rules(run, "array-mismatch")
        self.assertEqual(run.stdout, "end\n")

    def test_abort(self) -> None:
        self.assertEqual(self.preload(self.program(self.LOOP), abort=1, status=-signal.SIGABRT).stdout, "")

    def test_suppression(self) -> None:
        program = self.program(self.LOOP, "-rdynamic")
        for entry in ("rule:array-*", "module:prog*", "function:churn"):
            self.assert_rules(self.preload(program, suppress=f"rule:leak;{entry}"))
        self.assert_rules(self.preload(program, suppress="rule:leak;module:libc*;function:other"), "array-mismatch")

    def test_stray_pointers_are_not_dereferenced(self) -> None:
        text = """
            int main() {
                char *forbidden = (char *)mmap(0, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 4096;
                free(forbidden);
                operator delete[]((void *)8);
                operator delete((void *)-16L, 4);
                free(realloc(forbidden, 100));
            }"""
        self.assert_rules(self.preload(self.program(text)), *["non-heap-free"] * 4)

    def test_cookies_of_every_size(self) -> None:
        text = """
            template <int N> struct alignas(N) Item { ~Item() {} };
            template <int N> void mix() { delete new Item<N>[3]; delete[] new Item<N>; }
            int main() { mix<8>(); mix<16>(); mix<64>(); }"""
        self.assert_rules(self.preload(self.program(text)), *["array-mismatch"] * 6)

    def test_quarantine_finds_a_second_release_after_reuse(self) -> None:
        program = self.program("int main() { void *a = malloc(8); free(a); void *b = malloc(8); free(a); }")
        self.assert_rules(self.preload(program))
        self.assert_rules(self.preload(program, quarantine=4), "double-free")

    def test_guards_and_fill(self) -> None:
        text = """
            int main() {
                unsigned char *block = (unsigned char *)malloc(4);
                printf("%x ", block[3]);
                block[4] = 0;
                free(block);
                printf("%x", block[3]);
            }"""
        run = self.preload(self.program(text), guards=1, fill=1, quarantine=4)
        self.assert_rules(run, "heap-overflow")
        self.assertEqual(run.stdout, "cd dd")

    def test_wrong_sizes_have_a_switch(self) -> None:
        program = self.program("int main() { operator delete(operator new(40), 8); }")
        self.assert_rules(self.preload(program), "operator-mismatch")
        self.assert_rules(self.preload(program, ignore_sizes=1))

    def test_trace(self) -> None:
        text = "struct alignas(32) Item { ~Item() {} }; int main() { delete[] new (std::nothrow) Item[3]; }"
        self.assertRegex(
            self.preload(self.program(text), trace="-").stderr,
            r"\A\[\d+\] new\[\] nothrow address=(0x\w+) size=128 alignment=32 from \S+program\+0x\w+\n"
            r"\[\d+\] delete\[\] address=\1 size=128 alignment=32 cookie=32 count=3 from \S+\n\Z",
        )

    def test_only_unreachable_blocks_are_leaks(self) -> None:
        text = """
            char *inner, **chain, **mapped;
            thread_local char *own;
            void lose() { char **cycle = (char **)malloc(77); *cycle = (char *)cycle; }
            int main(int argc, char **) {
                char *local = (char *)malloc(55);
                inner = (char *)malloc(10) + 5;
                own = (char *)malloc(1 << 20);
                *(chain = (char **)malloc(8)) = (char *)malloc(0);
                mapped = (char **)mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                *mapped = (char *)malloc(3);
                std::thread([] { char *volatile held = (char *)malloc(9); pause(); }).detach();
                if (argc > 1) exit(0);
                lose();
            }"""
        program = self.program(text)
        self.assert_rules(self.preload(program))
        self.assert_rules(self.preload(program, "exits early", leaks=1))
        self.assertRegex(self.preload(program, leaks=1).stderr, r"(?s)\A[^\n]* 55 bytes.* 77 bytes")


class Processes(RuntimeTest):
    def test_forks_beside_allocating_threads(self) -> None:
        text = """
            #include <atomic>
            std::atomic<int *> shared;
            std::atomic<bool> done;
            int main() {
                auto trade = [] { while (!done) delete[] shared.exchange(new int[5]); };
                std::thread one(trade), two(trade);
                int failed = 0;
                for (int i = 0, status; i < 30; i++) {
                    if (!fork()) { delete new long; _exit(0); }
                    wait(&status);
                    failed |= status;
                }
                done = true;
                one.join(), two.join();
                return failed != 0;
            }"""
        program = self.program(text)
        self.assert_silent(self.preload(program))
        self.assert_silent(self.preload(program, stacks=1, quarantine=64, guards=1))

    def test_unmodified_programs_are_undisturbed(self) -> None:
        commands: list[list[str | Path]] = [
            ["cmake", "--help-full"],
            ["clang-format-22", "--style=Google", PROGRAMS / "conformance.cpp"],
            ["git", "diff", "--no-index", "--stat", PROGRAMS / "conformance.cpp", PROGRAMS / "forwarding.cpp"],
        ]
        for command in commands:
            with self.subTest(command[0]):
                native = self.command(*command, status=None)
                run = self.preload(*command, status=native.returncode)
                self.assertEqual((run.stdout, run.stderr), (native.stdout, ""))


if __name__ == "__main__":
    unittest.main()
