"""Estimates a Raspberry Pi 4's time for a frame, without a Pi.

Cross-compiles bench/replay, has qemu list every instruction that it executes, and gives that list
to llvm-mca. llvm-mca models the Cortex-A72 as an A57, whose cache never misses and whose branches
are always foreseen, so a real Pi will be slower by what those cost.
"""

import argparse
import collections
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PI4_MEGAHERTZ = 1500
MARK = "freckle_mark"
CHUNK = 100_000  # Instructions given to llvm-mca at a time.

# Each is an instruction's text and the function that it is in.
Instruction = tuple[str, str]


def cross_compile(folder: Path) -> Path:
    subprocess.run(["cmake", "-S", ROOT / "bench/replay", "-B", folder, "-G", "Ninja",
                    "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                    "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++"],
                   check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", folder], check=True, stdout=subprocess.DEVNULL)
    return folder / "replay"


def disassemble(program: Path) -> dict[int, Instruction]:
    listing = subprocess.check_output(
        ["llvm-objdump", "-d", "-C", "--no-show-raw-insn", program], text=True)
    code = {}
    function = ""
    for line in listing.splitlines():
        if heading := re.match(r"[0-9a-f]+ <(.*)>:", line):
            function = heading[1]
        elif instruction := re.match(r" *([0-9a-f]+):\s+(.*)", line):
            # Targets do not matter in a trace, and llvm-mca would charge a call 100 cycles.
            text = re.sub(r"0x[0-9a-f]+ <.*", ".", instruction[2])
            code[int(instruction[1], 16)] = re.sub(r"^bl(r?)\b", r"b\1", text), function
    return code


def marked_traces(log: Iterable[str], code: dict[int, Instruction]) -> Iterator[list[Instruction]]:
    """The instructions between each pair of marks in qemu's log."""
    blocks: dict[int, list[Instruction]] = {}
    block: list[Instruction] = []
    trace: list[Instruction] | None = None
    for line in log:
        if line.startswith("IN:"):
            block = []
        elif line.startswith("0x"):
            address = int(line.partition(":")[0], 16)
            if not block:
                blocks[address] = block
            block.append(code[address])
        elif line.startswith("Trace") and line.endswith(f" {MARK}\n"):
            if trace is not None:
                yield trace
            trace = [] if trace is None else None
        elif trace is not None and line.startswith("Trace"):
            trace += blocks[int(line.split("/")[1], 16)]


def cycles(trace: list[Instruction]) -> int:
    total = 0
    for start in range(0, len(trace), CHUNK):
        report = subprocess.run(
            ["llvm-mca", "-mtriple=aarch64", "-mcpu=cortex-a72", "-iterations=1",
             "-all-views=false", "-summary-view"],
            input="\n".join(text for text, _ in trace[start:start + CHUNK]),
            capture_output=True, text=True, check=True).stdout
        total += int(re.findall(r"Total Cycles: +(\d+)", report)[0])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where bench/run built")
    parser.add_argument("--functions", action="store_true", help="list the busiest functions")
    options = parser.parse_args()
    program = cross_compile(options.build / "pi-estimate")
    code = disassemble(program)
    with tempfile.TemporaryFile() as video:
        subprocess.run([options.build / "bench/write_scene", "640", "480", "1"],
                       stdout=video, check=True)
        video.seek(0)
        with subprocess.Popen(["qemu-aarch64", "-cpu", "cortex-a72", "-d", "in_asm,exec,nochain",
                               program], stdin=video, stderr=subprocess.PIPE, text=True) as qemu:
            traces = list(marked_traces(qemu.stderr or [], code))
    if qemu.returncode != 0:
        raise SystemExit("replay did not follow the face as expected")

    print(f"| Pi 4 at {PI4_MEGAHERTZ} MHz, estimated | Instructions | Cycles | Time |")
    print("|---|---|---|---|")
    rows = [("Mean frame, the search included", 9), ("Frame with every stage and no search", 1),
            ("Whole search", 1)]
    for (name, frames), trace in zip(rows, traces, strict=True):
        count = cycles(trace) // frames
        print(f"| {name} | {len(trace) // frames:,} | {count:,} "
              f"| {count / PI4_MEGAHERTZ / 1000:.2f} ms |")
        if options.functions:
            for function, share in collections.Counter(name for _, name in trace).most_common(10):
                print(f"|  `{function[:120]}` | {share // frames:,} | | |")


if __name__ == "__main__":
    main()
