import multiprocessing
import signal
from contextlib import closing

from sqlalchemy import select

from pansa_service.storage.models import Judging
from pansa_worker.cores import Cores
from pansa_worker.slot import Slot
from tests.support.site import RIGHT


def test_cores_are_lent_only_while_no_other_slot_has_a_job():
    cores, forking = Cores(4), multiprocessing.get_context("fork")
    has_job = forking.Semaphore(0)

    def hold_a_job():
        with cores.take_one():
            has_job.release()
            signal.pause()

    other = forking.Process(target=hold_a_job, daemon=True)
    other.start()
    has_job.acquire()
    with cores.take_one() as spare:
        assert spare() == 0
        other.kill()
        other.join()
        assert spare() == 3


def test_a_job_that_gives_way_to_another_gives_it_the_spare_cores():
    cores = Cores(2)
    with cores.take_one() as outer:
        with cores.take_one() as inner:
            assert (outer(), inner()) == (0, 1)
        assert outer() == 1


def test_a_slot_lends_a_submission_the_idle_core(site, learner, monkeypatch):
    monkeypatch.setattr("pansa_grader.sharing.DELAY_S", 0)
    submission_id = learner.submit(f"import time\ntime.sleep(0.03)\n{RIGHT}")

    with closing(Slot(site.service, site.sandbox, "test", 2, cores=Cores(2))) as slot:
        slot.work()

    assert learner.read(submission_id)["verdict"] == "AC"
    with site.service.database.read() as session:
        assert session.scalar(select(Judging.result)).shared_tests > 0
