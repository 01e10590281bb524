"""`pansa web` with several processes behaves as one web server."""

import re
from contextlib import contextmanager

import psutil

from tests.support.cluster import Client, Cluster
from tests.support.servers import wait_until
from tests.support.site import RIGHT


def started(web):
    return [line["pid"] for line in web.log_lines() if line["message"] == "web server starts"]


def await_processes(web, count):
    web.wait_for(lambda: len(started(web)) == count, f"{count} processes had started")
    return [psutil.Process(pid) for pid in started(web)[-2:]]


@contextmanager
def frozen(process):
    process.suspend()
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED, "it is frozen")
    yield
    process.resume()


def client_of(process, others, url, token):
    """A client whose kept connection leads to this process."""
    client = Client(url, token)
    with frozen(*(other for other in others if other != process)):
        assert client.get("/me").ok
    return client


def test_the_processes_share_limits_and_metrics_and_are_kept_running(tiny_store, tmp_path):
    with Cluster(tmp_path, tiny_store, submissions_per_minute=2, web_processes=5) as cluster:
        web = cluster.start("web", "--port", cluster.port, "--web-processes", 2)
        processes = await_processes(web, 2)
        token = cluster.user("ada").token
        as_admin = {"Authorization": f"Bearer {cluster.user('boss', admin=True).token}"}
        first, second = (client_of(it, processes, cluster.url, token) for it in processes)

        sent = [first.submit(RIGHT), second.submit(RIGHT)]
        for client in (first, second):
            assert [client.read(number)["queue_position"] for number in sent] == [1, 2]
            third = client.post("/submissions", json={"problem": "tiny", "source": RIGHT})
            assert third.status_code == 429
            metrics = client.http.get(cluster.url + "/metrics", headers=as_admin).text
            assert re.search(r'pansa_queue_depth\{kind="grade"\} 2\b', metrics)
        waiters = cluster.settings.data_dir / "waiters"
        wait_until(lambda: len(list(waiters.iterdir())) == 2, "each listens for wake-ups")

        processes[0].kill()
        assert second.read(sent[0])["status"] == "queued"
        processes = await_processes(web, 3)
        assert web.stop() == 0
        assert not any(process.is_running() for process in processes)
        assert not cluster.answers()


def test_a_database_that_is_not_ready_is_refused_once(tmp_path):
    with Cluster(tmp_path) as cluster:
        status, output = cluster.run("web", "--port", 0, PANSA_WEB_PROCESSES="3")
    assert (status, output.count("pansa migrate")) == (1, 1)


def test_each_process_keeps_to_a_core_of_its_own_if_there_are_enough(tiny_store, tmp_path):
    cores = psutil.Process().cpu_affinity()
    with Cluster(tmp_path, tiny_store) as cluster:
        web = cluster.start("web", "--port", cluster.port, "--web-processes", 2)
        kept = [process.cpu_affinity() for process in await_processes(web, 2)]
    if len(cores) < 2:
        assert kept == [cores, cores]
    else:
        assert [len(each) for each in kept] == [1, 1]
        assert kept[0] != kept[1]
