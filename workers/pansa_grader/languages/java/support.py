"""Builds Pansa's own Java classes, and an archive of the JDK's that makes javac start sooner.

Invariant: these commands run outside any box, so they are given nothing but Pansa's own sources.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from pansa_grader.excerpts import last_line
from pansa_grader.languages.java.jdk import Jdk
from pansa_grader.sandbox import SandboxError
from pansa_grader.sandbox.compiled.cache import Cache, key_of

ARCHIVE, STARTER = "classes.jsa", "starter.py"

_INSIDE = Path(__file__).with_name("inside")
_SOURCES = sorted(_INSIDE.glob("*.java"))
_BRIEF = ("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx128m")
_MOST_SECONDS = 300
_SAMPLE = """\
Main.java
import java.io.*;
import java.util.*;
public class Main {
    static class Pair<T> { T first; }
    public static void main(String[] args) throws IOException {
        List<int[]> rows = new ArrayList<>();
        for (String arg : args) rows.add(new int[] {arg.length() * 2});
        rows.sort((a, b) -> a[0] - b[0]);
        switch (new Scanner(System.in).nextInt()) { case 1: System.out.println("n" + rows.size()); }
    }
}
"""


def lay_support(jdk: Jdk, cache: Cache, folder: Path) -> None:
    """Fill a folder with what every Java box reads. It is a copy, as a cache may be emptied."""
    library = os.stat(jdk.native_parts[0])
    facts = ["java", str(jdk.home), jdk.version, library.st_size, library.st_mtime_ns, _SAMPLE]
    key = key_of(facts, {path.name: path.read_bytes() for path in _SOURCES})
    shutil.rmtree(folder, ignore_errors=True)  # an earlier attempt may have failed half way
    cached = cache.find(key)
    if cached and all((cached / f"pansa/{path.stem}.class").exists() for path in _SOURCES):
        shutil.copytree(cached, folder)
    else:
        _build(jdk, folder)
        with suppress(OSError):
            cache.store(key, folder)
    shutil.copyfile(_INSIDE / STARTER, folder / STARTER)
    (folder / "libjvm").symlink_to(jdk.native_parts[0])


def _build(jdk: Jdk, folder: Path) -> None:
    _run(jdk.javac, *(f"-J{option}" for option in _BRIEF), "-d", folder, *_SOURCES)
    # A JVM that has no archive only starts more slowly.
    with tempfile.TemporaryDirectory() as work, suppress(SandboxError):
        Path(work, "0.java").write_text(_SAMPLE)
        listed, archive = Path(work, "classes"), Path(work, ARCHIVE)
        rehearsal = "-cp", folder, "pansa.Rehearsal", work, "1"
        _run(jdk.java, *_BRIEF, f"-XX:DumpLoadedClassList={listed}", *rehearsal)
        # Without a class path, the archive holds only the JDK's classes and works from any folder.
        names = listed.read_text().splitlines(keepends=True)
        listed.write_text("".join(name for name in names if "pansa/" not in name))
        files = f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={archive}"
        _run(jdk.java, *_BRIEF, "-XX:+UseG1GC", "-Xshare:dump", *files)
        shutil.copyfile(archive, folder / ARCHIVE)


def _run(*command: str | Path) -> None:
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C.UTF-8"},
            timeout=_MOST_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        reason = last_line(error.stdout + error.stderr)
        raise SandboxError(f"{command[0]} does not work: {reason or 'it failed'}") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError(f"{command[0]} does not work: {error}") from None
