import random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.script import generating
from tests.script.support import agree, compiled

INTEGERS = st.integers(-4, 8) | st.integers(-(2**63), 2**63 - 1)
TEXT = st.text("ab1 é😀", max_size=5)
DYNAMIC = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 3) | st.floats(-4, 4) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=4,
)
ARGUMENTS = st.tuples(
    INTEGERS,
    st.floats(),
    TEXT,
    st.lists(INTEGERS, max_size=5),
    st.dictionaries(TEXT, INTEGERS, max_size=3),
    st.none() | INTEGERS,
    DYNAMIC,
)


@pytest.mark.parametrize(
    ("seed", "count"), [(0, 8), *(pytest.param(seed, 30, marks=pytest.mark.full) for seed in range(1, 6))]
)
def test_generated_programs_give_cpythons_answers(seed, count, tmp_path):
    chance, names = random.Random(seed), [f"program{number}" for number in range(count)]
    texts = [generating.function_text(chance, name) for name in names]
    module, oracles = generating.load(tmp_path / "generated.py", texts)
    functions = compiled(*(getattr(module, name) for name in names))

    @settings(
        max_examples=60,
        phases=[Phase.generate],
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(ARGUMENTS)
    def check(arguments):
        for name, function in zip(names, functions, strict=True):
            agree(function, oracles[name], *arguments)

    check()
