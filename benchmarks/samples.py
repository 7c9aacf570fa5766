"""Gathers the samples of several runs into figures."""

import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.table import Figure


@dataclass(frozen=True)
class Sample:
    """One timed iteration. `allocated` is the bytes of Java heap for each operation."""

    name: str
    value: float
    unit: str
    allocated: float = 0.0


def figures(samples: Iterable[Sample]) -> dict[str, Figure]:
    by_name = defaultdict(list)
    for sample in samples:
        by_name[sample.name].append(sample)
    return {name: _figure(each) for name, each in by_name.items()}


def _figure(samples: list[Sample]) -> Figure:
    low, median, high = statistics.quantiles((each.value for each in samples), method="inclusive")
    allocated = statistics.median(each.allocated for each in samples)
    return Figure(median, samples[0].unit, (high - low) / median, allocated)
