"""Training throughput of PyTorch on this CPU, to set beside freckle-train's.

Times forward, backward and the optimiser's step on a batch that is already in memory, so unlike
freckle-train it pays nothing for cropping and augmenting. Needs PyTorch 2.4 or later.
"""

import argparse
import itertools
import time
from typing import Callable, NamedTuple

import torch  # type: ignore[import]
from torch import nn


class Job(NamedTuple):
    network: nn.Module
    optimiser: torch.optim.Optimizer
    batch: int
    side: int
    outputs: int


def small_dbn3() -> Job:
    """The paper's fine-tuning, without its L1 decay, which would slow PyTorch further."""
    layers: list[nn.Module] = [nn.Flatten(), nn.Dropout(0.2)]
    for inputs, outputs in itertools.pairwise([1024, 1000, 1000, 4000]):
        layers += [nn.Linear(inputs, outputs), nn.Sigmoid(), nn.Dropout(0.5)]
    network = nn.Sequential(*layers, nn.Linear(4000, 30))
    optimiser = torch.optim.SGD(
        network.parameters(), lr=1e-4, momentum=0.7, nesterov=True, fused=True)
    return Job(network, optimiser, batch=100, side=32, outputs=30)


def convolutional_stage() -> Job:
    """The layers of the default model's face stage."""
    layers: list[nn.Module] = []
    for inputs, outputs, kernel, stride in [
            (1, 16, 4, 2), (16, 32, 3, 2), (32, 48, 3, 2), (48, 48, 3, 1), (48, 96, 3, 2)]:
        layers += [nn.Conv2d(inputs, outputs, kernel, stride, padding=1, bias=False),
                   nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
    network = nn.Sequential(*layers, nn.Flatten(), nn.Linear(864, 176, bias=False),
                            nn.BatchNorm1d(176), nn.ReLU(inplace=True), nn.Linear(176, 46))
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    return Job(network, optimiser, batch=64, side=40, outputs=46)


def faces_a_second(make_job: Callable[[], Job], bf16: bool, compiled: bool,
                   seconds: float) -> float:
    job = make_job()
    if compiled:
        job.network.compile()
    faces = torch.randn(job.batch, 1, job.side, job.side).to(memory_format=torch.channels_last)
    targets = torch.randn(job.batch, job.outputs)

    def step() -> None:
        job.optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            outputs = job.network(faces)
        nn.functional.mse_loss(outputs.float(), targets).backward()
        job.optimiser.step()

    for _ in range(10):
        step()
    start = time.perf_counter()
    steps = 0
    while (elapsed := time.perf_counter() - start) < seconds:
        step()
        steps += 1
    return steps * job.batch / elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seconds", type=float, default=4, help="for each figure")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    print(f"| PyTorch {torch.__version__}, {options.threads} threads: faces a second"
          " | float32 | float32, compiled | bf16 | bf16, compiled |\n" + "|---" * 5 + "|")
    for name, job in [("Small DBN-3, batch 100", small_dbn3),
                      ("Face stage, batch 64", convolutional_stage)]:
        rates = [faces_a_second(job, bf16, compiled, options.seconds)
                 for bf16, compiled in itertools.product([False, True], repeat=2)]
        print(f"| {name} |" + "".join(f" {rate:,.0f} |" for rate in rates))


if __name__ == "__main__":
    main()
