"""How long does one submission take on an idle machine, where it may borrow the other cores?

Each program is sent through the API to an idle `pansa serve` with two slots, and timed from the
request to the verdict. The ordinary solution of `life` should gain the most. The tiny solution of
`zoo` should not change. The too-slow one shows what a run that is made again alone costs.

    python benchmarks/idle_cores.py [--beside PANSA] [--rounds 5] [--too-slow]
"""

import argparse
import time
from statistics import median

import beside
import stage

from pansa_problems.bundled import bundled_folders

LIFE = bundled_folders()["life"] / "submissions"
ORDINARY = (LIFE / "accepted/padded_prefix_sums.py").read_text()
TOO_SLOW = (LIFE / "time_limit_exceeded/direct_counting.py").read_text()
TINY_REPEATS = 5


def measure(site, too_slow):
    def tiny_ms():
        time.sleep(0.1)  # for the slot to start its next box
        return stage.verdict_ms(site.admin, stage.QUICK_ZOO, "zoo")

    def judge_too_slow():
        assert site.admin.judged(TOO_SLOW, "life")["verdict"] == "TLE"

    before_ms = site.cpu_ms().total()
    figures = {
        "an ordinary life solution (s)": stage.verdict_ms(site.admin, ORDINARY, "life") / 1000,
        "  its CPU time, with the service's (s)": (site.cpu_ms().total() - before_ms) / 1000,
        "a tiny zoo solution (ms)": median(tiny_ms() for _ in range(TINY_REPEATS)),
    }
    if too_slow:
        figures["a too-slow life solution (s)"] = stage.timed_ms(judge_too_slow) / 1000
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--too-slow", action="store_true", help="adds half a minute a round")
    beside.add_options(parser)
    options = parser.parse_args()
    # A diagnosis would keep a slot busy after a failure.
    with beside.sites(options, diagnoses_per_hour=0) as sites:
        beside.compare(sites, lambda site: measure(site, options.too_slow), options.rounds)


if __name__ == "__main__":
    main()
