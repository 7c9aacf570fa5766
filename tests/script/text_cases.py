"""Small functions, each with the arguments on which it is compared with CPython."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.script.support import agree, compiled

# Few enough that parts recur, and of every width, case and class that the runtime treats apart.
TRICKY = "ab AB\t\n\r\x1c\x85\xa0\u2028'\"\\.-+01éÉßÿµİǅΣ\u03c3ς\u0301\u0345ﬁ中٣²😀\U00010400\ud800\udc80\0"
characters = st.sampled_from(TRICKY) | st.characters()
texts = st.text("ab ", max_size=12) | st.lists(characters, max_size=12).map("".join)
parts = st.text("ab ", max_size=2) | st.lists(st.sampled_from(TRICKY), max_size=2).map("".join)
binaries = st.lists(st.sampled_from(b"abAB \t\n\r\x0b\x1c\x85\xe9\xff'\"-01\0"), max_size=12).map(bytes)
binary_parts = binaries.map(lambda data: data[:2])
small = st.integers(-3, 14)
ints = small | st.integers(-(2**63), 2**63 - 1) | st.sampled_from([-(2**63), 2**63 - 1, 2**31, 2**53 + 1])
floats = st.floats() | st.floats(-30, 30) | st.integers(-4000, 4000).map(lambda n: n / 8) | ints.map(float)


def glued(*pieces, most=8):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def maybe(strategy):
    return st.none() | strategy


class Cases(dict):
    """Decorates functions with their strategies. They are compiled as one program."""

    def __call__(self, *strategies, messages=True):
        def register(function):
            self[function] = st.tuples(*strategies), messages
            return function

        return register

    def compiled(self, function):
        return compiled(*self)[function]

    def check(self, function, *arguments):
        ours = self.compiled(function)
        expected = agree(ours, function, *arguments)
        if isinstance(expected, Exception) and self[function][1]:
            with pytest.raises(type(expected)) as raised:
                ours(*arguments)
            assert str(raised.value) == str(expected), arguments

    def test(self):
        """A test of them all: briefly, and at length as a `full` one."""

        @pytest.mark.parametrize("examples", [20, pytest.param(600, marks=pytest.mark.full)])
        @pytest.mark.parametrize("function", self, ids=lambda function: function.__name__)
        def test(function, examples):
            self.compiled(function)

            @settings(
                max_examples=examples,
                derandomize=True,
                database=None,
                deadline=None,
                suppress_health_check=list(HealthCheck),
            )
            @given(self[function][0])
            def run(arguments):
                self.check(function, *arguments)

            run()

        return test
