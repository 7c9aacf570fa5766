"""The table in docs/operators.md, from the outcomes of ONNX's node tests."""

import re
from collections import defaultdict
from pathlib import Path

import onnx

from bindgen.compiler.operators.node import LOWERINGS, SHORTCUTS

PAGE = Path(__file__).parents[2] / "docs" / "operators.md"
_HEADING = "## Node tests\n"


def _reason(detail):
    """Without the node, and without what differs between the tests of one cause."""
    if "element type" in detail and "not supported" in detail:
        return "element type"
    if "only tensors" in detail:
        return "sequence or optional"
    reason = detail.partition("): ")[2]
    reason = re.sub(r"^in the \w+ that defines it, ", "", reason)
    return reason.replace("this operator is not supported", "not supported")


def _operator(case, plain):
    """A test whose graph is a function's body counts for that function."""
    operators = plain.get(case.name.partition("_expanded")[0], case).operators
    return min(
        operators, key=lambda op: (op not in ("If", "Loop", "Scan", "SequenceMap"), op == "Constant", op)
    )


def page(outcomes):
    """The page's text, with this table in place of its own."""
    plain, groups = {each.case.name: each.case for each in outcomes}, defaultdict(list)
    for each in outcomes:
        groups[_operator(each.case, plain)].append(each)
    passed = sum(each.status == "passed" for each in outcomes)
    refused = sum(each.status == "refused" for each in outcomes)
    lines = [
        f"Of {len(outcomes):,} in onnx {onnx.__version__}, {passed:,} pass and {refused} are refused.",
        "",
        "| Operator | Pass | Refused | Why |",
        "|---|---|---|---|",
    ]
    for op, group in sorted(groups.items()):
        reasons = [_reason(each.detail) for each in group if each.status == "refused"]
        count = sum(each.status == "passed" for each in group)
        lines.append(f"| {op} | {count} | {len(reasons) or ''} | {'; '.join(sorted(set(reasons)))} |")
    built = {name.rpartition(".")[2] for name in (*LOWERINGS, *SHORTCUTS)}
    untested = {each.name for each in onnx.defs.get_all_schemas()} - groups.keys()
    for label, names in (("Supported", untested & built), ("Refused", untested - built)):
        lines += ["", f"{label}, with no node test of their own: {', '.join(sorted(names))}."]
    return PAGE.read_text().partition(_HEADING)[0] + _HEADING + "\n" + "\n".join(lines) + "\n"
