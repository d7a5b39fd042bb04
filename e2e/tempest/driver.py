"""Runs Tempest modules one test at a time, and writes each test's outcome as JSON.

Usage: driver.py OUTCOMES_FILE MODULE...
"""

import json
import sys
import types
import unittest

import testtools
from tempest.lib.services.network import subnets_client


class Recorder(unittest.TestResult):
    """A test whose class fails to set up or is skipped never reports, so it stays 'not run'."""

    def __init__(self, names):
        super().__init__()
        self.outcomes = {name: {"state": "not run", "detail": ""} for name in names}

    def record(self, test, state, detail=""):
        self.outcomes[test.id()] = {"state": state, "detail": detail}
        print(f"{state:8}{test.id().split('[')[0]}", flush=True)

    def addSuccess(self, test):
        self.record(test, "passed")

    def addSkip(self, test, reason):
        self.record(test, "skipped", reason)

    def addError(self, test, err):
        super().addError(test, err)
        self.record(test, "failed", self.errors[-1][1])

    addFailure = addError


def main(outcomes_file, *modules):
    # Debian's build waits 10 s before each subnet delete, and asserts nothing by it.
    subnets_client.time = types.SimpleNamespace(sleep=lambda seconds: None)

    suite = unittest.defaultTestLoader.loadTestsFromNames(modules)
    recorder = Recorder(test.id() for test in testtools.iterate_tests(suite))
    suite.run(recorder)
    with open(outcomes_file, "w", encoding="utf-8") as file:
        json.dump(recorder.outcomes, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
