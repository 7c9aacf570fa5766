"""Seeded text for the tokenizer and the pipeline."""

import random
import re
from pydoc_data.topics import topics

_FOREIGN = ("café", "Zürich", "naïve", "São Paulo", "日本語", "Привет", "“so”", "—", "🙂")


def sentences(count: int) -> list[str]:
    """Sentences of Python's reference manual. One in five gets a word that is not ASCII."""
    prose = " ".join(" ".join(text for _, text in sorted(topics.items())).split())
    found = {each for each in re.split(r"(?<=\.) (?=[A-Z])", prose) if 20 <= len(each) <= 300}
    chance = random.Random(0)
    chosen = chance.sample(sorted(found), count)
    for at in range(0, count, 5):
        chosen[at] = chosen[at].replace(" ", f" {chance.choice(_FOREIGN)} ", 1)
    return chosen
