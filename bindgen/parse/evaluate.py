"""Has clang evaluate many expressions in one run.

`clang.cindex` reports the value of nothing but an enumerator. So each expression becomes a typedef,
which gives its type, and an enumerator, which holds its bits.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from clang.cindex import Cursor, CursorKind, Diagnostic, Type

from bindgen.parse.cursors import kind_of
from bindgen.parse.unit import Clang, errors

_PREFIX = "__bindgen_"
_PRELUDE = """\
#define __bindgen_if_real(x, a, b) __builtin_choose_expr(__builtin_classify_type(x) == 8, a, b)
#define __bindgen_real(x) __builtin_bit_cast(unsigned long long, (double)__bindgen_if_real(x, x, 0))
#define __bindgen_bits(x) __bindgen_if_real((x), __bindgen_real((x)), (unsigned long long)(x))
#define __bindgen_one(x) (x)
#define __bindgen_only(x) __bindgen_one(x)
typedef int __bindgen_start;
"""
_LINES_EACH = 6


@dataclass(frozen=True, slots=True)
class Question:
    """An expression. If it is a `macro`'s name, that macro may turn out to be undefined."""

    expression: str
    macro: bool = False


@dataclass(frozen=True, slots=True)
class Answer:
    """`bits` are an integer's lowest 64, an address, or a floating value as a double.

    `text` is a string literal as clang spells it. With neither, the expression is not constant.
    """

    type: Type | None = None
    bits: int | None = None
    text: str | None = None
    defined: bool = True


def evaluate(clang: Clang, questions: Sequence[Question]) -> list[Answer]:
    """Asks again, from there on, if an expression makes clang lose its place."""
    answers: list[Answer] = []
    while len(answers) < len(questions):
        answers += _batch(clang, questions[len(answers) :])
    return answers


def _probe(index: int, question: Question) -> str:
    text = question.expression
    return (
        f"#if {f'defined({text})' if question.macro else 1}\n"
        f"typedef __typeof__(__bindgen_only({text})) {_PREFIX}type{index};\n"
        f"enum {_PREFIX}bits{index} : unsigned long long {{ {_PREFIX}v{index} = __bindgen_bits({text}) }};\n"
        f"#else\ntypedef int {_PREFIX}undefined{index};\n#endif\n"
    )


def _batch(clang: Clang, questions: Sequence[Question]) -> list[Answer]:
    probes = "".join(_probe(index, question) for index, question in enumerate(questions))
    unit = clang.probe(_PRELUDE + probes)
    first = clang.first_line + _PRELUDE.count("\n")
    problems = errors(unit)
    failed = {divmod(error.location.line - first, _LINES_EACH) for error in problems}
    if problems and problems[-1].severity == Diagnostic.Fatal:
        # Clang reports nothing after this, so later answers cannot be trusted.
        questions = questions[: max(max(failed)[0] + 1, 1)]
    found: dict[str, Cursor] = {}
    for cursor in reversed(list(unit.cursor.get_children())):
        name = cursor.spelling.removeprefix(_PREFIX)
        if name == "start":
            break
        found[name] = cursor

    answers = []
    for index in range(len(questions)):
        typedef, enum = found.get(f"type{index}"), found.get(f"bits{index}")
        if f"undefined{index}" in found:
            answers.append(Answer(defined=False))
        elif enum is None and answers:
            break
        elif typedef is None or enum is None or (index, 1) in failed:
            answers.append(Answer())
        else:
            *_, expression = typedef.get_children()
            if (index, 2) in failed:
                answers.append(Answer(expression.type, text=_string(expression)))
            else:
                *_, enumerator = enum.get_children()
                answers.append(Answer(expression.type, enumerator.enum_value % 2**64))
    return answers


def _string(expression: Cursor) -> str | None:
    """Clang spells a literal with C's escapes, in ASCII, and with its pieces already joined."""
    while kind_of(expression) in (
        CursorKind.PAREN_EXPR,
        CursorKind.CSTYLE_CAST_EXPR,
        CursorKind.UNEXPOSED_EXPR,
    ):
        inner = [child for child in expression.get_children() if kind_of(child).is_expression()]
        if len(inner) != 1:
            return None
        expression = inner[0]
    return str(expression.spelling) if kind_of(expression) is CursorKind.STRING_LITERAL else None
