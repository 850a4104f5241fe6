"""The cache is never stale, and trouble with it costs only time."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import ALLOCMATCH
from samples import SampleTest

ARRAY = "#pragma once\ninline int *make() { return new int[2]; }\n"
SCALAR = ARRAY.replace("[2]", "(2)")
FILLERS = ("a.cpp", "b.cpp", "c.cpp")


class CacheTest(SampleTest):
    """Three units share a header, so that both layers are in play; drop.cpp releases what make.h allocates."""

    def setUp(self) -> None:
        super().setUp()
        self.cache = self.project / ".allocmatch-cache"
        self.write("second/common.h", "#pragma once\n#include <cstdlib>\nstruct Common { int n; };\n")
        self.write("second/make.h", SCALAR)
        for name in FILLERS:
            self.write(name, '#include <common.h>\n#include "make.h"\n' if name == "a.cpp" else "#include <common.h>\n")
        self.write("drop.cpp", '#include <common.h>\n#include "make.h"\nvoid drop() { delete make(); }\n')
        self.write_project()

    def write_project(self, *flags: str, sources: tuple[str, ...] = (*FILLERS, "drop.cpp")) -> None:
        self.write_database(*sources, flags=["-Ifirst", "-Isecond", *flags])

    def check(self, status: int, *options: str | Path, parsed: int | None = None) -> str:
        run = self.allocmatch("check", "--stats", *options, status=status)
        if parsed is not None:
            self.assertIn(f"({parsed} parsed", run.stderr)
        return run.stdout


class Staleness(CacheTest):
    def test_an_unchanged_project_needs_neither_libclang_nor_the_engine(self) -> None:
        self.write("second/make.h", ARRAY)
        first = self.check(1, parsed=4)
        for path in self.project.rglob("*.h"):
            os.utime(path, (0, 0))
        run = self.allocmatch("check", "--stats", status=1, env={"LD_DEBUG": "files"})
        self.assertEqual(run.stdout, first)
        self.assertIn("(0 parsed", run.stderr)
        self.assertIn("0.000 engine", run.stderr)
        self.assertIn("libglib", run.stderr)
        self.assertNotIn("libclang", run.stderr)

    def test_a_changed_source_is_parsed_on_the_cached_layers(self) -> None:
        self.check(0)
        self.write("b.cpp", '#include "make.h"\nvoid other() { delete[] make(); }\n')
        run = self.allocmatch("check", "--stats", status=1, env={"ALLOCMATCH_DEBUG": "1"})
        self.assertIn("(1 parsed", run.stderr)
        self.assertNotIn("debug:", run.stderr)

    def test_a_header_edit_of_the_same_size_and_time_reaches_only_its_includers(self) -> None:
        self.check(0)
        times = (self.project / "second/make.h").stat()
        for text, status in ((ARRAY, 1), (SCALAR, 0)):
            os.utime(self.write("second/make.h", text), ns=(times.st_atime_ns, times.st_mtime_ns))
            self.check(status, parsed=2)

    def test_a_fault_leaves_with_its_header(self) -> None:
        self.write("second/make.h", f"{ARRAY}inline void faulty() {{ delete make(); }}\n")
        self.write("drop.cpp", '#include "make.h"\n')
        self.check(1)
        self.write("second/make.h", ARRAY)
        self.check(0, parsed=2)
        self.write("second/make.h", f"{ARRAY}inline void faulty() {{ delete make(); }}\n")
        self.write_project(sources=("b.cpp", "c.cpp"))
        self.check(0, parsed=0)

    def test_a_new_header_that_shadows_an_old_one(self) -> None:
        self.check(0)
        for folder in ("first", "."):
            with self.subTest(folder):
                shadow = self.write(f"{folder}/make.h", ARRAY)
                self.check(1)
                shadow.unlink()
                self.check(0)

    def test_a_new_header_that_shadows_a_standard_one(self) -> None:
        self.check(0)
        self.write("first/cstdlib", "#error shadowed\n")
        self.check(2)

    def test_a_header_that_appears(self) -> None:
        self.write("c.cpp", '#if __has_include("extra.h")\n#include "extra.h"\n#endif\n')
        self.write("b.cpp", '#include "generated.h"\n')
        self.check(2)
        self.write("first/generated.h", "")
        self.check(0, parsed=1)
        self.write("first/extra.h", "inline void extra() { delete new int[2]; }\n")
        self.check(1, parsed=1)

    def test_a_link_that_points_elsewhere(self) -> None:
        link = self.project / "second/make.h"
        link.rename(self.project / "scalar.h")
        link.symlink_to("../scalar.h")
        self.check(0)
        link.unlink()
        link.symlink_to(self.write("array.h", ARRAY))
        self.check(1)

    def test_a_changed_flag(self) -> None:
        self.write("second/make.h", SCALAR.replace("(2)", " FORM"))
        for form, status in (("(2)", 0), ("[2]", 1)):
            self.write_project(f"-DFORM={form}")
            self.check(status)

    def test_a_removed_unit(self) -> None:
        self.write_table()
        self.check(1)
        self.write_database("drop.cpp")
        self.check(0, parsed=0)

    def test_a_changed_system_header(self) -> None:
        header = self.scratch / "sysroot/usr/include/stdlib.h"
        header.parent.mkdir(parents=True)
        sources = ("a.c", "b.c", "c.c")
        for name in sources:
            self.write(name, "#include <stdlib.h>\nstatic void drop(void) { int n; free(BLOCK); }\n")
        for option in (f"--sysroot={self.scratch}/sysroot", f"-isystem{header.parent}"):
            self.write_project(option, sources=sources)
            for block, status in (("00", 0), ("&n", 1)):
                header.write_text(f"void free(void *);\n#define BLOCK {block}\n")
                self.check(status)

    def test_a_changed_configuration(self) -> None:
        self.write("c.cpp", "void *get(); void put(void *);\nvoid use() { delete (char *)get(); }\n")
        self.check(0)
        self.write(".allocmatch.json", '{"version": 1, "families": {"x": {"allocate": ["get"], "release": ["put"]}}}')
        self.check(1, parsed=0)


class Trouble(CacheTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("second/make.h", ARRAY)
        self.expected = self.check(1, "--no-cache")
        self.assertFalse(self.cache.exists())

    def test_damage_to_any_file(self) -> None:
        self.check(1)
        intact = shutil.copytree(self.cache, self.scratch / "intact")
        edited = "\n#include <common.h>\n"
        for path in sorted([*intact.glob("*.entry"), *intact.glob("*.pch")]):
            content = path.read_bytes()
            for place in (40, len(content) - 20):
                with self.subTest(file=path.name, place=place):
                    shutil.rmtree(self.cache)
                    shutil.copytree(intact, self.cache)
                    damaged = content[:place] if place == 40 else content[:place] + b"\xff\x55" + content[place + 2 :]
                    (self.cache / path.name).write_bytes(damaged)
                    self.write("b.cpp", f"{edited}int changed() {{ return 1; }}\n")
                    self.assertEqual(self.check(1), self.expected)

    def test_runs_at_once(self) -> None:
        command: list[str | Path] = [ALLOCMATCH, "check", "--quiet"]
        runs = [subprocess.Popen(command, cwd=self.project, stdout=subprocess.PIPE, text=True) for _ in range(4)]
        self.assertEqual([run.communicate()[0] for run in runs], [self.expected] * 4)
        self.assertEqual(self.check(1, parsed=0), self.expected)

    def test_a_cache_that_cannot_be_written(self) -> None:
        self.assertEqual(self.check(1, "--cache-dir", "a.cpp/cache"), self.expected)
        self.assertIn("cannot write the cache", self.allocmatch("index", "--cache-dir", "a.cpp/cache", status=2).stderr)

    def test_a_full_disk(self) -> None:
        run = self.command("sh", "-c", 'ulimit -f 1 && exec "$0" check', ALLOCMATCH, status=1)
        self.assertEqual(run.stdout, self.expected)
        self.assertEqual([path for path in self.cache.iterdir() if re.search(r"\.(entry|pch)\.", path.name)], [])
        self.assertEqual(self.check(1), self.expected)

    def test_the_size_limit_spares_what_is_in_use_and_what_is_not_ours(self) -> None:
        self.environment["ALLOCMATCH_CACHE_SIZE"] = "0"
        self.cache = self.project / "second"
        counts = []
        for number in range(3):
            self.write("b.cpp", f"#include <common.h>\nint version() {{ return {number}; }}\n")
            self.check(1, "--cache-dir", self.cache, parsed=1 if number else 4)
            counts.append(len(list(self.cache.iterdir())))
        self.assertEqual(counts, [counts[0]] * 3)
        self.assertFalse((self.cache / ".gitignore").exists())


class Shards(CacheTest):
    def test_shards_from_other_checkouts_give_the_single_runs_report(self) -> None:
        self.write("second/make.h", ARRAY)
        sources = (*FILLERS, "drop.cpp", *(f"more{number}.cpp" for number in range(5)))
        for name in sources[4:]:
            self.write(name, '#include <common.h>\n#include "make.h"\n')
        home = self.project
        for shard in "123":
            self.project = shutil.copytree(home, self.scratch / f"checkout{shard}")
            self.write_project(f"-I{self.project}/second", f'-DDATA="{self.project}/data"', sources=sources)
        self.project = home
        self.write_project(f"-I{home}/second", f'-DDATA="{home}/data"', sources=sources)
        job = "cd checkout{} && allocmatch index --shard {}/3 --cache-dir ../shard{}"
        self.command("parallel", "--will-cite", job, ":::", *"123", cwd=self.scratch)
        for shard in "123":
            shutil.rmtree(self.scratch / f"checkout{shard}")
            shutil.copytree(self.scratch / f"shard{shard}", self.cache, dirs_exist_ok=True)
        self.assertEqual(self.check(1, "--format=sarif", parsed=0), self.check(1, "--format=sarif", "--no-cache"))

    def test_a_bad_shard(self) -> None:
        for shard in ("0/2", "3/2", "1", "1/x"):
            self.assertIn("K/N", self.allocmatch("index", "--shard", shard, status=2).stderr)
