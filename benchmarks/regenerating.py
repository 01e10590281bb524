"""How long does regenerating a bundled problem take on an idle machine?

An administrator asks an idle `pansa serve` with two slots for new tests, with the whole gate, and
waits until they are ready. Each installation checks its own bundled programs, so the figures say
how many those are. `gate.py` shows where the time goes. Exits with 1 if a set fails.

    python benchmarks/regenerating.py [SLUG ...] [--beside PANSA] [--rounds 1]
"""

import argparse
import time

import beside

SEED = 1


def regenerate(site, slug):
    before_ms, began = site.cpu_ms().total(), time.perf_counter()
    path = f"/problems/{slug}/test-sets"
    view = site.admin.post(path, json={"seed": SEED}).json()
    while view["status"] in ("queued", "building"):
        view = site.admin.get(f"{path}/{view['version']}", params={"wait": 10}).json()
    took_s, report = time.perf_counter() - began, view["report"]
    for finding in report["findings"]:
        print(f"{site.name}, {slug}: {finding}")
    assert view["status"] == "ready", view["status"]
    return {
        f"{slug} (s)": took_s,
        f"  CPU time for {slug} (s)": (site.cpu_ms().total() - before_ms) / 1000,
        f"  programs of {slug}": len(report["solutions"]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("slugs", nargs="*", metavar="SLUG", default=["life", "farmland"])
    parser.add_argument("--rounds", type=int, default=1)
    beside.add_options(parser)
    options = parser.parse_args()
    with beside.sites(options) as sites:
        for slug in options.slugs:
            beside.compare(sites, lambda site, slug=slug: regenerate(site, slug), options.rounds)


if __name__ == "__main__":
    main()
