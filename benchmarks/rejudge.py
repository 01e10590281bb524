"""How long does a rejudge take after one test was added?

Half of the submissions are the accepted Python programs of `zoo` in turn, and half are those that
give wrong answers. With `--quickest`, all are the O(log N) solution, which has least to gain. One
test is then added, and the others are built again from the same seed. The time runs from starting
the rejudge until its preview is ready, on two slots. An installation that can run only the changed
tests is asked to. The time is in proportion to the count, and is also given for 10,000.

    python benchmarks/rejudge.py [--beside PANSA] [--quickest] [--submissions 200]
"""

import argparse
import itertools
import secrets
import time

import beside
import stage

from pansa_problems.bundled import bundled_folders

NEW_INPUT = b"77777\n"


def mixed_sources():
    submissions = bundled_folders()["zoo"] / "submissions"
    kinds = [sorted((submissions / kind).glob("*.py")) for kind in ("accepted", "wrong_answer")]
    for pair in zip(*map(itertools.cycle, kinds), strict=True):
        yield from (path.read_text() for path in pair)


def once_ready(admin, response):
    response.raise_for_status()
    answer = response.json()
    while answer["status"] in ("checking", "building", "running"):
        answer = admin.get(response.headers["Location"], params={"wait": 10}).json()
    return answer


def prepare(site, sources):
    admin = site.admin
    # No two sources are the same, so that no cache can answer for another.
    sent = [admin.submit(f"{source}# {secrets.token_hex(8)}\n", "zoo") for source in sources]
    for number in sent:
        admin.result(number)
    (first,) = admin.get("/problems/zoo/test-sets").json()["items"]
    added = admin.post("/problems/zoo/added-tests", files={"input": NEW_INPUT})
    once_ready(admin, added)
    again = {"seed": first["seed"], "activate": True}
    second = once_ready(admin, admin.post("/problems/zoo/test-sets", json=again))
    before = admin.get(f"/problems/zoo/test-sets/{first['version']}").json()["report"]["tests"]
    assert (second["status"], len(second["report"]["tests"])) == ("active", len(before) + 1)


def rejudge(site):
    admin, before_ms, began = site.admin, site.cpu_ms(), time.perf_counter()
    response = admin.post("/rejudges", json={"problem": "zoo", "changed_only": True})
    if not response.ok:  # it has no such field
        response = admin.post("/rejudges", json={"problem": "zoo"})
    preview = once_ready(admin, response)
    took_s, spent_ms = time.perf_counter() - began, site.cpu_ms() - before_ms
    assert preview["status"] == "ready", preview
    assert not (preview["changed"] or preview.get("skipped")), preview
    admin.post(f"/rejudges/{preview['id']}/discard").raise_for_status()
    count = preview["total"]
    return {
        "the rejudge (s)": took_s,
        "for 10,000 (minutes)": took_s / count * 10_000 / 60,
        "CPU for each (ms)": spent_ms.total() / count,
        **{f"  {part}": ms / count for part, ms in spent_ms.items()},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quickest", action="store_true")
    parser.add_argument("--submissions", type=int, default=200)
    beside.add_options(parser)
    options = parser.parse_args()
    with beside.sites(options, diagnoses_per_hour=0) as sites:
        for site in sites:
            sources = itertools.repeat(stage.QUICK_ZOO) if options.quickest else mixed_sources()
            prepare(site, itertools.islice(sources, options.submissions))
        beside.compare(sites, rejudge)


if __name__ == "__main__":
    main()
