"""Every language gives the values of one table."""

import pytest

from tests.scenarios.languages import discover
from tests.scenarios.table import INAPPLICABLE, LIBRARIES, REJECTED

LANGUAGES = discover()
RUNS = [
    (language, variant, library)
    for language, module in LANGUAGES.items()
    for variant in module.VARIANTS
    for library in LIBRARIES
]


def expected_lines(language, library):
    lines = {}
    for scenario in LIBRARIES[library]:
        values = scenario.expected(language)
        if values is not INAPPLICABLE:
            lines[scenario.name] = values
            if library == "kit" and values != REJECTED:
                lines[f"{scenario.name}.live"] = "0"
    return lines


@pytest.mark.parametrize(("language", "variant", "library"), RUNS)
def test_the_program_prints_the_table(once, language, variant, library):
    module = LANGUAGES[language]
    folder = once(f"scenarios-{language}-{library}", lambda folder: module.build(library, folder))
    printed = [tuple(line.partition("=")[::2]) for line in module.run(library, folder, variant).splitlines()]
    assert dict(printed) == expected_lines(language, library)
    assert len(printed) == len(dict(printed)), "a scenario was printed twice"
