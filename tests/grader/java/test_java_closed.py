"""A Java program can reach nothing outside its box, with either layer alone and as any user."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest

from pansa_grader.sandbox import bubblewrap, landlock
from pansa_grader.sandbox.compiled.cache import default_folder
from tests.grader.sandbox.test_closed import NOBODY, USERS, python_as  # noqa: F401
from tests.support.canaries import UNCONFINED

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="Install a JDK.")

HERE = {"landlock": landlock.version(), "bubblewrap": bubblewrap.find()}


@pytest.fixture
def cache(user):
    """Another user gets a copy of what was built for Java, since building takes seconds."""
    if user == "root" or os.geteuid():
        yield default_folder()
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "compiled").mkdir(0o700)
        for entry in default_folder().glob("compiled/*/pansa"):
            shutil.copytree(entry.parent, Path(folder, "compiled", entry.parent.name))
        for path in (folder, *Path(folder).rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        yield folder


@pytest.mark.parametrize("user", USERS)
def test_every_attempt_that_works_without_a_box_is_refused_in_one(python_as, user, cache):  # noqa: F811
    layers = [name for name, is_here in HERE.items() if is_here]
    arguments = "-m", "tests.support.java_canaries", str(cache), UNCONFINED, *layers
    outcomes = json.loads(python_as(user, *arguments))
    assert list(outcomes[UNCONFINED].values()) == ["worked"] * 12
    for name in layers:
        assert outcomes[name] == dict.fromkeys(outcomes[UNCONFINED], "refused")
