"""The languages that a source can be written in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    title: str
    command: str  # looked up on PATH unless a setting names the interpreter or compiler
    file_name: str  # under which a learner's source is compiled and downloaded
    endings: tuple[str, ...]  # of the files that are taken to be in this language
    syntax: str  # the editor's mode, and Pygments' name for the language
    debian_package: str  # what a host installs to get it


DEFAULT_LANGUAGE = "python3"
PYPY = "pypy3"
LANGUAGES = {
    DEFAULT_LANGUAGE: Language(
        "Python", "python3", "main.py", (".py", ".py3"), "python", "python3"
    ),
    PYPY: Language("PyPy", "pypy3", "main.py", (), "python", "pypy3"),
    "c": Language("C", "gcc", "main.c", (".c",), "c", "gcc"),
    "cpp": Language("C++", "g++", "main.cpp", (".cpp", ".cc", ".cxx", ".c++", ".C"), "cpp", "g++"),
    "java": Language("Java", "javac", "Main.java", (".java",), "java", "default-jdk-headless"),
}
