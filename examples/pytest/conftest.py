"""Adds what urlast recorded during a test to pytest's report, if the test fails."""

import ctypes

import pytest


class Scope(ctypes.Structure):
    """ur_test_scope_t"""

    _fields_ = (("history_mark", ctypes.c_uint64), ("journal_cursor", ctypes.c_uint64))


urlast = ctypes.CDLL("liburlast-testing.so.0")
urlast.urBeginTestScope.restype = Scope
urlast.urMatchNoFailure.argtypes = (Scope,)
urlast.urMatchNoFailure.restype = ctypes.c_bool
urlast.urGetTestingError.restype = ctypes.c_char_p

# The first scope switches the hooks on, which must happen before a test module uses a backend.
scope = urlast.urBeginTestScope()


def pytest_runtest_logstart() -> None:
    global scope
    scope = urlast.urBeginTestScope()


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed and not urlast.urMatchNoFailure(scope):
        report.sections.append(("urlast", urlast.urGetTestingError().decode(errors="replace")))
