"""Examines a JDK, and finds the files that a JVM needs in a box."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from pansa_grader.sandbox import SandboxError

_OLDEST_VERSION = 11
_VERSION = re.compile(r'^JAVA_VERSION="((\d+)[^"]*)"', re.MULTILINE)
_NATIVE_PARTS = (
    "server/libjvm.so",
    "libjava.so",
    "libjimage.so",
    "libnet.so",
    "libnio.so",
    "libzip.so",
)
# The rest of `conf` may hold the host's passwords for JMX.
_SETTINGS = ("conf/security/java.security", "conf/logging.properties")


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str  # such as "17.0.15"
    feature: int  # its first number

    @property
    def java(self) -> Path:
        return self.home / "bin/java"

    @property
    def javac(self) -> Path:
        return self.home / "bin/javac"

    @property
    def library_folder(self) -> Path:
        return self.home / "lib"

    @property
    def native_parts(self) -> list[str]:
        """The JVM, then the other shared libraries that every program may load."""
        return [str(self.library_folder / name) for name in _NATIVE_PARTS]

    @property
    def settings(self) -> list[str]:
        return [str(self.home / name) for name in _SETTINGS if os.access(self.home / name, os.R_OK)]


def find_jdk(command: str) -> Jdk:
    """The JDK to which the `javac` that `command` names belongs. This starts no process."""
    path = shutil.which(command)
    if path is None:
        raise SandboxError(f"The compiler for Java, {command}, is not installed.")
    home = Path(path).resolve().parents[1]
    try:
        found = _VERSION.search((home / "release").read_text(errors="replace"))
    except OSError:
        found = None
    if found is None:
        raise SandboxError(f"{command} is not in the bin folder of a JDK.")
    jdk = Jdk(home, found[1], int(found[2]))
    if jdk.feature < _OLDEST_VERSION:
        raise SandboxError(f"{command} is Java {jdk.version}; grading needs 11 or later.")
    if not os.path.isfile(jdk.native_parts[0]):
        raise SandboxError(f"The JDK in {home} has no HotSpot server VM.")
    return jdk
