"""The command line and every output format, as users and their tools see them."""

import json
import os
import pty
import re
import subprocess
import urllib.parse

from harness import ALLOCMATCH, ROOT
from samples import MAKE_ONE, WARNING, SampleTest


class CommandLine(SampleTest):
    def test_mistakes_exit_2_with_a_hint(self) -> None:
        for arguments, hint in [
            (["chek"], 'did you mean "check"'),
            (["explain", "laek"], 'did you mean "leak"'),
            (["check", "--format", "xml"], "text, json, sarif"),
            (["check", "-Iinclude"], "compiler flags go after --"),
            (["check", "--report", "sarif"], "FORMAT=FILE"),
            (["check", "--fix", "--diff"], "only one of"),
            (["check", "-o", "x", "--report=json=x"], "a file of its own"),
        ]:
            with self.subTest(arguments):
                self.assertIn(hint, self.allocmatch(*arguments, status=2).stderr)

    def test_exit_status_follows_fail_on(self) -> None:
        self.write("a.cpp", WARNING)
        self.allocmatch("check", "a.cpp", "-j1", status=1)
        self.assertIn("warning:", self.allocmatch("check", "a.cpp", "--fail-on", "error").stdout)
        self.write_table()
        self.allocmatch("check", "--fail-on=error", status=1)
        self.allocmatch("check", "--fail-on=never")

    def test_a_clean_project_prints_only_a_summary(self) -> None:
        self.write_table(MAKE_ONE)
        run = self.allocmatch("check")
        self.assertEqual((run.stdout, run.stderr), ("", "allocmatch: no findings in 2 files\n"))
        self.assertEqual(self.allocmatch("check", "-q").stderr, "")
        self.assertIn("units: 2 (0 parsed, 2 cached", self.allocmatch("check", "--stats").stderr)

    def test_colour_needs_a_terminal_and_yields_to_no_color(self) -> None:
        self.write_table()
        for no_color, expected in ("", True), ("1", False):
            reader, terminal = pty.openpty()
            environment = {**self.environment, "TERM": "xterm", "NO_COLOR": no_color}
            subprocess.run([ALLOCMATCH, "check", "-q"], cwd=self.project, env=environment, stdout=terminal)
            self.assertEqual(b"\033[1;31merror" in os.read(reader, 4096), expected)
            os.close(reader)
            os.close(terminal)
        self.assertNotIn("\033", self.allocmatch("check", status=1).stdout)

    def test_a_report_that_cannot_be_written_exits_2(self) -> None:
        self.write_table()
        self.assertIn("No space left", self.allocmatch("check", "-o", "/dev/full", status=2).stderr)
        self.assertIn("No such file", self.allocmatch("check", "-o", "missing/out", status=2).stderr)
        reader, writer = os.pipe()
        os.close(reader)
        for command in "check", "rules":
            run = subprocess.run(
                [ALLOCMATCH, command], cwd=self.project, env=self.environment, stdout=writer, stderr=subprocess.PIPE
            )
            self.assertEqual((run.returncode, b"Broken pipe" in run.stderr), (2, True))
        os.close(writer)

    def test_a_failed_write_keeps_the_old_report(self) -> None:
        self.write_table()
        self.allocmatch("check", status=1)
        report = self.write("out/report", "old")
        self.command("sh", "-c", "ulimit -f 8; exec allocmatch check --format sarif -o out/report", status=2)
        self.assertEqual((report.read_text(), os.listdir(report.parent)), ("old", ["report"]))


class Formats(SampleTest):
    def test_text_shows_both_ends_relative_to_the_working_directory(self) -> None:
        self.write_table()
        text = self.allocmatch("check", "-p", "project", cwd=self.scratch, status=1).stdout
        self.assertRegex(text, r"^project/drop.cpp:2:19: error: .* \[array-mismatch\]\n    2 \| Table::~Table")
        self.assertRegex(text, r"\nproject/make.cpp:2:23: note: .*\n.*new Row\[4\].*\n +\| +\^~{9}\n")
        self.assertRegex(text, r"  consequence: .*\n  remedy: .*delete\[\]")
        self.assertLessEqual(len(text.splitlines()), 12)

    def test_one_run_writes_every_format_with_one_fingerprint(self) -> None:
        self.write_table()
        reports = [f"--report={name}={name}.out" for name in ("json", "sarif", "gitlab")]
        github = self.allocmatch("check", "--format=github", *reports, status=1).stdout
        self.assertRegex(github, r"^::error file=drop.cpp,line=2,endLine=2,col=19,endColumn=30,title=.*make.cpp:2.*\n$")
        (finding,) = json.loads((self.project / "json.out").read_text())["findings"]
        (issue,) = json.loads((self.project / "gitlab.out").read_text())
        (result,) = self.read_sarif((self.project / "sarif.out").read_text())["results"]
        self.assertEqual((finding["origin"]["form"], finding["release"]["form"]), ("array", "scalar"))
        self.assertEqual(issue["location"], {"path": "drop.cpp", "lines": {"begin": 2}})
        self.assertEqual({issue["fingerprint"], *result["partialFingerprints"].values()}, {finding["fingerprint"]})

    def test_sarif_has_what_github_requires(self) -> None:
        self.write_table()
        run = self.read_sarif(self.allocmatch("check", "--format=sarif", status=1).stdout)
        rules = run["tool"]["driver"]["rules"]
        for rule in rules:
            self.assertTrue(rule["shortDescription"]["text"] and rule["help"]["text"])
            self.assertIn(len(rule["fullDescription"]["text"]), range(1, 1025))
        (result,) = run["results"]
        self.assertEqual(rules[result["ruleIndex"]]["id"], result["ruleId"])
        self.assertIn(f"]({result['relatedLocations'][0]['id']})", result["message"]["text"])
        steps = [step["location"]["physicalLocation"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertEqual(steps[0]["artifactLocation"], {"uri": "make.cpp", "uriBaseId": "%SRCROOT%"})
        self.assertEqual(steps[-1]["region"], {"startLine": 2, "startColumn": 19, "endLine": 2, "endColumn": 30})
        (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
        self.assertEqual(
            (replacement["deletedRegion"]["endColumn"], replacement["insertedContent"]["text"]), (25, "[]")
        )

    def test_no_format_passes_unanalysed_code_as_clean(self) -> None:
        self.write("a.cpp", '#include "missing.h"\n')
        runs = {
            name: self.allocmatch("check", "a.cpp", "--format", name, status=2)
            for name in ("text", "json", "sarif", "github", "gitlab")
        }
        self.assertRegex(runs["text"].stderr, r"(?s)a.cpp:1.*missing.h.*remedy: .*INCOMPLETE")
        self.assertFalse(json.loads(runs["json"].stdout)["complete"])
        self.assertFalse(self.read_sarif(runs["sarif"].stdout)["invocations"][0]["executionSuccessful"])
        self.assertIn("::error file=a.cpp", runs["github"].stdout)
        self.assertEqual(json.loads(runs["gitlab"].stdout)[0]["check_name"], "not-analysed")

    def test_odd_file_names_and_text_stay_text(self) -> None:
        names = ["-o.cpp", "a b#%'\"$(x).cpp", "::error::x\n::stop-commands::\033[2J.cpp", os.fsdecode(b"caf\xe9.cpp")]
        for name in names:
            self.write(name, b"static void f() { int *p = new int[2]; delete p; } // \033]0;x\a ##[error] \xd6\xd0\n")
        run = self.allocmatch("check", *names, "--report=github=g", "--report=sarif=s", status=1)
        github = (self.project / "g").read_text()
        self.assertNotRegex(run.stdout + run.stderr, r"(?m)^\s*::")
        self.assertNotRegex(run.stdout + run.stderr + github, "[\033\a\udc80-\udcff]|##\\[")
        self.assertEqual([line[:15] for line in github.splitlines()], ["::warning file="] * len(names))
        results = self.read_sarif((self.project / "s").read_text())["results"]
        uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results]
        self.assertCountEqual([urllib.parse.unquote(uri, errors="surrogateescape") for uri in uris], names)


class Manual(SampleTest):
    def test_the_rules_page_is_current(self) -> None:
        page = (ROOT / "docs/rules.md").read_text()
        self.assertEqual(page, self.allocmatch("rules", "--markdown").stdout, "run `allocmatch rules --markdown`")

    def test_each_wrong_example_gives_its_rule_and_each_right_one_nothing(self) -> None:
        sections = self.allocmatch("rules", "--markdown").stdout.split("\n## ")[1:]
        self.assertEqual(len(sections), len(self.allocmatch("rules").stdout.splitlines()))
        for section in sections:
            rule = section.split()[0]
            wrong, right = re.findall(r"(?s)```cpp\n(.*?)```", section)
            with self.subTest(rule):
                self.assertIn(wrong.splitlines()[-1], self.allocmatch("explain", rule).stdout)
                self.write("wrong.cpp", wrong)
                self.write("right.cpp", right)
                self.assertEqual([finding["rule"] for finding in self.findings("wrong.cpp")], [rule])
                self.allocmatch("check", "right.cpp")

    def test_the_configuration_examples_are_valid(self) -> None:
        examples = re.findall(r"(?s)```json\n(.*?)```", (ROOT / "docs/configuration.md").read_text())
        self.assertTrue(examples)
        self.write("a.c", "int x;\n")
        for example in examples:
            self.write(".allocmatch.json", example)
            self.allocmatch("check", "a.c")


class Configuration(SampleTest):
    def configure(self, **settings: object) -> None:
        self.write(".allocmatch.json", json.dumps(settings))

    def test_rules_and_exclusions_apply_at_once(self) -> None:
        self.write_table()
        self.assertEqual(self.findings()[0]["severity"], "error")
        self.configure(rules={"array-mismatch": "warning"})
        self.assertEqual(self.findings()[0]["severity"], "warning")
        self.configure(rules={"array-mismatch": "off"})
        self.allocmatch("check")
        self.configure(exclude=["drop.cpp"])
        self.assertNotIn("fix", self.findings()[0])
        self.configure(exclude=["*.cpp"])
        self.allocmatch("check")
        self.configure(rule={})
        self.assertIn('.allocmatch.json:1:2: unknown key "rule"', self.allocmatch("check", status=2).stderr)

    def test_flags_families_and_owners_reach_the_analysis(self) -> None:
        self.write(
            "a.cpp",
            """
            #include <cstdlib>
            void *pool_get(int);
            template <class T> struct Holder { explicit Holder(T *); ~Holder(); };
            #ifdef WANTED
            void f() { std::free(pool_get(1)); }
            void g() { Holder<int> holder(new int[2]); }
            #endif
            """,
        )
        self.configure(flags=["-DWANTED"])
        self.allocmatch("check", "a.cpp")
        pool = {"allocate": ["pool_get"], "release": ["pool_put"]}
        self.configure(flags=["-DWANTED"], families={"pool": pool}, owners={"Holder": "delete"})
        self.assertEqual([finding["rule"] for finding in self.findings("a.cpp")], ["family-mismatch", "array-mismatch"])
