"""A small interactive problem: guess the number in the test, told "higher" or "lower"."""

from tests.support.packages import encoded

# Says "no" before it rejects, as many validators do.
GUESSING = """import sys
secret = int(open(sys.argv[1]).read())
print("go", flush=True)
for _ in range(5):
    guess = sys.stdin.readline().strip()
    if not guess.isdigit():
        break
    if int(guess) == secret:
        print("right", flush=True)
        sys.exit(42)
    print("higher" if int(guess) < secret else "lower", flush=True)
print("no", flush=True)
open(sys.argv[3] + "teammessage.txt", "w").write("not found")
sys.exit(43)
"""
BISECTING = """input()
low, high = 1, 20
while True:
    guess = (low + high) // 2
    print(guess, flush=True)
    said = input()
    if said == "right":
        break
    low, high = (guess + 1, high) if said == "higher" else (low, guess - 1)
"""
PROBLEM_YAML = """problem_format_version: 2025-09
name: Guess
type: interactive
limits: {time_limit: 1}
"""


def guessing_files(more=()):
    files = {
        "problem.yaml": PROBLEM_YAML,
        "statement/problem.en.md": "Guess a number from 1 to 20.",
        "output_validator/guess.py": GUESSING,
        "submissions/accepted/bisect.py": BISECTING,
        "data/sample/1.in": "5\n",
        "data/sample/1.interaction": "<go\n>10\n<lower\n>5\n<right\n",
        "data/secret/1.in": "17\n",
        "data/secret/1.ans": "",
    }
    return encoded(files | dict(more))
