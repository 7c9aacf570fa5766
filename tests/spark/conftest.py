import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from tests.support import ROOT
from tests.support.process import bindgen


@pytest.fixture(scope="session")
def embeddings(once):
    """The output folder of the compiled pipeline, packaged for Java."""

    def build(folder):
        entry = f"{ROOT / 'examples/embeddings/pipeline.py'}:embed"
        flags = ("--name", "embeddings", "--lang", "java", "--out", folder)
        bindgen("compile", entry, *flags, env={"HF_HUB_CACHE": HF_HUB_CACHE})

    return once("spark-embeddings", build)
