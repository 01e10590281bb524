"""Does the site hold up at a deadline?

Many users have signed in and have `zoo` open. Arriving at random within the last seconds, each
submits its O(log N) solution with the form, is led to its page, follows that as the page's script
does until the verdict is in, and opens the results list. Each keeps a connection open, as a
browser does. `pansa serve`, its two slots, the database and these users all share the machine.
Times are 95th percentiles, unless they are called the last.

    python benchmarks/rush.py [--beside PANSA] [--users 300] [--seconds 60 10 0] [--sqlite]
                              [--web-processes 1] [--rounds 1]
"""

import argparse
import html
import random
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import beside
import stage

LIVE = re.compile(r'id="result"[^>]*? data-live="([^"]+)"(?:\s+data-pause="([\d.]+)")?')
PROBLEM = "/problems/zoo"


def take_part(browser, form, start_at, times):
    """Adds the seconds that each step took to `times`."""

    def fetch(kind, path, form=None):
        asked = time.perf_counter()
        page = browser.fetch(path, form)
        times[kind].append(took_s := time.perf_counter() - asked)
        assert browser.status < 400, page
        return page, took_s

    time.sleep(max(start_at - time.perf_counter(), 0))
    began = time.perf_counter()
    # No two sources are the same, so that no cache can answer for another user's.
    fetch("submitting", PROBLEM, {**form, "source": f"{stage.QUICK_ZOO}# {form['key']}\n"})
    (page, _), was_held = fetch("page", browser.location), True
    times["own page"].append(time.perf_counter() - began)
    while live := LIVE.search(page):
        time.sleep(max(float(live[2] or 0), 0 if was_held else 1))
        page, took_s = fetch("update", html.unescape(live[1]))
        was_held = took_s > 0.9
    assert "Accepted" in page
    times["verdict"].append(time.perf_counter() - began)
    fetch("page", "/submissions")


def rush(browsers, seconds, site):
    crowd, times = browsers[site], defaultdict(list)
    forms = [browser.form_of(PROBLEM) for browser in crowd]
    draw, first_at = random.Random(1), time.perf_counter() + 1
    starts = [first_at + draw.uniform(0, seconds) for _ in crowd]
    before_ms, own_s = site.cpu_ms(), time.process_time()
    with ThreadPoolExecutor(len(crowd)) as pool:
        list(pool.map(partial(take_part, times=times), crowd, forms, starts))
    spent_ms = site.cpu_ms() - before_ms
    spent_ms["the simulated users"] = 1000 * (time.process_time() - own_s)
    requests = sum(len(times[kind]) for kind in ("submitting", "page", "update"))
    return {
        "submitting (s)": stage.percentile(times["submitting"], 0.95),
        "until the submission's page shows (s)": stage.percentile(times["own page"], 0.95),
        "until the verdict shows (s)": stage.percentile(times["verdict"], 0.95),
        "until the last verdict shows (s)": max(times["verdict"]),
        "a page (ms)": 1000 * stage.percentile(times["page"], 0.95),
        "requests for each user": requests / len(crowd),
        "CPU for each user (ms)": spent_ms.total() / len(crowd),
        **{f"  {part}": ms / len(crowd) for part, ms in spent_ms.items()},
    }


def sign_up(site, count):
    with ThreadPoolExecutor(2) as pool:  # a password's hash keeps a core busy
        return list(pool.map(site.browser, (f"user {number}" for number in range(count))))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--users", type=int, default=300, help="at most 300")
    parser.add_argument("--seconds", type=float, nargs="+", default=[60, 10, 0])
    parser.add_argument("--sqlite", action="store_true")
    parser.add_argument("--web-processes", type=int, default=1, help="a release may have only one")
    parser.add_argument("--rounds", type=int, default=1)
    beside.add_options(parser)
    options = parser.parse_args()
    postgres = not options.sqlite
    with beside.sites(options, postgres=postgres, web_processes=options.web_processes) as sites:
        browsers = {site: sign_up(site, options.users) for site in sites}
        for site in sites:  # so that each slot has the tests, and each process the templates
            rush({site: browsers[site][:8]}, 0, site)
        for seconds in options.seconds:
            print(f"{options.users} users within {seconds:g} s")
            beside.compare(sites, partial(rush, browsers, seconds), options.rounds)


if __name__ == "__main__":
    main()
