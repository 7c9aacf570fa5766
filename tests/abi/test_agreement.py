"""Compiled C agrees with JNA, FFM, Rust and Python on every value of random calls and callbacks."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.abi.cases import Batch
from tests.abi.hosts import DRIVERS, HOSTS, Bound
from tests.support.native import shared_library

BATCHES, EACH = 10, 1000


@pytest.fixture(scope="module")
def handful(tmp_path_factory):
    return Bound(Batch(seed=0, count=100), tmp_path_factory.mktemp("abi")).build()


def faults(bound):
    with ThreadPoolExecutor(2) as pool:
        return [fault for found in pool.map(bound.faults, HOSTS) for fault in found]


def assert_agreement(bound, least_shimmed=0.1):
    count = len(bound.batch.signatures)
    shimmed = sum(each.shimmed for each in bound.plan.native.functions.values())
    assert count * least_shimmed < shimmed < count / 2
    assert min(map(len, bound.called_back.values())) > count / 2
    found = faults(bound)
    assert not found, f"{len(found)} faults:\n\n" + "\n\n".join(found[:20])


def test_a_handful_of_signatures(handful):
    assert_agreement(handful)


def test_small_structs_where_registers_run_out(tmp_path):
    batch = Batch(seed=0, count=0)
    batch.add_crowded_signatures()
    assert_agreement(Bound(batch, tmp_path).build(), least_shimmed=0)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(1, BATCHES + 1))
def test_ten_thousand_signatures(seed, tmp_path):
    assert_agreement(Bound(Batch(seed, EACH), tmp_path).build())


def test_every_host_notices_a_library_with_another_abi(handful):
    folder = handful.folder
    right = (folder / "libabi.so").rename(folder / "right.so")
    try:
        flags = ("-O0", "-w", "-fpack-struct", f"-I{DRIVERS}")
        shared_library(folder / "libabi.so", folder / "abi.c", flags=flags)
        assert {fault.partition(":")[0] for fault in faults(handful) if "mismatch" in fault} == set(HOSTS)
    finally:
        right.replace(folder / "libabi.so")
