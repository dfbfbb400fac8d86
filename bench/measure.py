"""Runs the benchmarks. report.py turns their figures into tables."""

import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np

# For each benchmark's name, the median of each of its counters.
Results = dict[str, dict[str, float]]

COUNTERS = ("cpu_time", "p50", "p99", "mean", "faces", "multiply_adds")


def google_benchmark(program: Path, *arguments: str, processes: int = 1) -> Results:
    runs: dict[str, list[dict[str, float]]] = {}
    for _ in range(processes):
        output = subprocess.check_output([program, "--benchmark_format=json", *arguments],
                                         env=os.environ | {"OMP_NUM_THREADS": "1"})
        for run in json.loads(output)["benchmarks"]:
            if run["run_type"] == "iteration":
                runs.setdefault(run["name"].partition("/iterations:")[0], []).append(run)
    return {name: {key: statistics.median(run[key] for run in repeats)
                   for key in COUNTERS if key in repeats[0]}
            for name, repeats in runs.items()}


def interleaved(program: Path, repetitions: int, *arguments: str) -> Results:
    """Repetitions come in random order, so that a drift of the machine favours nobody."""
    results = google_benchmark(program, f"--benchmark_repetitions={repetitions}",
                               "--benchmark_enable_random_interleaving", *arguments)
    return dict(sorted(results.items()))


def comparison(program: Path, videos: list[str]) -> Results:
    """freckle and dlib on each video, with the mean over the videos of each figure."""
    runs = [interleaved(program, 3, "--benchmark_filter=^versus", video)
            | google_benchmark(program, "--benchmark_filter=^paced", video) for video in videos]
    return {name: {key: statistics.mean(run[name][key] for run in runs) for key in counters}
            for name, counters in runs[0].items()}


@dataclass
class Scene:
    """A loop of grey frames, as Y4M."""

    width: int
    height: int
    header: bytes
    frames: list[bytes]  # Each with its FRAME line.

    @classmethod
    def render(cls, build: Path, width: int, height: int, faces: int) -> "Scene":
        video = subprocess.check_output(
            [build / "bench/write_scene", str(width), str(height), str(faces)])
        start = video.index(b"FRAME\n")
        size = len(b"FRAME\n") + width * height
        return cls(width, height, video[:start],
                   [video[at:at + size] for at in range(start, len(video), size)])

    def pixels(self, turn: int) -> memoryview:
        return memoryview(self.frames[turn % len(self.frames)])[len(b"FRAME\n"):]


def python_microseconds(build: Path, scene: Scene) -> float:
    sys.path.append(str(build / "python"))
    tracker = import_module("freckle").Tracker()
    times = []
    for turn in range(1800):
        frame = np.frombuffer(scene.pixels(turn), np.uint8).reshape(scene.height, scene.width)
        start = time.perf_counter()
        tracker.track(frame, turn / 30)
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.mean(times[1:])


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def track_command(program: Path, scene: Scene, count: int = 720) -> tuple[float, float]:
    """Microseconds of CPU a frame, reading the pipe and start-up included, and peak megabytes."""
    before = children_seconds()
    with subprocess.Popen([program, "track", "-", "--out", "-"], stdin=subprocess.PIPE,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.write(scene.header)
        for turn in range(count):
            process.stdin.write(scene.frames[turn % len(scene.frames)])
        # Not ru_maxrss, which would count this script's memory from before the exec.
        status = Path(f"/proc/{process.pid}/status").read_text()
    if process.returncode != 0:
        raise SystemExit(f"{program} track failed")
    kibibytes = int(re.findall(r"VmHWM:\s+(\d+)", status)[0])
    return 1e6 * (children_seconds() - before) / count, kibibytes * 1024 / 1e6


def predict_command(program: Path, scene: Scene, count: int = 24) -> float:
    """Microseconds of CPU for a JPEG file, decoding and start-up included."""
    with tempfile.NamedTemporaryFile(suffix=".jpg") as image:
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", "-", "-q:v", "3", image.name],
                       input=scene.header + scene.frames[0], check=True)
        before = children_seconds()
        subprocess.run([program, "predict", *[image.name] * count], check=True,
                       stdout=subprocess.DEVNULL)
        return 1e6 * (children_seconds() - before) / count
