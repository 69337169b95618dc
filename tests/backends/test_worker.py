"""The process that keeps native compilers away from the caller."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from xmir.backends import worker
from xmir.errors import CompileError


def exists(pid):
    """True of a zombie too."""
    return os.path.exists(f"/proc/{pid}")


def test_a_worker_is_reused():
    assert worker.run(os.getpid) == worker.run(os.getpid) != os.getpid()


def test_large_values_and_stray_output_do_not_disturb_it():
    worker.run(print, "noise")
    assert worker.run(bytes.upper, b"a" * (1 << 22)) == b"A" * (1 << 22)


def test_its_death_is_an_error_and_leaves_no_zombie():
    pid = worker.run(os.getpid)
    with pytest.raises(CompileError, match="the code generator stopped: Aborted"):
        worker.run(os.abort)
    assert not exists(pid)
    assert worker.run(abs, -1) == 1


def test_a_worker_that_died_while_idle_is_replaced():
    pid = worker.run(os.getpid)
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert worker.run(os.getpid) != pid and not exists(pid)


def test_a_bug_in_it_is_not_the_users_error():
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        worker.run(divmod, 1, 0)


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda n: worker.run(pow, n, 2), range(60))) == [n * n for n in range(60)]


def test_an_interrupt_stops_the_worker():
    pid = worker.run(os.getpid)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            worker.run(time.sleep, 600)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert not exists(pid)


FORKING = """
import os
from xmir.backends import worker
mine = worker.run(os.getpid)
if (child := os.fork()) == 0:
    raise SystemExit(worker.run(os.getppid) != os.getpid())
assert os.waitpid(child, 0)[1] == 0 and worker.run(os.getpid) == mine
print(mine)
"""


def test_a_forked_child_has_its_own_and_none_outlives_its_parent():
    done = subprocess.run([sys.executable, "-X", "dev", "-c", FORKING], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert not exists(int(done.stdout))
