import pytest

from tests.script.programs import control, corners, objects, wild
from tests.script.support import agree, compiled

MODULES = (control, corners, objects, wild)


@pytest.mark.parametrize(
    ("module", "function"),
    [pytest.param(module, each, id=each.__name__) for module in MODULES for each in module.CASES],
)
def test_a_program_gives_cpythons_answers(module, function):
    for arguments in module.CASES[function]:
        agree(compiled(*module.CASES)[function], function, *arguments)
