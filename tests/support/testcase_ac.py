"""A checkout in the format of testcase.ac, whose one problem is to double a number."""

from tests.support.packages import encoded

METADATA = """title: "두 배"
externalLink: "https://example.com/77"
timeLimitMs: 500
memoryLimitMb: 128
authors:
  correct_a.py: 김저자
"""
DOUBLE = "print(2 * int(input()))\n"
_FOLDER = {
    "metadata.yaml": METADATA,
    "correct_a.py": DOUBLE,
    "generator_a.py": "import sys\nassert int(sys.argv[1]) < 2**31\nprint(int(sys.argv[1]) % 4)\n",
    "sample_1.in": "3\n",
    "sample_1.out": "6\n",
}
_SHARED = {
    "LICENSE": "MIT License\n\nCopyright (c) 2026 the contributors\n",
    "third_party/testlib/testlib.h": "// ours\n",
}


def write_checkout(root, more=(), place="boj/77"):
    """Gives the problem's folder. A file given as None is left out."""
    own = {f"testcase/{place}/{name}": text for name, text in (_FOLDER | dict(more)).items()}
    for path, content in encoded(_SHARED | own).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content)
    return root / "testcase" / place
