"""Runs every benchmark on one core, prints Markdown tables, and draws the plot."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import measure
from matplotlib import pyplot, ticker  # type: ignore[import]
from measure import Results

ROOT = Path(__file__).resolve().parents[1]
PATHS = ("avx512-vnni", "avx-vnni", "neon-dot", "avx2", "neon", "portable")  # Fastest first.
COMMAND_SCENES = {"320x240": (320, 240, 1), "640x480": (640, 480, 1), "1280x720": (1280, 720, 1),
                  "1920x1080": (1920, 1080, 1), "3840x2160": (3840, 2160, 1),
                  "8 faces": (640, 480, 8)}


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in [heading, ["---"] * len(heading), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def us(microseconds: float) -> str:
    return f"{microseconds:,.{2 if microseconds < 10 else 1 if microseconds < 100 else 0}f} us"


def paths_in(results: Results) -> list[str]:
    return [path for path in PATHS if f"paper/{path}" in results]


def share_of_peak(results: Results, path: str) -> float:
    def rate(prefix: str) -> float:
        runs = [run for name, run in results.items()
                if name.startswith(prefix) and name.endswith("/" + path)]
        return sum(run["multiply_adds"] for run in runs) / sum(run["cpu_time"] for run in runs)
    return rate("convolution/") / rate("peak/")


def print_comparison(results: Results) -> None:
    def row(title: str, job: str, ours: str) -> list[str]:
        own, dlib = results[f"{job}/{ours}"], results[f"{job}/dlib"]
        return [title, us(own["mean"]), us(own["p99"]), us(dlib["mean"]),
                f"{dlib['mean'] / own['mean']:.0f}x", f"{own['faces']:.2f}; {dlib['faces']:.2f}"]

    paths = [path for path in PATHS if f"versus/track/{path}" in results]
    rows = [row("Points on every frame, with the search for new faces", "versus/track", paths[0]),
            row("The same, paced at 30 frames a second", "paced", "freckle")]
    if "avx2" in paths[1:]:
        rows.append(row("The same, back to back with AVX2 forced", "versus/track", "avx2"))
    table(["CPU time a frame", "freckle, mean", "p99", "dlib, mean", "Ratio", "Faces; dlib's"],
          rows + [row("One face, no search", "versus/follow", paths[0]),
                  row("Whole search for upright faces", "versus/search", paths[0])])


def print_ratios(results: Results, megabytes: float) -> None:
    paths = paths_in(results)
    best = paths[0]
    rows = []
    for path in (path for path in paths if f"peak/{path}" in results):
        peak = results[f"peak/{path}"]["multiply_adds"] / results[f"peak/{path}"]["cpu_time"] / 1e3
        share = share_of_peak(results, path)
        rows.append([f"Convolutions' multiply-adds on {path}, against the core's peak",
                     f"{share * peak:.0f} G/s", f"{peak:.0f} G/s", f"{share:.0%}"])
    large, small = (results[f"scene/{size}/track"]["mean"] for size in ("3840x2160", "640x480"))
    paper, eigen, read = (results[f"paper/{name}"]["cpu_time"] for name in (best, "eigen", "read"))
    table(["", "freckle", "Against", "Ratio"], rows + [
        ["Tracked face at 4K, against 640x480", us(large), us(small),
         f"{large / small:.2f}x the time"],
        ["The paper's net, against Eigen in float32", us(paper), us(eigen),
         f"{eigen / paper:.1f}x as fast"],
        ["The paper's net, against reading its weights", us(paper), us(read),
         f"{paper / read:.2f}x the time"],
        ["Model load to first result, in a new process", f"{results['load']['p50'] / 1e3:.1f} ms",
         "", ""],
        ["Headless `freckle track` on a Y4M pipe, peak memory", f"{megabytes:.1f} MB", "", ""]])


def print_scenes(results: Results) -> None:
    names = [name.split("/")[1] for name in results if re.fullmatch("scene/.*/track", name)]
    table(["Scene", "Faces tracked", "Tracked, mean", "p99", "Whole search", "`Predictor`"], (
        [name, f"{results[f'scene/{name}/track']['faces']:.2f}"]
        + [us(results[f"scene/{name}/{job}"][statistic]) for job, statistic in
           [("track", "mean"), ("track", "p99"), ("search", "mean"), ("predict", "mean")]]
        for name in names))


def print_layers(results: Results) -> None:
    columns = [*paths_in(results), "onednn", "eigen"]
    layers = sorted({name.rpartition("/")[0] for name in results
                     if name.startswith(("convolution/", "dense/"))},
                    key=lambda layer: layer.split("/")[1])
    table(["Layer", "Multiply-adds", *columns], (
        [layer.split("/")[1], f"{results[f'{layer}/eigen']['multiply_adds']:,.0f}"]
        + [us(results[f"{layer}/{column}"]["cpu_time"]) for column in columns]
        for layer in layers))


def interface_row(name: str, results: Results, build: Path, headless: Path) -> list[str]:
    scene = measure.Scene.render(build, *COMMAND_SCENES[name])
    return [name, *map(us, [results[f"scene/{name}/track"]["mean"],
                            results[f"scene/{name}/c"]["mean"],
                            measure.python_microseconds(build, scene),
                            measure.track_command(headless, scene)[0],
                            measure.predict_command(headless, scene)])]


def plot(results: Results, file: Path) -> None:
    figure, panels = pyplot.subplots(2, figsize=(7.5, 3.8), sharex=True, layout="constrained")
    names = [*paths_in(results), "dlib"]
    for panel, job, title in zip(panels, ["track", "search"],
                                 ["Tracking, search included", "Finding faces in a whole frame"]):
        times = [results[f"versus/{job}/{name}"]["mean"] for name in names]
        bars = panel.barh([name if name == "dlib" else f"freckle, {name}" for name in names], times,
                          color=["#999999" if name == "dlib" else "#c2571a" for name in names])
        panel.bar_label(bars, [us(time) for time in times], padding=4)
        panel.set_title(title, loc="left", fontsize="medium", fontweight="bold")
        panel.invert_yaxis()
        panel.spines[["top", "right"]].set_visible(False)
    panels[1].set(xscale="log", xlim=(5, 4 * times[-1]),
                  xlabel="Mean microseconds a frame on one core (logarithmic)")
    panels[1].xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    figure.savefig(file, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("videos", nargs="*", default=["demo"], metavar="VIDEO",
                        help="clips with faces, on which to compare with dlib")
    parser.add_argument("--dlib-only", action="store_true", help="stop after that comparison")
    parser.add_argument("--plot", type=Path, default=ROOT / "build/speed.png")
    options = parser.parse_args()
    build = ROOT / "build"
    headless = ROOT / "build-package/bin/freckle"

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    tracker = build / "bench/tracker_bench"
    results = measure.comparison(tracker, options.videos)
    print_comparison(results)
    if options.dlib_only:
        return
    results |= measure.google_benchmark(tracker, "--benchmark_filter=^load", options.videos[0],
                                        processes=9)
    results |= measure.google_benchmark(tracker, "--benchmark_filter=^scene", processes=3)
    results |= measure.interleaved(build / "bench/kernel_bench", 3, "--benchmark_min_time=0.05")

    print_ratios(results,
                 measure.track_command(headless, measure.Scene.render(build, 640, 480, 1))[1])
    print_scenes(results)
    table(["Scene", "C++", "C", "Python", "`freckle track`", "`freckle predict`"],
          [interface_row(name, results, build, headless) for name in COMMAND_SCENES])
    print_layers(results)
    plot(results, options.plot)
    print(f"The plot is {options.plot}", file=sys.stderr)


if __name__ == "__main__":
    main()
