"""Real commits through pre-commit and a plain hook, real CMake builds, and the CI files' own commands."""

import json
import re
import shutil
import unittest

import yaml  # type: ignore[import]
from harness import ALLOCMATCH, ROOT
from samples import MAKE_ARRAY, MAKE_ONE, TABLE_H, WARNING, SampleTest

CMAKE_LISTS = "cmake_minimum_required(VERSION 3.20)\nproject(t CXX)\nadd_library(t make.cpp drop.cpp)\n"


class HookTest(SampleTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_table(MAKE_ONE, database=False)
        self.git("init", "-q")

    def commit(self, *names: str, status: int = 0) -> str:
        self.git("add", "--", *names)
        run = self.git("commit", "-m", "change", status=status)
        return run.stdout + run.stderr

    def assert_only_faulty_commits_are_blocked(self) -> None:
        self.commit(".")
        self.write("make.cpp", MAKE_ARRAY)
        self.assertRegex(self.commit("make.cpp", status=1), r"drop.cpp:2:19: .*array-mismatch")
        self.write("make.cpp", MAKE_ONE)
        self.assertIn("array-mismatch", self.git("commit", "-m", "the fix is not staged", status=1).stderr)
        self.git("reset", "-q", "--hard")

        self.write("table.h", TABLE_H.replace("    Table();", "    Table();\n    Table(int n) : rows(new Row[n]) {}"))
        self.assertIn("array-mismatch", self.commit("table.h", status=1))
        self.git("reset", "-q", "--hard")

        self.write_database("make.cpp", "drop.cpp", flags=["-DWANTED"])
        self.write("-new.cpp", f"#ifdef WANTED\n{WARNING}#endif\n")
        self.assertIn("-new.cpp:4:5", self.commit("-new.cpp", status=1))
        self.allocmatch("baseline", "./-new.cpp")
        self.commit("-new.cpp")
        self.write("notes.txt", "no source changes\n")
        self.commit("notes.txt")


class Hooks(HookTest):
    @unittest.skipUnless(shutil.which("pre-commit"), "needs pre-commit")
    def test_pre_commit(self) -> None:
        hooks = self.scratch / "hooks"
        hooks.mkdir()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        for command in ["init", "-q"], ["add", "."], ["commit", "-m", "hooks"], ["tag", "v1"]:
            self.git(*command, cwd=hooks)
        repos = [{"repo": str(hooks), "rev": "v1", "hooks": [{"id": "allocmatch"}]}]
        self.write(".pre-commit-config.yaml", json.dumps({"repos": repos}))
        self.command("pre-commit", "install")
        self.assert_only_faulty_commits_are_blocked()

    def test_the_documented_git_hook(self) -> None:
        (recipe,) = re.findall(r"(?s)```sh\n(printf .*?)```", (ROOT / "docs/integrations.md").read_text())
        self.command("sh", "-ec", recipe)
        self.assert_only_faulty_commits_are_blocked()


class CMake(SampleTest):
    def build(self, *options: str, status: int) -> str:
        self.write("CMakeLists.txt", CMAKE_LISTS)
        tidy = ";".join(["allocmatch", "check", "--quiet", *options])
        self.command(
            "cmake", "-Bbuild", "-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", f"-DCMAKE_CXX_CLANG_TIDY={tidy}"
        )
        return self.command("cmake", "--build", "build", status=status).stdout

    def test_a_finding_stops_the_build(self) -> None:
        self.write_table(MAKE_ONE, database=False)
        self.build(status=0)
        self.write("make.cpp", MAKE_ONE + WARNING)
        self.assertRegex(self.build(status=1), r"make.cpp:5:5: warning: .*array-mismatch")
        self.assertIn("array-mismatch", self.build("--fail-on=never", status=0))

    def test_with_a_database_it_sees_across_files(self) -> None:
        self.write_table(database=False)
        self.assertIn("drop.cpp:2:19: error", self.build("-p", str(self.project / "build"), status=1))


class Services(SampleTest):
    def test_the_actions_steps(self) -> None:
        self.write_table()
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        inputs = {name: spec["default"] for name, spec in action["inputs"].items()}
        inputs |= {"database": ".", "sarif": "a $(b).sarif"}
        for step, status in zip(action["runs"]["steps"], (0, 1), strict=True):
            env = {name: inputs[value.split(".")[1].split()[0]] for name, value in step.get("env", {}).items()}
            run = self.command("bash", "-eo", "pipefail", "-c", step["run"], env=env, status=status)
        self.assertIn("::error file=drop.cpp,line=2", run.stdout)
        self.assertEqual(len(self.read_sarif((self.project / inputs["sarif"]).read_text())["results"]), 1)

    def test_the_gitlab_job(self) -> None:
        self.write_table(database=False)
        self.write("CMakeLists.txt", CMAKE_LISTS)
        (self.project / "tools/allocmatch").mkdir(parents=True)
        (self.project / "tools/allocmatch/build").symlink_to(ALLOCMATCH.parent)
        job = yaml.safe_load((ROOT / "integrations/gitlab.yml").read_text())["allocmatch"]
        self.command("sh", "-ec", "\n".join(job["script"]), status=1)
        (issue,) = json.loads((self.project / job["artifacts"]["reports"]["codequality"]).read_text())
        self.assertEqual((issue["check_name"], issue["severity"]), ("array-mismatch", "critical"))

    @unittest.skipUnless(shutil.which("actionlint"), "needs actionlint")
    def test_the_workflow_passes_actionlint(self) -> None:
        self.git("init", "-q")
        self.write(".github/workflows/allocmatch.yml", (ROOT / "integrations/github.yml").read_bytes())
        self.write("tools/allocmatch/action.yml", (ROOT / "action.yml").read_bytes())
        self.command("actionlint")
