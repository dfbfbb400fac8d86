import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import freckle
import pytest

# The frame is large, so that the thread is nearly always inside the library.
BUSY_DAEMON = """
import os, signal, threading, time
import freckle, numpy as np

frame = np.fromfile(os.environ["FRECKLE_PORTRAIT"], np.uint8).reshape(512, 512, 3)
frame = frame.repeat(3, axis=0).repeat(3, axis=1)
tracker, busy = freckle.Tracker(), threading.Event()

def work():
    while True:
        tracker.reset()
        tracker.track(frame, 0)
        busy.set()

threading.Thread(target=work, daemon=True).start()
busy.wait()
"""

FORKS = """
for _ in range(5):
    time.sleep(0.01)
    if os.fork() == 0:
        signal.alarm(60)
        os._exit(0 if tracker.track(frame, 1) else 1)
    assert os.wait()[1] == 0
"""


def run(program):
    python = os.environ.get("FRECKLE_PYTHON", sys.executable)  # It may need an emulator.
    command = [python, "-W", "ignore::DeprecationWarning", "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    return result.returncode, result.stderr


def test_other_threads_run_while_it_tracks(bgr):
    tracker = freckle.Tracker()
    go, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now only track() can let the other thread in.
    try:
        thread.start()
        go.set()
        for n in range(100_000):
            tracker.track(bgr, n / 30)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_threads_that_share_a_tracker_take_turns(bgr):
    tracker = freckle.Tracker(max_faces=1)
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda n: tracker.track(bgr, n / 30), range(200)))
    assert [[face.id for face in faces] for faces in frames] == [[1]] * 200


def test_a_program_ends_cleanly_while_a_daemon_thread_tracks():
    assert run(BUSY_DAEMON) == (0, "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_child_that_is_forked_while_a_thread_tracks_can_use_the_tracker():
    assert run(BUSY_DAEMON + FORKS) == (0, "")
