"""Coverage-guided fuzzing of the formats that bindgen and ndcore parse themselves: `python -m fuzz`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
