"""The built programs, and a test case that has a folder and a runtime folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = SOURCE / "build/release"
FOLDERS = [str(BUILD / name) for name in ("bin", "examples", "tests", "bench")]
os.environ["PATH"] = os.pathsep.join([*FOLDERS, os.environ["PATH"]])


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, f"{command}: {done.stderr}"
    return done.stdout


def evtrace_json(*arguments):
    return [json.loads(line) for line in run("evtrace", *arguments).split("\n") if line]


class InItsOwnFolder(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory(dir=BUILD))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder)
        os.environ["EVTRACE_DIR"] = f"{folder}/run"
