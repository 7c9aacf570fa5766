"""What is outside the subset is refused with its file, its line and a way round."""

import importlib.util
import textwrap

import pytest

from bindgen import BindgenError
from bindgen.compiler.script.compiled import Request
from bindgen.compiler.script.program import compile_script

PRELUDE = """\
import enum, functools, random, time
class Level(enum.IntFlag):
    LOW = 1
class Lazy:
    def __getattr__(self, name): return name
class Words(list): pass
class Shared:
    count = 0
@functools.singledispatch
def dispatched(x): pass
HOLDER = Shared()
HOLDER.source = random.Random()
HUGE = [2**70]
async def later(): pass
"""
# The line that is refused ends with "#".
CASES = [
    ("return random.random()  #", "random", "make it an op"),
    ("return time.time()  #", "time.time", "make it an op"),
    ("return eval(s)  #", "no eval", "write it in the subset"),
    ("return 1j  #", "complex", "subset"),
    ("return memoryview(s.encode())  #", "no memoryview", "subset"),
    ("return n & 0xFFFFFFFFFFFFFFFF  #", "0xffffffffffffffff does not fit", "32 bits"),
    ("return dispatched(n)  #", "no functools.singledispatch", "subset"),
    ("Shared().__dict__.update(a=1)  #", "__dict__ is changed", "assign each"),
    ("try:\n    return len(n)  #\nexcept Exception:\n    pass", "has no len()", "TypeError"),
    ("return missing  #", "missing is not defined", "define or import"),
    ("return s + n  #", "unsupported operand", "TypeError"),
    ("return s.nothing()  #", "no attribute 'nothing'", "AttributeError"),
    ("return len(n)  #", "has no len()", "TypeError"),
    ("return s.split(1, 2, 3)  #", "str.split() does not take", "check the arguments"),
    ("xs.append(s)  #", "a str is stored in a list[int]", "annotate"),
    ("class Inner: pass  #", "class inside a function", "top of the module"),
    ("return later()  #", "async", "plain function"),
    ("x = 1\ny = yield x  #", "value of yield", "as a statement"),
    ("try:\n    yield 1  #\nfinally:\n    xs.clear()", "would not run", "collect a list"),
    ("return getattr(xs, s)  #", "not known", "use a dict"),
    ("return hash(s)  #", "CPython's number", "__hash__"),
    ("return n is len(s)  #", "`is` compares two numbers", "=="),
    ("return Level.LOW + n  #", "subclass of IntFlag", "set of its members"),
    ("return Lazy().x  #", "defines __getattr__", "plain attributes"),
    ("return Words()  #", "subclass of list", "in an attribute"),
    ("Shared.other = 1  #", "no variable of yours", "first value"),
    ("return getattr(HOLDER, 'source', None)  #", "Random, which Shared.source holds", "subset"),
    ("return HUGE  #", "64 bits", "float or a str"),
    ("import no_such_module  #", "cannot be imported", "install"),
    ("if n > 10**6:\n    return sorted(xs, key=lambda x: id(x))  #", "no id", "value itself"),
    ("return sorted(xs, key=id)  #", "no id", "value itself"),
    ("try:\n    return vars()  #\nexcept Exception:\n    pass", "no vars", "make a dict"),
]


def refusal(path, source):
    path.write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location("refused", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    with pytest.raises(BindgenError) as raised:
        compile_script([Request("entry", module.entry)])
    return raised.value.problems


@pytest.mark.parametrize(("body", "cause", "fix"), CASES)
def test_it_is_refused_at_its_line(body, cause, fix, tmp_path):
    source = f"{PRELUDE}def entry(n: int, s: str, xs: list[int]):\n{textwrap.indent(body, '    ')}\n"
    (problem,) = refusal(path := tmp_path / "é b.py", source)
    line = next(number for number, text in enumerate(source.splitlines(), 1) if text.endswith("#"))
    assert (problem.location.file, problem.location.line) == (str(path), line)
    assert cause in problem.cause
    assert fix in problem.fix


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def entry(x): return x", "has no annotation"),
        ("def entry(x: 'Nothing'): return x", "Nothing"),
        ("def entry(x: complex): return x", "complex"),
        ("def entry(x: int) -> str: return x", "expected str, not int"),
    ],
)
def test_a_signature_is_refused(source, cause, tmp_path):
    (problem,) = refusal(tmp_path / "refused.py", source)
    assert cause in problem.cause
    assert problem.location.line == 1


def test_recursion_that_needs_ever_more_types_is_refused(tmp_path):
    source = (
        "def wrap(k, n):\n    return wrap(lambda: k() + 1, n - 1) if n else k()\n"
        "def entry(n: int): return wrap(lambda: 0, n)\n"
    )
    (problem,) = refusal(tmp_path / "refused.py", source)
    assert "calls nest over 500 deep" in problem.cause
    assert problem.location.line == 2


def test_separate_problems_are_reported_together(tmp_path):
    source = "def entry(n: int):\n    if n:\n        return id(n)\n    return eval('n')\n"
    assert [each.location.line for each in refusal(tmp_path / "refused.py", source)] == [3, 4]
