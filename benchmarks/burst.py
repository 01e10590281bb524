"""How many quick submissions do two slots grade in a second?

Four users send the O(log N) solution of `zoo` through the API, as fast as it takes them, to an
idle `pansa serve`. The time runs from the first request to the last verdict. Both cores are full,
so the CPU time of each part says where the limit is.

    python benchmarks/burst.py [--beside PANSA] [--postgres] [--submissions 100] [--rounds 3]
"""

import argparse
import secrets
import time

import beside
import stage


def burst(site, users, count):
    before_ms, began = site.cpu_ms(), time.perf_counter()
    senders = [users[number % len(users)] for number in range(count)]
    # No two sources are the same, so that no cache can answer for another.
    sent = [user.submit(f"{stage.QUICK_ZOO}# {secrets.token_hex(8)}\n", "zoo") for user in senders]
    for user, number in list(zip(senders, sent, strict=True))[-len(users) :]:
        user.result(number)
    took_s, spent_ms = time.perf_counter() - began, site.cpu_ms() - before_ms
    newest = site.admin.get("/submissions", params={"limit": min(count, 100)}).json()["items"]
    assert {item["verdict"] for item in newest} == {"AC"}
    return {
        "submissions a second": count / took_s,
        "CPU for each (ms)": spent_ms.total() / count,
        **{f"  {part}": ms / count for part, ms in spent_ms.items()},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--submissions", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    beside.add_options(parser)
    options = parser.parse_args()
    with beside.sites(options, postgres=options.postgres) as sites:
        users = {site: [site.user(f"user {number}") for number in range(4)] for site in sites}
        for site in sites:
            burst(site, users[site], 8)  # so that each slot has the tests in memory
        beside.compare(
            sites, lambda site: burst(site, users[site], options.submissions), options.rounds
        )


if __name__ == "__main__":
    main()
