"""Parsing on shared precompiled headers finds exactly what plain parses do."""

import json
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import find_programs, stage
from harness import ROOT
from samples import SampleTest

FAULT = "delete new int[2];"


def add_companions(folder: Path) -> None:
    """Gives the first source two neighbours with its includes, since fewer units would share nothing."""
    database = folder / "compile_commands.json"
    commands = json.loads(database.read_text())
    first = commands[0]
    source = folder / first["file"]
    before_other_directives = re.split(r"(?m)^#(?!include)", source.read_text())[0]
    includes = re.findall(r"(?m)^#include .*\n", before_other_directives)
    for number in (1, 2):
        companion = source.with_stem(f"companion{number}")
        companion.write_text("".join(includes))
        commands.append({**first, "file": str(companion), "arguments": [*first["arguments"][:-1], str(companion)]})
    database.write_text(json.dumps(commands))


class Cases(SampleTest):
    def test_every_case(self) -> None:
        """A thread keeps its folder and cache, so its system layer grows to the headers of all its programs."""

        def reports(program: Path) -> tuple[str, str]:
            folder = self.scratch / f"thread{threading.get_ident()}"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            stage(program, folder)
            check = ("check", "--format=json", "-j1")
            plain = self.allocmatch(*check, "--no-cache", "--plain-parse", cwd=folder, status=None)
            add_companions(folder)
            return self.allocmatch(*check, f"--cache-dir={folder}.cache", cwd=folder, status=None).stdout, plain.stdout

        programs = find_programs(ROOT / "testdata")
        with ThreadPoolExecutor(2) as pool:
            for program, (fast, plain) in zip(programs, pool.map(reports, programs)):
                with self.subTest(str(program.relative_to(ROOT))):
                    self.assertIn('"findings"', plain)
                    self.assertEqual(fast, plain)
        self.assertTrue(list(self.scratch.glob("*.cache/*.pch")))


class Guards(SampleTest):
    """In each test three other units put `shared` into the layers, where it would mislead unit.cpp."""

    def check(self, shared: str, unit: str, *rules: str, suffix: str = "cpp") -> str:
        names = [f"{name}.{suffix}" for name in ("a", "b", "c", "unit")]
        for name in names:
            self.write(name, unit if name.startswith("unit") else shared)
        self.write_database(*(path.name for path in self.project.glob(f"*.{suffix}")))
        status = 1 if rules else 0
        plain = self.findings("--no-cache", "--plain-parse", status=status)
        self.assertEqual([finding["rule"] for finding in plain], list(rules))
        self.assertEqual(self.findings("--no-cache", status=status), plain)
        log = self.allocmatch("check", "--no-cache", "-j1", status=status, env={"ALLOCMATCH_DEBUG": "1"}).stderr
        self.assertIn("layer: built", log)
        return log

    def header(self, name: str, text: str) -> str:
        self.write(name, f"#pragma once\n{text}\n")
        return f'#include "{name}"\n'

    def test_ordinary_sharing_raises_no_objection(self) -> None:
        shared = self.header(
            "h.h", "#include <vector>\nstruct Later;\ninline int *make(Later *) { return new int[2]; }"
        )
        later = self.header("later.h", "struct Later { std::vector<int> v; };")
        log = self.check(shared + later, f"{shared}void f() {{ delete make(0); }}", "array-mismatch")
        self.assertNotIn("unit.cpp:", log)

    def test_a_standard_macro_that_the_unit_does_not_include(self) -> None:
        self.check("#include <fcntl.h>\n", f"#ifndef O_CLOEXEC\nvoid f() {{ {FAULT} }}\n#endif\n", "array-mismatch")

    def test_a_project_macro_that_the_unit_does_not_include(self) -> None:
        shared = self.header("h.h", "#define SAFE 1")
        self.check(shared, f"#if !defined(SAFE)\nvoid f() {{ {FAULT} }}\n#endif\n", "array-mismatch")

    def test_a_macro_that_one_header_gives_another(self) -> None:
        first = self.header("first.h", "#define SAFE 1")
        second = self.header("second.h", f"#ifndef SAFE\ninline void f() {{ {FAULT} }}\n#endif")
        self.check(first + second, second + first, "array-mismatch")

    def test_a_macro_that_configures_a_shared_header(self) -> None:
        shared = self.header("h.h", f"#ifdef FAULTY\ninline void f() {{ {FAULT} }}\n#endif")
        self.check(shared, f"#define FAULTY\n{shared}", "array-mismatch")
        self.check(f"{shared}#define FAULTY\n", f"{shared}#define FAULTY\n")

    def test_a_macro_that_configures_a_standard_header(self) -> None:
        unit = "#define _GNU_SOURCE\n#include <fcntl.h>\n#include <stdlib.h>\n"
        unit += "#ifdef O_DIRECT\nvoid f() { int n; free(&n); }\n#endif"
        self.check("#include <fcntl.h>\n", unit, "non-heap-free", suffix="c")

    def test_an_undefined_macro(self) -> None:
        first = self.header("first.h", "#define SAFE 1")
        second = self.header("second.h", f"#ifndef SAFE\ninline void f() {{ {FAULT} }}\n#endif")
        self.check(first + second, f"{first}#undef SAFE\n{second}", "array-mismatch")
        remover = self.header("remover.h", "#undef SAFE")
        self.check(first + remover, f"{first}#ifndef SAFE\nvoid f() {{ {FAULT} }}\n#endif\n")

    def test_a_name_that_clashes_with_a_standard_header(self) -> None:
        self.check("#include <unistd.h>\n", f"int link;\nvoid f() {{ {FAULT} }}\n", "array-mismatch")

    def test_a_type_that_a_shared_header_completes(self) -> None:
        widget = self.header("widget.h", "struct Widget { ~Widget(); };")
        shared = f"{widget}void drop(Widget *);\nstatic void use() {{ drop(new Widget); }}\n"
        drop = "struct Widget;\ninline void drop(Widget *w) { delete w; }\n"
        self.check(shared, drop.replace("inline", ""), "type-mismatch")
        owner = self.header("owner.h", drop)
        self.write("make.cpp", f"{widget}Widget *make() {{ return new Widget; }}\n")
        self.check(widget + owner, f"{owner}Widget *make();\nvoid f() {{ drop(make()); }}\n", "type-mismatch")

    def test_an_overload_that_the_unit_does_not_include(self) -> None:
        general = self.header("general.h", "inline void drop(const int *p) { delete p; }")
        special = self.header("special.h", "inline void drop(int *p) { delete[] p; }")
        self.check(general + special, f"{general}void f() {{ drop(new int[2]); }}", "array-mismatch")

    def test_a_specialization_that_the_unit_does_not_include(self) -> None:
        general = self.header("general.h", "template <class T> struct Own { T *p; ~Own() { delete p; } };")
        special = self.header("special.h", "template <> struct Own<int> { int *p; ~Own() { delete[] p; } };")
        self.check(general + special, f"{general}void f() {{ Own<int> own{{new int[2]}}; }}", "array-mismatch")

    def test_a_header_inside_extern_c(self) -> None:
        shared = self.header("h.h", "int *make();")
        unit = f'extern "C" {{\n{shared}}}\nvoid f() {{ delete make(); }}\n'
        self.write("make.cpp", 'extern "C" int *make() { return new int[2]; }\n')
        self.check(f"{shared}static int *use() {{ return make(); }}", unit, "array-mismatch")

    def test_a_header_without_a_guard_that_one_unit_includes_twice(self) -> None:
        self.write("h.h", "inline int *make() { return new int[2]; }\n")
        unit = '#include "h.h"\n#if 1\n#define make other\n#include "h.h"\n#endif\nvoid f() { delete other(); }\n'
        self.check('#include "h.h"\n', unit, "array-mismatch")

    def test_a_template_that_only_the_standard_library_instantiates(self) -> None:
        own = "template <class T> struct Own { T *p; Own() : p(new T[2]) {} ~Own() { Drop<T>::run(p); } };"
        shared = self.header("h.h", f"#include <memory>\ntemplate <class T> struct Drop;\n{own}")
        drop = "template <> struct Drop<char> { static void run(char *p) { delete p; } };"
        self.check(shared, f"{shared}{drop}\nvoid f() {{ std::make_unique<Own<char>>(); }}\n", "array-mismatch")

    def test_a_header_that_only_a_condition_would_include(self) -> None:
        self.header("h.h", f"inline void f() {{ {FAULT} }}")
        never = '#include <cstdlib>\n#ifdef NEVER\n#include "h.h"\n#endif\n'
        self.check(never, never)

    def test_a_header_that_does_not_compile_alone(self) -> None:
        part = self.header("part.h", "inline Number *make() { return new Number[2]; }")
        shared = f"{self.header('h.h', 'struct H {};')}typedef int Number;\n{part}"
        self.check(shared, f"{shared}void f() {{ delete make(); }}", "array-mismatch")

    def test_a_configuration_header_that_repeats_itself(self) -> None:
        self.write("config.h", "#define FAULTY 1\n")
        first = self.header("first.h", f'#include "config.h"\n#if FAULTY\ninline void f() {{ {FAULT} }}\n#endif')
        second = self.header("second.h", '#include "config.h"')
        self.assertNotIn("unit.cpp:", self.check(first + second, second + first, "array-mismatch"))

    def test_a_list_that_is_expanded_twice(self) -> None:
        self.write("list.h", "size(1)\n#undef size\n")
        expand = '#define size(n) int {}[n];\n#include "list.h"\n'
        shared = self.header("h.h", expand.format("one") + expand.format("two")) + "#include <vector>\n"
        self.assertNotIn("unit.cpp:", self.check(shared, f"{shared}void f() {{ {FAULT} }}", "array-mismatch"))

    def test_a_macro_from_the_second_reading_of_a_header(self) -> None:
        self.write("twice.h", "#ifdef AGAIN\n#define SAFE 1\n#endif\n")
        again = self.header("again.h", '#define AGAIN\n#include "twice.h"')
        unit = f'#include "twice.h"\n#ifndef SAFE\nvoid f() {{ {FAULT} }}\n#endif\n'
        self.check(f'#include "twice.h"\n{again}', unit, "array-mismatch")

    def test_a_default_for_a_macro_is_no_include_guard(self) -> None:
        self.write("h.h", "#ifndef SIZE\n#define SIZE 2\n#endif\nstruct Box { int items[SIZE]; };\n")
        log = self.check('#include "h.h"\n', f'#include "h.h"\nvoid f() {{ {FAULT} }}', "array-mismatch")
        self.assertNotIn("unit.cpp:", log)

    def test_units_that_reject_a_layer_share_another(self) -> None:
        shared = self.header("h.h", f"#ifdef FAULTY\ninline void f() {{ {FAULT} }}\n#endif")
        configured = self.header("config.h", "#define FAULTY") + shared
        for name in ("x", "y"):
            self.write(f"{name}.cpp", configured)
        log = self.check(shared, configured, "array-mismatch")
        self.assertEqual(log.count("project layer: built"), 2)

    def test_a_template_that_a_shared_header_uses_and_the_unit_defines(self) -> None:
        templates = {
            "template <class T> T *make();\ninline void f() { delete make<int>(); }": "T *make() { return new T[2]; }",
            "template <class T> struct S { T *make(); };\ninline void f() { delete S<int>().make(); }": (
                "T *S<T>::make() { return new T[2]; }"
            ),
            "template <class T> struct S { virtual T *make(); };\ninline auto &get() { static S<int> s; return s; }": (
                "T *S<T>::make() { return new T[2]; }\nvoid f() { delete get().make(); }"
            ),
            "template <class T> struct S { static T *p; };\ninline void f() { delete S<int>::p; }": (
                "T *S<T>::p = new T[2];"
            ),
        }
        for declaration, definition in templates.items():
            with self.subTest(definition):
                shared = self.header("h.h", declaration)
                self.check(shared, f"{shared}template <class T> {definition}", "array-mismatch")

    def test_a_virtual_member_that_only_a_shared_header_instantiates(self) -> None:
        own = "template <class T> struct Own { T *p; Own(T *q) : p(q) {} virtual ~Own() { Drop<T>::run(p); } };"
        drop = "template <class T> struct Drop { static void run(T *p) { delete p; } };"
        shared = self.header("h.h", f"{drop}\n{own}\ninline void *own(int *p) {{ return new Own<int>(p); }}")
        self.check(shared, f"{shared}void *f() {{ return own(new int[2]); }}", "array-mismatch")

    def test_an_undefine_under_a_condition(self) -> None:
        first = self.header("first.h", "#define SAFE 1")
        second = self.header("second.h", f"#ifndef SAFE\ninline void f() {{ {FAULT} }}\n#endif")
        self.assertNotIn("unit.cpp:", self.check(first + second, f"{first}#if 0\n#undef SAFE\n#endif\n{second}"))
        unit = f"{first}#if 0\n#else\n#undef SAFE\n#endif\n{second}"
        self.check(first + second, unit, "array-mismatch")

    def test_a_configuration_header_that_defines_gnu_source(self) -> None:
        shared = self.header("config.h", "#define _GNU_SOURCE") + "#include <fcntl.h>\n#include <stdlib.h>\n"
        for number in range(20):
            self.write(f"more{number}.c", shared)
        unit = f"{shared}#ifdef O_DIRECT\nvoid f() {{ int n; free(&n); }}\n#endif"
        log = self.check(shared, unit, "non-heap-free", suffix="c")
        self.assertNotIn("unit.c:", log)
