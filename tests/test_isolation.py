import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from rocwise.core import isolation
from rocwise.plugin import InputError, find_label
from rocwise.plugin.progress import listening
from tests import jobs


def run(job, *arguments, seconds=60, memory_bytes=2**30):
    return isolation.run(partial(job, *arguments), seconds=seconds, memory_bytes=memory_bytes)


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never came to pass.")


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_worker_is_kept_warm_even_after_a_refusal():
    first = run(os.getpid)
    with pytest.raises(InputError, match="not among"):
        run(find_label, "a", ["b"], "sheet")
    assert run(os.getpid) == first != os.getpid()


@pytest.mark.parametrize(
    ("job", "bounds", "cause"),
    [
        (os.abort, {}, "crashed"),
        (partial(int, "x"), {}, "invalid literal"),
        (jobs.hang, {"seconds": 0.2}, "out of time"),
        (partial(jobs.hoard, 2**29), {"memory_bytes": 2**29}, "out of memory"),
    ],
)
def test_a_failure_ends_only_its_job(job, bounds, cause):
    worker = run(os.getpid)
    with pytest.raises(isolation.WorkerError, match=cause):
        run(job, **bounds)
    assert has_ended(worker)
    assert run(abs, -1) == 1


def test_a_worker_that_died_while_idle_is_replaced():
    worker = psutil.Process(run(os.getpid))
    worker.kill()
    until(lambda: has_ended(worker.pid) and len(psutil.Process(worker.pid).threads()) == 1)
    assert run(abs, -1) == 1


def test_hung_jobs_hold_up_no_other_and_can_be_cancelled(tmp_path):
    files, is_cancelled = [tmp_path / str(turn) for turn in range(isolation.TURNS)], False

    def checkpoint(_):
        if is_cancelled:
            raise KeyboardInterrupt

    def hang(file):
        with listening(checkpoint), pytest.raises(KeyboardInterrupt):
            run(jobs.hang, file)
        return has_ended(int(file.read_text()))

    with ThreadPoolExecutor(len(files)) as pool:
        ended = pool.map(hang, files)
        until(lambda: all(file.exists() for file in files))
        assert run(abs, -1) == 1
        is_cancelled = True
        assert all(ended)


def test_a_worker_shares_no_stream_with_its_parent(capfd):
    assert run(jobs.chatter) == b""
    assert capfd.readouterr() == ("", "")


def test_an_unguarded_script_runs_once_and_leaves_no_worker_however_it_ends(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os; from rocwise.core import isolation\n"
        "print(isolation.run(os.getpid, seconds=60, memory_bytes=2**30), flush=True)\n"
        "os._exit(0)"
    )
    (worker,) = subprocess.check_output([sys.executable, tmp_path / "script.py"]).split()
    until(lambda: has_ended(int(worker)))
