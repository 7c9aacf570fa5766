"""Each harness builds, gets inside its format, and finds nothing in a few seconds."""

import pytest

from fuzz.campaign import HARNESSES, Result, campaign, prepare


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    prepare(list(HARNESSES), folder)
    return folder


@pytest.mark.full
@pytest.mark.parametrize("name", HARNESSES)
def test_a_short_run_finds_nothing(out, name):
    result = campaign(name, out, 5)
    assert not result.faults, (out / name / "log").read_text(errors="replace")[-6000:]
    assert result.executions >= len(list((out / name / "seeds").iterdir())) > 0
    assert result.edges > 500


def test_a_log_gives_the_counts_and_each_kind_of_fault():
    result = Result("npy")
    for file, edges in (("first", 70), ("second", 60)):
        result.read(
            f"#9\tNEW    cov: {edges} ft: 90\nSUMMARY: overflow in read\nMS: 1 Custom-\n"
            f"artifact_prefix='faults/'; Test unit written to {file}\nstat::number_of_executed_units: 11\n"
        )
    assert result == Result("npy", executions=22, edges=70, faults={"overflow in read": "first"})
