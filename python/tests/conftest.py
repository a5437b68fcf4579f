import subprocess
import sysconfig
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """The `cubenet` that the package installs."""

    def run(*arguments, status=0):
        program = Path(sysconfig.get_path("scripts"), "cubenet")
        done = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run
