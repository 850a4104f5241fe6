"""Gives the benchmarks the tests' reader of allocmatch's results, and their scripted editor."""

import sys

from projects import ROOT

sys.path.append(str(ROOT / "tests" / "e2e"))

from lsp_client import Client  # noqa: E402
from results import Place, Report, Result, check  # noqa: E402

__all__ = ["Client", "Place", "Report", "Result", "check"]
