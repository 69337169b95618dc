"""Child processes end with us, and only with us."""

import os
import select
import signal
import subprocess
import sys
import threading

import pytest

from xmir.plumbing.processes import run_tool
from xmir.plumbing.worker import Worker

# Each starts something that writes to the pipe `sys.argv[1]`, and then holds it open for ever.
BUSY_WORKER = """
from xmir.backends import worker
job = f"pipe = open({sys.argv[1]!r}, 'wb', 0); pipe.write(b'.'); __import__('ctypes').PyDLL(None).pause()"
def work(): worker.run(exec, job)
"""
GRANDCHILD = """
from xmir.plumbing.processes import run_tool
def work(): run_tool(["sh", "-c", '(printf .; exec sleep 600) > "$0" & wait', sys.argv[1]])
"""
IN_A_THREAD = "import threading; threading.Thread(target=work, daemon=True).start(); input()\n"


@pytest.fixture
def start(tmp_path):
    """Runs a script until its job is under way. Also gives a function that says whether the job ends."""
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    started = []

    def read():
        return os.read(pipe, 1) if select.select([pipe], [], [], 60)[0] else None

    def run(script):
        command = [sys.executable, "-Pc", f"import os, sys\n{script}", tmp_path / "pipe"]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen(command, bufsize=0, **streams))
        assert read() == b"."
        return started[0], lambda: read() == b""

    yield run
    started[0].kill()
    started[0].communicate()
    os.close(pipe)


@pytest.mark.parametrize("job", [BUSY_WORKER, GRANDCHILD], ids=["worker", "tool"])
class TestAJob:
    def test_ends_when_its_parent_is_killed_though_a_fork_lives_on(self, start, job):
        parent, has_ended = start(job + IN_A_THREAD + "os.fork() or print(flush=True)\nsys.stdin.read()")
        parent.stdin.write(b"\n")
        parent.stdout.readline()
        parent.kill()
        assert has_ended()

    def test_ends_at_an_interrupt_and_the_next_one_works(self, start, job):
        after = "from xmir.backends import worker; print(worker.run(abs, -7), flush=True); input()"
        parent, has_ended = start(f"{job}try: work()\nexcept KeyboardInterrupt: {after}")
        parent.send_signal(signal.SIGINT)
        assert has_ended() and parent.stdout.readline() == b"7\n"

    def test_of_a_daemon_thread_does_not_hold_up_the_exit(self, start, job):
        parent, has_ended = start(job + IN_A_THREAD)
        parent.stdin.write(b"\n")
        assert (parent.wait(60), parent.stderr.read()) == (0, b"") and has_ended()


def test_an_interrupt_while_a_tool_starts_ends_it(start):
    slow_start = """
import subprocess
start_process = subprocess.Popen
subprocess.Popen = lambda *values, **named: (start_process(*values, **named), input())[0]
"""
    parent, has_ended = start(f"{slow_start}{GRANDCHILD}try: work()\nexcept KeyboardInterrupt: input()")
    parent.send_signal(signal.SIGINT)
    parent.stdin.write(b"\n")
    assert has_ended()


def test_a_worker_outlives_the_thread_that_started_it():
    made = []
    thread = threading.Thread(target=lambda: made.extend([worker := Worker(), worker.call(os.getpid)]))
    thread.start()
    thread.join()
    assert made[0].call(os.getpid) == made[1]


def test_workers_serve_after_the_main_thread_has_finished():
    script = """if True:
        import atexit, threading
        def work():
            from xmir.backends import worker
            print(worker.run(abs, -1))
        atexit.register(work)
        threading.Thread(target=lambda: (threading.main_thread().join(), work())).start()
    """
    assert subprocess.check_output([sys.executable, "-Pc", script], timeout=60) == b"1\n1\n"


def test_a_tool_gets_its_folder_and_variables_and_may_say_much(tmp_path):
    script = 'printf "%s %s" "$PWD" "$NAME"; head -c 300000 /dev/zero >&2; exit 3'
    done = run_tool(["sh", "-c", script], folder=tmp_path, variables={"NAME": "Zoë"})
    assert done == (3, f"{tmp_path} Zoë".encode(), bytes(300000))


def test_a_tool_that_takes_too_long_is_stopped():
    with pytest.raises(TimeoutError):
        run_tool(["sleep", "600"], timeout=0.05)
