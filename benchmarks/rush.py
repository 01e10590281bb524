"""Does the site hold up at a deadline?

Many users have signed in and have `zoo` open. Arriving at random within the last seconds, each
submits its O(log N) solution with the form, is led to its page, follows that as the page's script
does until the verdict is in, and opens the results list. Each keeps a connection open, as a
browser does. `pansa serve`, its two slots, the database and these users all share the machine.

    python benchmarks/rush.py [--users 300] [--seconds 60 10 0] [--sqlite]
"""

import argparse
import html
import http.client
import random
import re
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import psutil
import stage

from tests.support.site import PASSWORD

LIVE = re.compile(r'id="result"[^>]*? data-live="([^"]+)"(?:\s+data-pause="([\d.]+)")?')
HIDDEN_FIELD = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]+)"')
PROBLEM = "/problems/zoo"


class Browser:
    def __init__(self, port, name):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.cookie = self.location = ""
        self.times, self.statuses = defaultdict(list), []
        self.fetch("/sign-in", {**self.form_of("/sign-in"), "name": name, "password": PASSWORD})

    def fetch(self, path, form=None, kind=None):
        headers = {"Cookie": self.cookie, "Content-Type": "application/x-www-form-urlencoded"}
        request = ("POST" if form else "GET", path, form and urlencode(form).encode(), headers)
        began = time.perf_counter()
        try:
            self.connection.request(*request)
            response = self.connection.getresponse()
        except ConnectionError:  # the server had closed it for being idle
            self.connection.close()
            self.connection.request(*request)
            response = self.connection.getresponse()
        text = response.read().decode()
        if kind:
            self.times[kind].append((time.perf_counter() - began) * 1000)
            self.statuses.append(response.status)
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        self.location = response.getheader("Location")
        return text

    def form_of(self, path):
        return dict(HIDDEN_FIELD.findall(self.fetch(path)))

    def take_part(self, form, start_at):
        time.sleep(max(start_at - time.perf_counter(), 0))
        began = time.perf_counter()
        # No two sources are the same, so that no cache can answer for another user's.
        source = f"{stage.QUICK_ZOO}# {form['key']}\n"
        self.fetch(PROBLEM, {**form, "source": source}, "submitting")
        page, was_held = self.fetch(self.location, kind="pages"), True
        while live := LIVE.search(page):
            time.sleep(max(float(live[2] or 0), 0 if was_held else 1))
            asked = time.perf_counter()
            page = self.fetch(html.unescape(live[1]), kind="updates, some held for a second")
            was_held = time.perf_counter() - asked > 0.9
        assert "Accepted" in page
        self.times["until the verdict shows"].append((time.perf_counter() - began) * 1000)
        self.fetch("/submissions", kind="pages")


def rush(serve, parts, browsers, seconds):
    forms = [browser.form_of(PROBLEM) for browser in browsers]
    times, statuses = defaultdict(list), []
    for browser in browsers:
        browser.times, browser.statuses = times, statuses
    draw, first_at = random.Random(1), time.perf_counter() + 1
    starts = [first_at + draw.uniform(0, seconds) for _ in browsers]
    logged, before_s = len(serve.log_lines()), {n: stage.cpu_s(pid) for n, pid in parts.items()}
    with ThreadPoolExecutor(len(browsers)) as pool:
        visits = [
            pool.submit(Browser.take_part, *visit)
            for visit in zip(browsers, forms, starts, strict=True)
        ]
    failures = Counter(repr(visit.exception()) for visit in visits if visit.exception())
    failures.update(ln["message"] for ln in serve.log_lines()[logged:] if ln["level"] != "INFO")
    print(f"{len(browsers)} users within {seconds:g} s")
    print(f"  statuses: {dict(Counter(statuses))}; failures and warnings: {dict(failures)}")
    for kind, values in times.items():
        print(f"  {kind}: {len(values)} times, {stage.spread(values)}")
    for name, pid in parts.items():
        spent_ms = 1000 * (stage.cpu_s(pid) - before_s[name])
        print(f"  CPU of {name}: {spent_ms / len(browsers):.0f} ms for each user")
    print(f"  all was over after {time.perf_counter() - first_at:.0f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--users", type=int, default=300)
    parser.add_argument("--seconds", type=float, nargs="+", default=[60, 10, 0])
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    with (
        stage.built_store(bundled=True) as store,
        stage.installation(store, postgres=not options.sqlite) as cluster,
    ):
        serve = cluster.start_serve(slots=2)
        serve.wait_for(cluster.answers, "the web server answered")
        web = max(psutil.Process(serve.pid).children(), key=psutil.Process.num_threads)
        parts = {"the web server": web.pid}
        if cluster.postgres:
            parts["PostgreSQL"] = cluster.postgres.process.pid
        names = [f"user {number}" for number in range(options.users)]
        for name in names:
            cluster.user(name, password=PASSWORD)
        browsers = [Browser(cluster.port, name) for name in names]
        browsers[0].take_part(browsers[0].form_of(PROBLEM), 0)  # to warm it up
        for seconds in options.seconds:
            rush(serve, parts, browsers, seconds)


if __name__ == "__main__":
    main()
