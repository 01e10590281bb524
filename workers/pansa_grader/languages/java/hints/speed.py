"""The remedy for slow reading and printing, which is tried before it is advised."""

import re
from dataclasses import replace

from pansa_grader.languages.java.hints import wording
from pansa_grader.languages.toolkit import Speedup
from pansa_problems.package import Program

_MAIN = re.compile(r"\bvoid\s+main\s*\([^()]*\)[^{};]*\{")
_BUFFER_OUTPUT = """
    System.setOut(new java.io.PrintStream(new java.io.BufferedOutputStream(
        new java.io.FileOutputStream(java.io.FileDescriptor.out), 1 << 16)));
    Runtime.getRuntime().addShutdownHook(new Thread(System.out::flush));
"""
# A class in the source hides one that is imported with *. A program that needs more of Scanner
# than this does not compile, and gets no hint.
_QUICK_SCANNER = """
class Scanner implements AutoCloseable {
    private final java.io.InputStream source;
    private final byte[] bytes = new byte[1 << 16];
    private int place, end;
    Scanner(java.io.InputStream source) { this.source = source; }
    private int peek() {
        try {
            if (place == end) { end = Math.max(source.read(bytes), 0); place = 0; }
        } catch (java.io.IOException error) { throw new java.io.UncheckedIOException(error); }
        return place < end ? bytes[place] & 255 : -1;
    }
    boolean hasNext() { while (peek() >= 0 && peek() <= ' ') place++; return peek() >= 0; }
    String next() {
        hasNext();
        StringBuilder word = new StringBuilder();
        while (peek() > ' ') word.append((char) bytes[place++]);
        return word.toString();
    }
    String nextLine() {
        StringBuilder line = new StringBuilder();
        while (peek() >= 0 && bytes[place++] != '\\n') line.append((char) bytes[place - 1]);
        return line.toString();
    }
    int nextInt() { return Integer.parseInt(next()); }
    long nextLong() { return Long.parseLong(next()); }
    double nextDouble() { return Double.parseDouble(next()); }
    public void close() {}
}
"""


def with_quick_streams(program: Program) -> Speedup | None:
    source = program.files[program.entry]
    changed = _MAIN.sub(lambda main: main[0] + _BUFFER_OUTPUT, source, count=1)
    if "Scanner(System.in)" in source and "class Scanner" not in source:
        changed = changed.replace("import java.util.Scanner;", "") + _QUICK_SCANNER
    elif "System.out.print" not in source:
        return None
    files = {**program.files, program.entry: changed}
    return Speedup(replace(program, files=files), wording.slow_streams)
