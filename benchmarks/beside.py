"""Measuring this checkout beside another installation of Pansa, such as the last release.

Each side runs its own `pansa serve` on temporary data, and is driven only through its commands,
pages and API. The two take turns, round by round, since the machine's speed drifts.

    def measure(site):
        return {"a verdict (ms)": stage.verdict_ms(site.admin, stage.QUICK_ZOO, "zoo")}

    beside.add_options(parser)
    with beside.sites(parser.parse_args()) as sites:
        beside.compare(sites, measure, rounds=5)
"""

import html
import http.client
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import psutil
import stage

from tests.support.cluster import PANSA, Client, Process
from tests.support.servers import Postgres, free_port
from tests.support.site import PASSWORD

ROOTS = ("migrations", "problems", "service", "workers")
HIDDEN_FIELD = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]+)"')
WEB_THREADS = 16  # only a web process has this many


class Browser:
    """One user's cookies and kept connection. It costs far less CPU than `requests` would."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.cookies, self.status, self.location = {}, None, None

    def fetch(self, path, form=None):
        """GET a page, or POST a form. A redirect is left in `location`."""
        headers = {"Cookie": "; ".join(map("=".join, self.cookies.items()))}
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        request = ("POST" if form else "GET", path, form and urlencode(form).encode(), headers)
        try:
            self.connection.request(*request)
            response = self.connection.getresponse()
        except ConnectionError:  # the server had closed it for being idle
            self.connection.close()
            self.connection.request(*request)
            response = self.connection.getresponse()
        for cookie in response.headers.get_all("Set-Cookie", ()):
            name, _, value = cookie.partition(";")[0].partition("=")
            self.cookies[name] = value
        self.status, self.location = response.status, response.getheader("Location")
        return response.read().decode()

    def form_of(self, path):
        """The hidden fields of a page's forms."""
        return {name: html.unescape(v) for name, v in HIDDEN_FIELD.findall(self.fetch(path))}

    def fill(self, path, **fields):
        page = self.fetch(path, {**self.form_of(path), **fields})
        assert self.status < 400, page
        return page


class Site:
    """One installation. After `start` it has `zoo`, `life` and `farmland`, and `admin`."""

    def __init__(self, name, program, folder, variables, postgres=None):
        self.name, self.program, self.folder, self.postgres = name, program, folder, postgres
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PANSA_", "PYTHON"))}
        self.environment = {**inherited, **variables, "PANSA_DATA_DIR": str(folder / "data")}
        if postgres:
            self.environment["PANSA_DATABASE_URL"] = postgres.new_database()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.serve = self.admin = None

    def run(self, *arguments):
        """What this installation's `pansa ARGUMENTS` prints. It must succeed."""
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self, slots, backup=None):
        """`backup` is restored if it exists, and is otherwise written once the tests are built."""
        if backup and backup.exists():
            self.run("restore", backup)
        else:
            self.run("user", "add", "boss", "--admin")
        command = [*self.program, "serve", "--port", str(self.port), "--workers", str(slots)]
        self.serve = Process(command, self.environment, self.folder / "serve.log")
        self.serve.wait_for_output("Pansa is ready")
        if backup and not backup.exists():
            backup.parent.mkdir(parents=True, exist_ok=True)
            self.run("backup", backup)
        self.admin = Client(self.url, self.run("token", "create", "boss").strip())

    def close(self):
        if self.serve:
            self.serve.stop()
            self.serve.kill()

    def browser(self, name):
        """A new user, signed in. Pansa lets 300 sign up from one address in five minutes."""
        browser = Browser(self.port)
        browser.fill("/sign-up", name=name, password=PASSWORD)
        return browser

    def user(self, name):
        """A new user's client of the API."""
        page = self.browser(name).fill("/account", label="benchmark")
        return Client(self.url, re.search(r"pansa_[0-9a-f]{48}", page)[0])

    def cpu_ms(self):
        """The CPU time that each part has used so far. Subtract two of these."""
        spent = Counter()
        for child in psutil.Process(self.serve.pid).children():
            if "redis" in child.name() or "valkey" in child.name():
                spent["Redis"] += _own_ms(child)
            elif child.num_threads() >= WEB_THREADS:
                spent["web"] += _own_ms(child)
            else:
                slots = sum(map(_own_ms, child.children()))
                spent["the worker's parent"] += _own_ms(child)
                spent["slots"] += slots
                spent["boxes"] += _family_ms(child) - _own_ms(child) - slots
        if self.postgres:
            spent["PostgreSQL"] = _family_ms(psutil.Process(self.postgres.process.pid))
        return spent

    def warnings(self):
        """How often each warning or error is in its log."""
        return Counter(ln["message"] for ln in self.serve.log_lines() if ln["level"] != "INFO")


def add_options(parser):
    add = parser.add_argument
    add("--beside", type=Path, metavar="PANSA", help="another installation's `pansa` executable")
    add("--keep", type=Path, metavar="FOLDER", help="keep the built tests here, for later runs")


@contextmanager
def sites(options, *, postgres=False, slots=2, **settings):
    """This checkout's site, and then the other's if `--beside` names one. Keywords are settings."""
    variables = {f"PANSA_{k.upper()}": str(v) for k, v in (stage.UNLIMITED | settings).items()}
    sources = os.pathsep.join(str(Path(__file__).resolve().parents[1] / root) for root in ROOTS)
    sides = [("this", PANSA, {**variables, "PYTHONPATH": sources})]
    if options.beside:
        sides.append(("other", (options.beside.absolute(),), variables))
    with ExitStack() as stack:
        started = []
        for name, program, environment in sides:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pansa-bench-")))
            database = stack.enter_context(Postgres(durable=True)) if postgres else None
            site = stack.enter_context(closing(Site(name, program, folder, environment, database)))
            site.start(slots, options.keep and options.keep.absolute() / f"{name}.backup")
            started.append(site)
        yield started


def compare(sites, measure, rounds=1):
    """Print the median of each figure that `measure(site)` gives by name, and this over other."""
    figures = defaultdict(lambda: defaultdict(list))
    for number in range(rounds):
        for site in reversed(sites) if number % 2 else sites:
            for name, value in measure(site).items():
                figures[name][site].append(value)
    width = max(map(len, figures))
    headings = [site.name for site in sites] + ["ratio"] * (len(sites) - 1)
    print(" " * width, *(f"{heading:>9}" for heading in headings))
    for name, values in figures.items():
        medians = [median(values[site] or [0]) for site in sites]
        ratios = [medians[0] / other for other in medians[1:] if other]
        print(name.ljust(width), *(f"{figure:9.2f}" for figure in medians + ratios))
    for site in sites:
        if warnings := site.warnings():
            print(f"{site.name} has logged: {dict(warnings)}")
    sys.stdout.flush()


def _own_ms(process):
    with suppress(psutil.NoSuchProcess):
        return 1000 * sum(process.cpu_times()[:2])
    return 0


def _family_ms(parent):
    """Of a process and all of its descendants, living or dead."""
    total = 0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += 1000 * sum(process.cpu_times()[:4])
    return total
