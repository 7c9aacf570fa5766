import pytest

from tests.support import ROOT
from tests.support.process import bindgen


@pytest.fixture(scope="session")
def embeddings(once):
    """The output folder of the compiled pipeline, packaged for Java."""

    def build(folder):
        entry = f"{ROOT / 'examples/embeddings/pipeline.py'}:embed"
        bindgen("compile", entry, "--name", "embeddings", "--lang", "java", "--out", folder)

    return once("spark-embeddings", build)
