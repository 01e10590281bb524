"""How often does a program at 80% or at 120% of its time limit get the other verdict?

The program does a fixed amount of work, which is set anew for each round on the idle machine. One
test takes that share of the limit. Light tests come before and after it, enough for the judging to
borrow an idle core. Each round sends both programs to each installation twice: with the machine
idle, and with a busy process on each core.

    python benchmarks/near_limit.py [--beside PANSA] [--rounds 25]
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import product
from statistics import median

import beside

LIMIT_S = 0.4
VERDICTS = {80: "AC", 120: "TLE"}  # by the percentage of the limit that the program takes
TESTS = ["light"] * 8 + ["near"] + ["light"] * 3
LIGHT_PERCENT = 12
PROGRAM = """
def work(steps):
    table = list(range(4096))
    for step in range(steps):
        table[step & 4095] = table[step * 7 & 4095] + step & 65535

work({near} if input() == "near" else {light})
print("done")
"""
TRIAL_STEPS = 500_000
BUSY = "while True: sorted(str(n) for n in range(300_000))"


def write_package(folder):
    limits = f"{{time_limit: {LIMIT_S}, time_resolution: 0.1}}"
    files = {
        "problem.yaml": f"problem_format_version: 2025-09\nname: Near\nlimits: {limits}\n",
        "statement/problem.en.md": "Print `done`.\n",
    }
    for number, test in enumerate(TESTS):
        name = f"data/{'secret' if number else 'sample'}/{number:02}"
        files |= {f"{name}.in": f"{test}\n", f"{name}.ans": "done\n"}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def steps_in_a_percent():
    work = PROGRAM.format(near=TRIAL_STEPS, light=0)
    timed = f"from time import process_time as now\nbegan = now(){work}print(now() - began)"
    command = [sys.executable, "-I", "-S", "-c", timed]
    outputs = [subprocess.check_output(command, input=b"near\n") for _ in range(5)]
    took_s = median(float(output.split()[-1]) for output in outputs)
    return round(TRIAL_STEPS / took_s * LIMIT_S / 100)


@contextmanager
def busy_processes(count):
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", BUSY]))
            stack.callback(process.kill)
        yield


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=25)
    beside.add_options(parser)
    options = parser.parse_args()
    loads, changed = {"idle": 0, "busy": len(os.sched_getaffinity(0))}, Counter()
    # A diagnosis would keep a slot busy after a failure.
    with beside.sites(options, diagnoses_per_hour=0) as sites:
        for site in sites:
            site.run("problem", "import", write_package(site.folder / "near"))
        for number in range(options.rounds):
            steps, in_turn = steps_in_a_percent(), sites[:: -1 if number % 2 else 1]
            for load, count in loads.items():
                with busy_processes(count):
                    for percent, site in product(VERDICTS, in_turn):
                        source = PROGRAM.format(near=percent * steps, light=LIGHT_PERCENT * steps)
                        verdict = site.admin.judged(source, "near")["verdict"]
                        assert verdict in VERDICTS.values(), verdict
                        changed[load, percent, site] += verdict != VERDICTS[percent]
        print(f"Other verdicts in {options.rounds}".ljust(24), *(f"{s.name:>6}" for s in sites))
        for load, percent in product(loads, VERDICTS):
            counts = (f"{changed[load, percent, site]:6}" for site in sites)
            print(f"at {percent}%, {load}".ljust(24), *counts)
        for site in sites:
            shared = sum(bool(line.get("shared_tests")) for line in site.serve.log_lines())
            print(f"{site.name}: {shared} judgings borrowed a core")


if __name__ == "__main__":
    main()
