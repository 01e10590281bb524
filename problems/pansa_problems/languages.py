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
    skeleton: str = ""  # what the editor starts with, where a problem has no starter code


_C_SKELETON = "#include <stdio.h>\n\nint main(void) {\n    \n    return 0;\n}\n"
_CPP_SKELETON = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);

    return 0;
}
"""
_JAVA_SKELETON = """\
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));

    }
}
"""

DEFAULT_LANGUAGE = "python3"
PYPY = "pypy3"
LANGUAGES = {
    DEFAULT_LANGUAGE: Language(
        "Python", "python3", "main.py", (".py", ".py3"), "python", "python3"
    ),
    PYPY: Language("PyPy", "pypy3", "main.py", (), "python", "pypy3"),
    "c": Language("C", "gcc", "main.c", (".c",), "c", "gcc", _C_SKELETON),
    "cpp": Language(
        "C++", "g++", "main.cpp", (".cpp", ".cc", ".cxx", ".c++", ".C"), "cpp", "g++", _CPP_SKELETON
    ),
    "java": Language(
        "Java", "javac", "Main.java", (".java",), "java", "default-jdk-headless", _JAVA_SKELETON
    ),
}
