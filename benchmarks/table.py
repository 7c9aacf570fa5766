"""Comparisons, their targets, and the Markdown table of results."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One benchmark's samples, summed up. `spread` is their interquartile range over their median."""

    value: float
    unit: str
    spread: float
    allocated: float = 0.0


@dataclass(frozen=True)
class Row:
    """Two benchmarks, by name. A row with neither `at_most` nor `times_faster` is only for information."""

    label: str
    ours: str
    peer_label: str
    peer: str
    at_most: float | None = None
    times_faster: float | None = None

    @property
    def has_target(self) -> bool:
        return (self.at_most or self.times_faster) is not None

    def cells(self, figures: Mapping[str, Figure]) -> tuple[str, ...]:
        ours, peer = figures[self.ours], figures[self.peer]
        cost = ours.value / peer.value
        ratio, target, result = f"{cost:.3g}×", "", ""
        if self.times_faster:
            ratio, target = f"{1 / cost:.3g}× as fast", f"≥ {self.times_faster:g}× as fast"
            result = verdict(1 / cost >= self.times_faster)
        elif self.at_most:
            target, result = f"≤ {self.at_most:g}×", verdict(cost <= self.at_most)
        return self.label, _shown(ours), self.peer_label, _shown(peer), ratio, target, result


@dataclass(frozen=True)
class NoAllocation:
    """The thread's own count of the bytes that it allocated must not move."""

    label: str
    ours: str

    def cells(self, figures: Mapping[str, Figure]) -> tuple[str, ...]:
        allocated = figures[self.ours].allocated
        return self.label, f"{allocated:.3g} bytes", "", "", "", "0 bytes", verdict(allocated == 0)


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e6:.3g} µs" if seconds < 1e-3 else f"{seconds * 1e3:.3g} ms"


def _shown(figure: Figure) -> str:
    digits = 2 if figure.value < 10 else 1 if figure.value < 100 else 0
    return f"{figure.value:,.{digits}f} {figure.unit} ±{figure.spread / 2:.0%}"


_HEADING = ("Benchmark", "bindgen:", "Peer", "Peer's figure:", "Ratio:", "Target", "Result")


def markdown(rows: Iterable[tuple[str, ...]], heading: tuple[str, ...] = _HEADING) -> str:
    """A column whose heading ends with a colon is aligned to the right."""
    rules = tuple("--:" if title.endswith(":") else "---" for title in heading)
    lines = [tuple(title.removesuffix(":") for title in heading), rules, *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
