"""The per-user cache of compiled code. Deleting it costs only time."""

import hashlib
import json
import os
from pathlib import Path


def cache_folder(kind: str) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bindgen", kind).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cache_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]
