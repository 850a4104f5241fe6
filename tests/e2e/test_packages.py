"""A build from a git URL, its .deb and its tarball each work with the checkout and the build tree gone."""

import json
import os
import shutil
import unittest
from pathlib import Path

from harness import ROOT, SANITIZED, ProjectTest

MAIN = "char *make();\nint main() { delete make(); }\n"
MAKE = "char *make() { return new char[8]; }\n"
# No allocator can see this fault, so reproducing it takes the probes too.
PLACED = """
#include <new>
volatile int live;
struct Item { Item() { live = 1; } ~Item() { live = 0; } };
int main() {
    void *storage = ::operator new(sizeof(Item));
    new (storage) Item;
    ::operator delete(storage);
}
"""
CONSUMER = """
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)
find_package(allocmatch 0.1 REQUIRED)
foreach(library runtime runtime_static)
  add_executable(with_${library} main.cpp make.cpp)
  target_link_libraries(with_${library} allocmatch::${library})
endforeach()
add_custom_target(version ALL allocmatch::allocmatch --version)
"""


@unittest.skipIf(SANITIZED, "it makes a build of its own")
class Packages(ProjectTest):
    def clone_work_tree(self) -> Path:
        """Goes through a repository of its own, so that uncommitted changes are tested too."""
        origin, checkout = self.scratch / "origin.git", self.scratch / "checkout"
        self.git("init", "-q", "--bare", str(origin))
        for step in (["add", "--all"], ["commit", "-qm", "Snapshot"]):
            self.git(f"--git-dir={origin}", f"--work-tree={ROOT}", *step, cwd=ROOT)
        self.git("clone", "-q", origin.as_uri(), str(checkout))
        return checkout

    def build_and_pack(self) -> None:
        checkout = self.clone_work_tree()
        build = checkout / "build"
        unoptimised = "-DCMAKE_BUILD_TYPE=None"
        self.command("cmake", "-S", checkout, "-B", build, "-G", "Ninja", unoptimised, "-DBUILD_TESTING=OFF")
        self.command("cmake", "--build", build, "-j", str(len(os.sched_getaffinity(0))), timeout=600)
        self.command("cmake", "--install", build, "--prefix", self.scratch / "installed")
        self.command("cpack", "-B", self.scratch / "packages", cwd=build)
        shutil.rmtree(checkout)

    def unpack_deb(self) -> Path:
        [package] = self.scratch.glob("packages/*.deb")
        depends = self.command("dpkg-deb", "--field", package, "Depends").stdout.strip()
        for needed in (r"libclang1-\d+", r"libclang-common-\d+-dev", "libglib2.0", "libcjson1", "libxxhash0", "libdw1"):
            self.assertRegex(depends, needed)
        self.command("dpkg-deb", "--extract", package, self.scratch / "deb")
        return self.scratch / "deb" / "usr"

    def unpack_tarball(self) -> Path:
        [package] = self.scratch.glob("packages/*.tar.gz")
        shutil.unpack_archive(package, self.scratch / "tarball")
        [prefix] = self.scratch.glob("tarball/*")
        return prefix

    def assert_checks_and_reproduces(self, program: Path) -> None:
        self.assertIn("array-mismatch", self.command(program, "check", "--no-cache", *self.pair, status=1).stdout)
        for sources in (self.pair, [self.write("placed.cpp", PLACED)]):
            run = self.command(program, "reproduce", "--no-cache", "--format", "sarif", *sources, status=1)
            [result] = json.loads(run.stdout)["runs"][0]["results"]
            self.assertEqual(result["properties"]["reproduction"], "confirmed", run.stderr)

    def assert_reports_when_run(self, program: Path) -> None:
        self.assertIn("array-mismatch", self.command(program, status=None).stderr)

    def assert_runtime_links(self, prefix: Path) -> None:
        self.write("CMakeLists.txt", CONSUMER)
        build = self.scratch / "consumer"
        self.command("cmake", "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertRegex(self.command("cmake", "--build", build).stdout, r"\nallocmatch \d")
        search = {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
        flags = self.command("pkg-config", "--libs", "allocmatch-runtime", env=search).stdout.split()
        self.command("c++", *self.pair, "-o", build / "with_pkg_config", *flags)
        for name in ("with_runtime", "with_runtime_static", "with_pkg_config"):
            with self.subTest(name):
                self.assert_reports_when_run(build / name)

    def test_each_way_to_install(self) -> None:
        self.pair = [self.write("main.cpp", MAIN), self.write("make.cpp", MAKE)]
        self.build_and_pack()
        deb, tarball = self.unpack_deb(), self.unpack_tarball()
        link = self.scratch / "allocmatch"
        link.symlink_to(tarball / "bin" / "allocmatch")
        for program in (self.scratch / "installed" / "bin" / "allocmatch", deb / "bin" / "allocmatch", link):
            with self.subTest(str(program)):
                self.assert_checks_and_reproduces(program)
        for name in (
            "man/man1/allocmatch.1.gz",
            "bash-completion/completions/allocmatch",
            "zsh/vendor-completions/_allocmatch",
            "fish/vendor_completions.d/allocmatch.fish",
            "doc/allocmatch/copyright",
        ):
            self.assertTrue((deb / "share" / name).is_file(), name)
        self.assert_runtime_links(tarball)
