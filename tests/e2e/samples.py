"""A small project whose allocation and release stand in different files, and checks that several tests share."""

import json
import os
from pathlib import Path
from typing import Any

import jsonschema
from harness import ALLOCMATCH, ROOT, ProjectTest

# OASIS's schema is not ours to ship. Where it is absent, SARIF gets only the tests' own checks.
SARIF_SCHEMA = Path(os.environ.get("SARIF_SCHEMA", ROOT.parent / "shared/schemas/sarif-schema-2.1.0.json"))

TABLE_H = """\
struct Row {
    ~Row();
};
struct Table {
    Table();
    ~Table();
    Row *rows;
};
"""
MAKE_ARRAY = '#include "table.h"\nTable::Table() : rows(new Row[4]) {}\n'
MAKE_ONE = MAKE_ARRAY.replace("Row[4]", "Row")
DROP_ONE = '#include "table.h"\nTable::~Table() { delete rows; }\n'
WARNING = "void f() {\n    int *p = new int[2];\n    delete p;\n}\n"


class SampleTest(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment["PATH"] = f"{ALLOCMATCH.parent}{os.pathsep}{self.environment['PATH']}"

    def write_table(self, make: str = MAKE_ARRAY, database: bool = True) -> None:
        self.write("table.h", TABLE_H)
        self.write("make.cpp", make)
        self.write("drop.cpp", DROP_ONE)
        if database:
            self.write_database("make.cpp", "drop.cpp")

    def findings(self, *arguments: str | Path, status: int = 1, **options: Any) -> Any:
        return json.loads(self.allocmatch("check", "--format=json", *arguments, status=status, **options).stdout)[
            "findings"
        ]

    def read_sarif(self, text: str) -> Any:
        """Validates a log and gives its run."""
        log = json.loads(text)
        if SARIF_SCHEMA.exists() or "SARIF_SCHEMA" in os.environ:
            jsonschema.validate(log, json.loads(SARIF_SCHEMA.read_text()), format_checker=jsonschema.FormatChecker())
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        return run
