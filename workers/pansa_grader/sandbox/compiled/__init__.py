"""Compiled languages: a compiler works in one box, and what it built runs in another.

    Builder ── compiler's box (launcher ── the compiler's processes)
       └─ Built ── Box ── launcher ── a child for each run, which executes the program

A language describes itself with the records of `toolchain.py`. The rest of this folder is the
same for every language.
"""
