"""Functions that are compiled with a pipeline, for its C interface to call."""

import json
from collections.abc import Callable
from typing import Any


def from_json(text: str) -> Any:
    return json.loads(text)


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def supplier(value: object) -> Callable[[], object]:
    def supply():  # type: ignore[no-untyped-def]  # The compiler infers its type.
        return value

    return supply
