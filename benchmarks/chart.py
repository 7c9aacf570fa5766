"""Draws docs/benchmarks.svg from the tables of docs/performance.md: `python -m benchmarks.chart`."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs/performance.md"
CHART = PAGE.with_name("benchmarks.svg")


@dataclass(frozen=True)
class Line:
    """One line of the chart: the cells under `column`, in the rows whose text matches `rows`."""

    label: str
    peer: str
    column: str
    rows: str = ""


GROUPS = {
    "Calling C": (
        Line("Java 17, safe calls", "a JNA interface", "Ratio", r"^JNA, .*\| JNA interface"),
        Line("Java 22+, safe calls", "JNI by hand", "Ratio", r"^FFM, safe .*\| JNI"),
        Line("Java 22+, raw calls", "JNI by hand", "Ratio", r"^FFM, raw .*\| JNI"),
        Line("Rust, safe calls", "unsafe by hand", "Ratio", r"^Rust, "),
    ),
    "ndcore": (
        Line("Arrays from Java, mean", "NumPy", "From Java", r"^Geometric mean"),
        Line("Arrays from Python, mean", "NumPy", "From Python", r"^Geometric mean"),
        Line("Training steps from Java", "PyTorch", "Speed", r"^Training step"),
    ),
    "Compiled models": (
        Line("MiniLM and ResNets", "ONNX Runtime", "As fast", r"^(MiniLM|ResNet)"),
        Line("Small MLPs", "ONNX Runtime", "As fast", r"^MLP"),
    ),
    "Compiled Python": (
        Line("Loops", "CPython", "Over CPython", r"^(?!Tokenizer)"),
        Line("A tokenizer", "CPython", "Over CPython", r"^Tokenizer"),
        Line("Loops and the tokenizer", "mypyc", "Over mypyc"),
        Line("Embeddings from Java", "tokenizers + ORT", "As fast", r"^[^|]*(sentence|texts)"),
    ),
}

WIDTH, STEP, TOP = 820, 24, 52
PEER_X, LEFT, RIGHT = 215, 350, 710
# It paints its own background, since an image knows the system's theme but not the page's.
STYLE = """\
svg { font: 13px system-ui, "Segoe UI", Helvetica, "DejaVu Sans", sans-serif }
.card { fill: #ffffff; stroke: #d1d9e0 } .grid { stroke: #e4e8ec } .even { stroke: #59636e }
text { fill: #1f2328 } .faint { fill: #59636e } .bold { font-weight: bold }
circle { fill: #0969da } .span { stroke: #9cc7f7; stroke-width: 4 }
@media (prefers-color-scheme: dark) {
.card { fill: #0d1117; stroke: #3d444d } .grid { stroke: #262c36 } .even { stroke: #9198a1 }
text { fill: #f0f6fc } .faint { fill: #9198a1 } circle { fill: #58a6ff } .span { stroke: #1f4b85 }
}"""


def _cells(page: str, column: str) -> Iterator[tuple[str, str]]:
    """Each cell under that heading, in any table, after the text of its row."""
    for table in re.findall(r"(?:^\|.*\n?)+", page, re.MULTILINE):
        heading, _, *rows = (row.strip("| ") for row in table.splitlines())
        for row in rows:
            for title, cell in zip(heading.split("|"), row.split("|"), strict=False):
                if title.strip() == column:
                    yield row, cell.strip()


def speeds(page: str, line: Line) -> list[float]:
    """How many times as fast as the peer. There are none if no table has the column."""
    cells = list(_cells(page, line.column))
    found = []
    for cell in (cell for row, cell in cells if re.search(line.rows, row)):
        figure, _, words = cell.partition("×")
        is_a_cost = line.column == "Ratio" and "as fast" not in words
        found.append(1 / float(figure) if is_a_cost else float(figure))
    if cells and not found:
        raise ValueError(f"no row of {PAGE.name} matches {line}")
    return sorted(found)


def _shown(speeds: Sequence[float]) -> str:
    ends = (f"{each:.{2 if each < 0.995 else 1 if each < 9.95 else 0}f}" for each in (speeds[0], speeds[-1]))
    return "\N{EN DASH}".join(dict.fromkeys(ends)) + "×"


def _text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(page: str) -> str:
    measured = {line: found for lines in GROUPS.values() for line in lines if (found := speeds(page, line))}
    low = math.floor(math.log2(min(1, *(found[0] for found in measured.values()))))
    high = math.ceil(math.log2(max(2, *(found[-1] for found in measured.values()))))

    def across(speed: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log2(speed) - low) / (high - low), 1)

    marks, y = [], TOP
    for title, group in GROUPS.items():
        if lines := [line for line in group if line in measured]:
            y += STEP + 4
            marks.append(_text(16, y + 4, title, "bold"))
        for line in lines:
            y += STEP
            places = [across(speed) for speed in measured[line]]
            marks += [
                _text(28, y + 4, line.label),
                _text(PEER_X, y + 4, line.peer, "faint"),
                f'<path class="span" d="M{places[0]} {y}H{places[-1]}"/>',
                *(f'<circle cx="{x}" cy="{y}" r="4"/>' for x in places),
                _text(WIDTH - 16, y + 4, _shown(measured[line]), "bold", "end"),
            ]
    height = y + STEP
    axis = [_text(PEER_X, TOP + 6, "Beside", "faint")]
    for power in range(low, high + 1):
        x, label = across(2.0**power), f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        axis.append(f'<path class="{"grid" if power else "even"}" d="M{x} {TOP + 14}V{height - 10}"/>')
        if high - low <= 8 or power % 2 == 0:
            axis.append(_text(x, TOP + 6, label, "faint" if power else "bold", "middle"))
    title = "How many times as fast bindgen is"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {height}">',
            f"<title>{title}</title>\n<style>\n{STYLE}\n</style>",
            f'<rect class="card" x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="6"/>',
            _text(16, 28, title, "bold"),
            _text(WIDTH - 16, 28, "A dot for each benchmark. Left of 1× is slower", "faint", "end"),
            *axis,
            *marks,
            "</svg>\n",
        ]
    )


def main() -> None:
    page = PAGE.read_text("utf-8")
    CHART.write_text(draw(page), "utf-8")
    for title, lines in GROUPS.items():
        for line in lines:
            found = speeds(page, line)
            print(f"{title}, {line.label}: {_shown(found) if found else f'no table has {line.column!r}'}")


if __name__ == "__main__":
    main()
