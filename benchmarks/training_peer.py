"""PyTorch's and NumPy's side of training.py, which describes the requests. It runs in PyTorch's Python."""

import itertools
import sys
import timeit
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

torch = import_module("torch")
nn = torch.nn

# What is timed, and a number by which to tell that both sides compute the same.
Job = tuple[Callable[[], object], float]


def _operand(folder: Path, name: str) -> Any:
    return torch.tensor(np.load(folder / f"{name}.npy"))


def _total(x: Any) -> float:
    return float(np.abs(np.asarray(x)).sum(dtype=float))


def _network(name: str) -> Any:
    def dense(*sizes: int) -> list[Any]:
        return [each for pair in itertools.pairwise(sizes) for each in (nn.Linear(*pair), nn.ReLU())][:-1]

    if name == "mlp":
        return nn.Sequential(*dense(784, 256, 128, 10))
    first = nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)
    second = nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2)
    return nn.Sequential(*first, *second, nn.Flatten(), *dense(400, 120, 84, 10))


def step(folder: Path, model: str, rule: str) -> Job:
    batches = itertools.cycle(zip(_operand(folder, "x"), _operand(folder, "y"), strict=True))
    network = _network(model)
    network.load_state_dict({name: _operand(folder, name) for name in network.state_dict()})
    if rule == "adam":
        optimizer = torch.optim.Adam(network.parameters(), 0.001, fused=True)
    else:
        optimizer = torch.optim.SGD(network.parameters(), 0.01, 0.9, fused=True)

    def call() -> float:
        x, y = next(batches)
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(network(x), y)
        loss.backward()
        optimizer.step()
        return float(loss.item())

    return call, call() + call() + call()


def forward(folder: Path, stride: str, padding: str) -> Job:
    arguments = _operand(folder, "x"), _operand(folder, "weight"), None, int(stride), int(padding)
    return lambda: torch.conv2d(*arguments), _total(torch.conv2d(*arguments))


def backward(folder: Path, stride: str, padding: str) -> Job:
    inputs, dy = [_operand(folder, name).requires_grad_() for name in ("x", "weight")], _operand(folder, "dy")
    y = torch.conv2d(*inputs, None, int(stride), int(padding))

    def call() -> Any:
        return torch.autograd.grad(y, inputs, dy, retain_graph=True)

    dx, dweight = call()
    return call, _total(dx) * _total(dweight)


def chain(folder: Path) -> Job:
    a, b = np.load(folder / "x.npy")

    def call() -> Any:
        return (abs((a * b + a) * 0.5 - b) + 1) * a - 2

    return call, _total(call())


def main() -> None:
    jobs: dict[str, Callable[..., Job]] = {each.__name__: each for each in (step, forward, backward, chain)}
    for line in sys.stdin:
        match line.rstrip("\n").split("\t"):
            case ["name"]:
                print(f"PyTorch {torch.__version__} and NumPy {np.__version__}", flush=True)
            case ["load", folder, job, *arguments]:
                call, check = jobs[job](Path(folder), *arguments)
                print(check, flush=True)
            case ["time", threads, calls]:
                torch.set_num_threads(int(threads))
                if int(calls) > 1:
                    call()
                print(timeit.timeit(call, number=int(calls)) / int(calls), flush=True)
            case _:
                sys.exit(f"there is no request {line!r}")


if __name__ == "__main__":
    main()
