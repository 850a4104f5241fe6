"""How `check` finds the sources of a project and their flags."""

import json
import shutil
from typing import Any

from samples import DROP_ONE, MAKE_ARRAY, TABLE_H, WARNING, SampleTest

# Has a finding only if FAULTY is defined and include/config.h is found.
CONDITIONAL = f'#include "config.h"\n#if FAULTY\n{WARNING}#endif\n'


class DiscoveryTest(SampleTest):
    def paths(self, *arguments: str, status: int = 1, **options: Any) -> list[str]:
        return [finding["location"]["path"] for finding in self.findings(*arguments, status=status, **options)]

    def write_entries(self, *entries: dict[str, Any], name: str = "compile_commands.json") -> None:
        self.write(name, json.dumps([{"directory": str(self.project), "file": "a.cpp", **entry} for entry in entries]))

    def write_conditional(self) -> None:
        self.write("a.cpp", CONDITIONAL)
        self.write("my include/config.h", "")


class Databases(DiscoveryTest):
    def test_commands_as_build_systems_write_them(self) -> None:
        self.write_conditional()
        self.write("outer.rsp", b"\xef\xbb\xbf-DFAULTY\r\n@inner.rsp\r\n")
        self.write("inner.rsp", '-I"my include"')
        flags = "-DFAULTY -I'my include'"
        for command in (
            f"c++ {flags} -c a.cpp",
            "g++-12 -D FAULTY=1 -I my\\ include -o a.o -c -- a.cpp",
            f"ccache distcc /usr/bin/c++ {flags} -c a.cpp",
            f"cd {self.project} && env LANG=C icecc c++ {flags} -c a.cpp && touch a.o",
            f"/bin/sh ./libtool --tag=CXX --mode=compile g++ {flags} -c a.cpp",
            f"c++ {flags} -Werror -Wlogical-op -fconserve-stack -fno-tree-vrp -mindirect-branch=thunk -c a.cpp",
            f"c++ {flags} -march=no-such-processor -save-temps --param max-inline-insns=9 -std=c11 -c a.cpp",
            "c++ -Wp,-DFAULTY,-U_FORTIFY_SOURCE -isystem 'my include' -c a.cpp @a.cpp.o.modmap",
            "c++ @outer.rsp -c a.cpp",
            "clang-cl /DFAULTY /I 'my include' /std:c++17 /EHsc /c a.cpp",
        ):
            with self.subTest(command):
                self.write_entries({"command": command})
                self.assertEqual(self.paths("--no-cache"), ["a.cpp"])

    def test_relative_paths_and_a_database_in_build(self) -> None:
        self.write_conditional()
        entry = {"directory": ".", "file": "../a.cpp", "arguments": ["c++", "-DFAULTY", "-I../my include", "../a.cpp"]}
        self.write_entries(entry, name="build/compile_commands.json")
        self.assertEqual(self.paths(), ["a.cpp"])
        self.assertEqual(self.paths(cwd=self.project / "my include"), ["a.cpp"])
        self.assertEqual(self.paths("-p", "build/compile_commands.json"), ["a.cpp"])

    def test_a_source_from_elsewhere_does_not_widen_the_root(self) -> None:
        self.write_table()
        self.write("CMakeLists.txt", "")
        (self.scratch / "vendored.cpp").write_text("")
        self.write_database("make.cpp", "drop.cpp", "../vendored.cpp")
        report = json.loads(self.allocmatch("check", "--format=json", status=1).stdout)
        self.assertEqual(report["root"], str(self.project))

    def test_each_configuration_of_a_file_is_analysed_and_reported_once(self) -> None:
        self.write_conditional()
        commands = ("-DFAULTY=0", "-DFAULTY=1", "-DFAULTY=2", "-DFAULTY=2 -fPIC -O2")
        self.write_entries(*({"command": f"c++ {flags} -I'my include' -c a.cpp"} for flags in commands))
        self.assertEqual(self.paths(), ["a.cpp"])
        self.assertIn("units: 3 ", self.allocmatch("check", "--stats", status=1).stderr)

    def test_nothing_of_the_build_is_run_or_written(self) -> None:
        self.write("a.cpp", WARNING)
        self.write("bin/c++", f"#!/bin/sh\ntouch {self.project}/ran\n").chmod(0o755)
        outputs = "-o a.o -MD -MF a.d -Wp,-MMD,b.d -MJ a.json -ftime-trace --serialize-diagnostics a.dia -save-temps"
        plugins = "-Xclang -load -Xclang ./missing.so -fplugin=./missing.so -fmodules -fmodules-cache-path=modules"
        self.write_entries({"command": f"{self.project}/bin/c++ {outputs} {plugins} -c a.cpp"})
        before = set(self.project.rglob("*"))
        self.assertEqual(self.paths("--no-cache"), ["a.cpp"])
        self.assertEqual(set(self.project.rglob("*")), before)

    def test_a_cross_compiler_sets_the_target(self) -> None:
        self.write("a.cpp", f'static_assert(sizeof(void *) == 4 && __ARM_ARCH == 7, "");\n{WARNING}')
        self.write_entries({"command": "/opt/arm/bin/arm-none-eabi-g++ -mcpu=cortex-m4 -mthumb -c a.cpp"})
        self.assertEqual(self.paths(), ["a.cpp"])

    def test_a_target_without_headers_is_parsed_for_this_machine_with_a_note(self) -> None:
        self.write("a.cpp", f"#include <vector>\n{WARNING}")
        self.write_entries({"command": "xtensa-esp32-elf-g++ -mlongcalls -c a.cpp"})
        self.assertIn("xtensa-esp32-elf, so it was parsed for this", self.allocmatch("check", status=1).stderr)

    def test_code_that_gcc_only_warns_about(self) -> None:
        self.write("old.c", "f(p) char *p; { int *q = 1; undeclared(q); return; }\nvoid g(void) { return 1; }\n")
        self.write(
            "old.cpp", '#define S "s"\nint n; char c[] = {n};\nauto s = "a"S;\nvoid g() { register int r; }\n'
        )
        self.write("rare.cpp", "struct S { void f(); };\nenum class E { a };\nvoid g(enum class E e);\n")
        self.write_database("old.c", "old.cpp", "rare.cpp", flags=["-Wall", "-Werror", "-pedantic-errors"])
        self.allocmatch("check")

    def test_openmp_and_gccs_own_headers(self) -> None:
        headers = "#include <omp.h>\n#include <stdatomic.h>\n#include <stdlib.h>\natomic_int calls;\n"
        self.write("h.h", f"#pragma once\n#ifdef _OPENMP\n{headers}#endif\n")
        body = "atomic_fetch_add(&calls, 1);\n#pragma omp parallel\n{ int n = omp_get_thread_num(); free(&n); }"
        for name in "abc":
            self.write(f"{name}.c", f'#include "h.h"\nvoid {name}(void) {{ {body} }}\n')
        self.write_database("a.c", "b.c", "c.c", flags=["-fopenmp"])
        self.assertEqual(self.paths(), ["a.c", "b.c", "c.c"])
        self.assertIn("0 parsed", self.allocmatch("check", "--stats", status=1).stderr)

    def test_several_flags_on_a_line_of_compile_flags_txt(self) -> None:
        self.write_conditional()
        self.write("compile_flags.txt", "-DOTHER -DFAULTY -I'my include'\n")
        self.assertEqual(self.paths(), ["a.cpp"])

    def test_a_forced_include_and_cmakes_precompiled_header(self) -> None:
        self.write("build/cmake_pch.hxx", "#define FAULTY 1\n")
        self.write_conditional()
        pch = "-Xclang -include-pch -Xclang build/cmake_pch.hxx.pch -Xclang -include -Xclang build/cmake_pch.hxx"
        self.write_entries(
            {"command": f"clang++ {pch} -I'my include' -c a.cpp"},
            {"file": "build/cmake_pch.hxx.cxx", "command": "clang++ -c build/cmake_pch.hxx.cxx"},
        )
        self.assertEqual(self.paths(), ["a.cpp"])

    def test_compile_flags_txt(self) -> None:
        self.write_conditional()
        self.write("b.c", "int class;\n")
        self.write("compile_flags.txt", b"\xef\xbb\xbf-DFAULTY\r\n-Imy include\r\n\r\n-std=c++20\r\n")
        self.assertEqual(self.paths(), ["a.cpp"])


class Paths(DiscoveryTest):
    def test_paths_select_findings_whose_trace_touches_them(self) -> None:
        self.write_table(database=False)
        self.write("other/warn.cpp", WARNING)
        self.write("clean.cpp", "int clean;\n")
        self.write_database("make.cpp", "drop.cpp", "other/warn.cpp", "clean.cpp")
        self.assertEqual(self.paths(), ["drop.cpp", "other/warn.cpp"])
        self.assertEqual(self.paths("make.cpp"), ["drop.cpp"])
        self.assertEqual(self.paths("other"), ["other/warn.cpp"])
        self.assertEqual(self.paths("clean.cpp", status=0), [])

    def test_an_unlisted_file_borrows_its_neighbours_flags(self) -> None:
        self.write_conditional()
        for name in ("far/x.cpp", "near/x.cpp"):
            self.write(name, "")
        self.write("near/new.cpp", CONDITIONAL)
        self.write_entries(
            {"file": "far/x.cpp", "command": "c++ -c far/x.cpp"},
            {"file": "near/x.cpp", "command": "c++ -DFAULTY -I'my include' -c near/x.cpp"},
        )
        self.assertEqual(self.paths("near/new.cpp"), ["near/new.cpp"])

    def test_a_header_goes_through_a_source_that_includes_it(self) -> None:
        self.write("part.h", "inline void f() { Number *p = new Number[2]; delete p; }\n")
        self.write("a.cpp", 'typedef int Number;\n#include "part.h"\n')
        self.assertEqual(self.paths("part.h"), ["part.h"])
        self.write_database("a.cpp")
        self.assertEqual(self.paths("part.h"), ["part.h"])

    def test_a_header_that_nothing_includes_is_parsed_alone(self) -> None:
        self.write("cxx.h", f"inline {WARNING}")
        self.write("c.h", "#include <stdlib.h>\nstatic void f(void) { int class; free(&class); }\n")
        self.assertEqual(self.paths("."), ["c.h", "cxx.h"])

    def test_with_flags_the_paths_alone_are_analysed_together(self) -> None:
        self.write_table()
        self.assertEqual(self.paths("drop.cpp", "--", status=0), [])
        self.assertEqual(self.paths("drop.cpp", "make.cpp", "--", "-std=c++98"), ["drop.cpp"])

    def test_a_standard_is_guessed_where_none_is_given(self) -> None:
        self.write("new.cpp", f"template <class T> concept Any = true;\n{WARNING}")
        self.assertEqual(self.paths("new.cpp"), ["new.cpp"])
        self.allocmatch("check", "new.cpp", "--", "-std=c++17", status=2)


class Repositories(DiscoveryTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("lib/include/table.h", TABLE_H)
        self.write("lib/make.cpp", MAKE_ARRAY)
        self.write("app/drop.cpp", DROP_ONE)
        self.write("port/windows.cpp", "#include <windows.h>\n")
        self.write("tests/include/stdio.h", "#error a stand-in\n")
        self.write("app/print.c", "#include <stdio.h>\n")
        self.git("init")
        self.git("add", ".")

    def test_tracked_sources_are_context(self) -> None:
        self.write("untracked.cpp", WARNING)
        self.assertEqual(self.paths("lib/make.cpp", "app/print.c"), ["app/drop.cpp"])
        self.assertEqual(self.paths("make.cpp", cwd=self.project / "lib"), ["app/drop.cpp"])
        self.assertEqual(self.paths("untracked.cpp"), ["untracked.cpp"])

    def test_context_that_does_not_parse_is_counted_unless_it_is_named(self) -> None:
        self.assertIn("2 context files skipped", self.allocmatch("check", status=1).stderr)
        self.assertIn("'windows.h' file not found", self.allocmatch("check", "port/windows.cpp", status=2).stderr)

    def test_the_cache_is_ignored(self) -> None:
        before = self.git("status", "--porcelain").stdout
        self.allocmatch("check", status=1)
        self.assertTrue(any(self.project.glob(".allocmatch-cache/*.entry")))
        self.assertEqual(self.git("status", "--porcelain").stdout, before)

    def test_a_database_from_another_checkout_is_refused(self) -> None:
        self.write_database("lib/make.cpp", flags=["-Ilib/include"])
        copy = shutil.copytree(self.project, self.scratch / "copy")
        self.assertIn("another checkout", self.allocmatch("check", cwd=copy, status=2).stderr)
