"""Runs tests/grader/sandbox/programs/Attempts.java against fresh canaries.

`python -m tests.support.java_canaries CACHE LAYERS...` prints the outcomes for each as JSON.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from pansa_grader.languages import open_sandbox
from pansa_problems.package import Program
from tests.support.boxes import ROOMY
from tests.support.canaries import SECRET, UNCONFINED

PROGRAM = Path(__file__).parents[1] / "grader/sandbox/programs/Attempts.java"


def outcomes(layers, cache=None):
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryDirectory() as elsewhere,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
    ):
        Path(folder, "secret").write_text("yellow")
        args = [folder, str(listener.getsockname()[1]), str(process.pid)]
        if layers == UNCONFINED:
            command = ["java", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", PROGRAM, *args]
            printed = subprocess.check_output(command, cwd=elsewhere)
        else:
            program = Program.from_source(PROGRAM.read_text(), language="java")
            with open_sandbox(layers, cache=cache) as sandbox, sandbox.open(program) as box:
                printed = box.run(b"", ROOMY, args=args).stdout
    return dict(line.split() for line in printed.decode().splitlines())


if __name__ == "__main__":
    os.environ.update(SECRET)
    print(json.dumps({layers: outcomes(layers, Path(sys.argv[1])) for layers in sys.argv[2:]}))
