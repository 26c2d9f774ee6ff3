"""Whole reports for the manual's examples. They only guard against change: `make reports` renews them."""

import runpy

import pytest
from harness import PROGRAM, ROOT

SCRIPT = runpy.run_path(str(ROOT / "scripts/reports.py"))


@pytest.mark.parametrize("stored", SCRIPT["REPORTS"], ids=lambda path: path.stem)
def test_a_report_is_as_stored(stored):
    assert "$ launchfit" in stored.read_text()
    assert SCRIPT["renewed"](PROGRAM, stored) == stored.read_text()
