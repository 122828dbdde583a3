"""With SPRAGUE_DATA set the run is meant to be whole, so a test that skips itself fails."""

import os

import pytest


def refuse_skip(report):
    if report.skipped and os.environ.get("SPRAGUE_DATA") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"nothing may be skipped while SPRAGUE_DATA is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return refuse_skip((yield))
