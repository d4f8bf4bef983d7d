"""What the package does to the process around it."""

import _thread
import multiprocessing
import signal
import subprocess
import sys
import threading

import pytest

import hedgewalk


@pytest.fixture
def ctrl_c():
    """A process that a script starts in the background is born ignoring it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_another_thread_runs_during_the_work_and_can_interrupt_it(folder, ctrl_c):
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        hedgewalk.design(tiles="4x4", seconds=100, output="slow.td6")
    assert not (folder / "slow.td6").exists()
    assert hedgewalk.game.take(3).winner == "second"


def steps(n):
    return hedgewalk.solve(hedgewalk.Corridor(n), exact=True, threads=2).expected_steps


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_work_too():
    here = steps(300)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(steps, [300]).get(60) == here


def test_only_numpy_is_needed():
    program = """
import sys
sys.modules.update(pandas=None, scipy=None)
import hedgewalk
print(hedgewalk.solve([[0.5, 0.5], [0, 1]]).per_state["expected_steps"])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[2.]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the allocator ours")
def test_running_out_of_memory_raises_and_the_interpreter_goes_on():
    program = """
import resource
import numpy as np
import hedgewalk

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 1_000_000_000,) * 2)

def attempt(work):
    try:
        work()
    except MemoryError:
        print(hedgewalk.solve(hedgewalk.Corridor(1), exact=True, threads=2).expected_steps)

# There is room for these states, but not for their copy.
attempt(lambda: hedgewalk.fit(np.zeros(70_000_000, np.int64), threads=2))
for _ in range(3):
    attempt(lambda: hedgewalk.solve(hedgewalk.Corridor(9_000_000), threads=2))
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=120)
    assert output == "28/5\n" * 4
