"""Gives the benchmarks the tests' reader of allocmatch's results."""

import sys

from projects import ROOT

sys.path.append(str(ROOT / "tests" / "e2e"))

from results import Place, Report, Result, check  # noqa: E402

__all__ = ["Place", "Report", "Result", "check"]
