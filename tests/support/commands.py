"""Run `aah` as a user does, and look at a database from outside."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.cli import Done, through_main
from tests.support.needs import skip_outside_ci
from tests.support.sessions import six_ferry_tasks

RUN = "run ferry.json --model reference --helper none,scripted"


@pytest.fixture
def aah(isolated_home, capfd):
    """Runs a command line in this process, beside `ferry.json` with six tasks. A traceback fails the test."""
    Path("ferry.json").write_text(json.dumps(six_ferry_tasks()), encoding="utf-8")

    def run(line, status=0):
        done = through_main(capfd, *line.split())
        assert status in (None, done.status) and "Traceback" not in done.err, done
        return done

    return run


def start_aah(line, before=(), **options):
    command = [*before, sys.executable, "-m", "aah_app", *line.split()]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def finish(process):
    out, err = process.communicate(timeout=240)
    assert "Traceback" not in err, err
    return Done(process.returncode, out, err)


def bound_by_permissions():
    """The start of a command line under which read-only means read-only, even for root."""
    if not hasattr(os, "geteuid") or os.geteuid():
        return []
    if not shutil.which("setpriv"):
        skip_outside_ci("root ignores permissions, and there is no setpriv to change that")
    return ["setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"]


def sql(db, statement, *parameters):
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(statement, parameters).fetchall()
