"""Source files that are the same for every library."""

from bindgen.templating import TEMPLATES


def plain(name: str) -> str:
    return (TEMPLATES / "rust" / name).read_text("utf-8")
