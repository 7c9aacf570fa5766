"""Small random programs, and CPython as their oracle."""

import ast
import importlib.util
import re
import textwrap

EXPRESSIONS = {
    "int": """
        i ; j ; 0 ; 1 ; -3 ; 7 ; 2**62 ; len(s) ; len(xs) ; p[0] ; box.n
        ({int} + {int}) ; ({int} - {int}) ; ({int} * {int}) ; ({int} // {int}) ; ({int} % {int}) ; (-{int})
        ({int} & {int}) ; ({int} >> {small}) ; ({int} << {small}) ; ({int} ** {small}) ; abs({int})
        {ints}[{small}] ; {ints}[-1] ; sum({ints}) ; max({ints}) ; min({int}, {int}) ; d[{str}]
        d.get({str}, {int}) ; ({int} if {bool} else {int}) ; (o or {int}) ; (o + 1) ; int({float})
        int({str}) ; ord({str}) ; {str}.find({str}) ; len({strs}) ; xs.pop() ; d.pop({str}, {int})
        sum(e * {int} for e in {ints} if {bool}) ; helper({int}, b={str}) ; box.bump({int}) ; len({any})
        next(iter({ints}), {int}) ; (j := {int}) ; divmod({int}, {int})[1] ; {ints}.index({int})
        (lambda q: q + i)({int}) ; len(set({ints}) & set({ints})) ; d.setdefault({str}, {int})""",
    "small": "0 ; 1 ; 2 ; (len(t) % 4) \n ({int} % 4)",
    "float": """
        x ; 0.5 ; -2.0 ; 1e300 ; 0.0
        ({float} + {float}) ; ({float} * {int}) ; ({int} / {int}) ; ({float} / {float}) ; float({int})
        ({float} % {float}) ; ({float} // {float}) ; abs({float}) ; max({float}, {float}) ; ({float} ** 2)""",
    "bool": """
        True ; (i < j) ; (o is None) ; (not s) ; bool(v) ; isinstance(v, str) ; isinstance(v, (int, list))
        ({int} < {int}) ; ({int} == {float}) ; ({float} <= {int}) ; ({str} < {str}) ; ({str} in {str})
        ({bool} and {bool}) ; ({bool} or {bool}) ; (not {bool}) ; ({str} in d) ; ({int} in {ints})
        ({int} < {int} <= {int}) ; ({ints} == {ints}) ; any(e > {int} for e in {ints}) ; ({any} == {any})
        all(w for w in {strs}) ; (({int}, {str}) < p) ; ({str} not in ('a', '')) ; ({any} < {any})""",
    "str": """
        s ; t ; '' ; 'a' ; 'é' ; '12' ; p[1] ; box.text
        ({str} + {str}) ; ({str} * {small}) ; {str}[{small}] ; {str}[{int}:] ; {str}[::-1] ; str({int})
        {str}.upper() ; {str}.strip() ; {str}.join({strs}) ; repr({float}) ; {strs}[{small}] ; repr({any})
        ({str} or {str}) ; ({str} if {bool} else {str}) ; max({strs}, key=len) ; str(d) ; str({ints})
        ''.join(c for c in {str} if c != {str}) ; f"{{i}}:{{s!r}}:{{x:.2f}}:{{o}}"
        min({strs}, default='z')""",
    "ints": """
        xs ; [1, 2, 3] ; list(d.values()) ; box.items
        [{int}, {int}] ; ({ints} + {ints}) ; {ints}[{small}:] ; {ints}[{int}:{int}:{int}] ; sorted({ints})
        [{int} for _ in range({small})] ; [e - {int} for e in {ints} if {bool}] ; list(reversed({ints}))
        [a + b for a, b in zip({ints}, {ints})] ; list(evens({ints})) ; list(map(len, {strs}))
        sorted({ints}, key=lambda e: e % 3, reverse={bool}) ; [*{ints}, {int}] ; ({ints} * {small})
        [k for k, _ in enumerate({str}, {small})] ; list(range({small}, -{small}, -1))""",
    "strs": """
        ws ; list(d) ; ['b', 'a']
        {str}.split() ; list({str}) ; [{str}, {str}] ; sorted({strs}) ; [w + {str} for w in {strs}]
        [k for k, n in d.items() if n > {int}] ; list(filter(None, {strs})) ; {strs}[:{small}]""",
    "any": """
        dynamic(v) ; w
        dynamic({int}) ; dynamic({str}) ; dynamic({float}) ; dynamic(None) ; dynamic(list({ints}))
        dynamic(dynamic(v) + {any}) ; dynamic(dynamic(v) * {small}) ; dynamic(v)[{small}] ; dynamic(v)[{str}]
        dynamic(v or {any}) ; dynamic(-dynamic(v)) ; dynamic(dynamic(v)[1:]) ; dynamic(dynamic(v).upper())""",
}
SIMPLE = """
    i = {int} ; j += {int} ; x = {float} ; x *= {float} ; s = {str}[:20] ; t += {str}[:3] ; xs = {ints}[:9]
    i, j = j, {int} ; xs.append({int}) ; xs[{small}] = {int} ; xs[-1] += {int} ; del xs[{small}] ; o = {int}
    o = None ; o = d.get({str}) ; ws = {strs}[:5] ; ws.insert({int}, {str}) ; d[{str}] = {int} ; del d[{str}]
    p = {int}, {str} ; i, s = p ; i, *xs = {ints} ; s, t = {strs} ; v = {any}
    w = {any} ; v = s ; v = i ; box.n = {int}
    box.text = {str}[:9] ; box.items.extend({ints}[:2]) ; xs[{small}:{small}] = {ints}[:3] ; xs.sort()
    log.append(str({int})) ; log.append({str}) ; assert {bool} ; xs.remove({int}) ; late = {int} ; i = late
    loose = {int} ; loose = {str} ; loose = {strs} ; log.append(str(loose)) ; box = Box({int})"""
LEAVING = "raise KeyError({str}) ; raise Odd({int}) ; return log, {int}, s"
COMPOUND = [
    "if {bool}:\n{block}",
    "if {bool}:\n{block}\nelif {bool}:\n{block}\nelse:\n{block}",
    "if o is not None:\n    i = o\n{block}\nelse:\n{block}",
    "if isinstance(v, str):\n    s = v\n{block}",
    "for i in {ints}[:4]:\n{loop}",
    "for j, t in enumerate({str}[:3]):\n{loop}\nelse:\n{block}",
    "for i in evens({ints}[:4]):\n{loop}",
    "while fuel > 0 and {bool}:\n    fuel -= 1\n{loop}",
    "try:\n{block}\nexcept LookupError as error:\n    log.append(type(error).__name__)\n{block}",
    "try:\n{block}\nexcept (Odd, ArithmeticError):\n{block}\nelse:\n{block}\nfinally:\n{block}",
    "try:\n{block}\nfinally:\n    log.append('finally')",
    "try:\n{block}\nexcept Exception as error:\n    log.append(type(error).__name__)",
    "try:\n{block}\nexcept Exception as error:\n    log.append(type(error).__name__)",
]
PRELUDE = """
from dataclasses import dataclass, field
from typing import Any

OTHER = []

class Odd(ValueError):
    pass

@dataclass
class Box:
    n: int
    text: str = "box"
    items: list[int] = field(default_factory=list)

    def bump(self, by):
        self.n += by
        return self.n

def helper(a, b="x"):
    if a == 7:
        raise Odd(b)
    return a + len(b)

def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item

def dynamic(value):
    return OTHER[0] if OTHER else value
"""
FUNCTION = """
def {name}(i: int, x: float, s: str, xs: list[int], d: dict[str, int], o: int | None, v: Any) -> Any:
    j, t, ws, p, box, log, fuel, w = 2, "ab", s.split(), (i, s), Box(1), [], 5, v
    if j > 2:
        OTHER.append(v)
    if i > 0:
        late = loose = 0
{body}
    return log, i, j, x, s, t, xs, ws, d, o, p, box.n, box.text, box.items, v, w
"""


def _options(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(" ; ")]


def _fill(random, template, depth, looping=False):
    def hole(found):
        kind = found[1]
        if kind in ("block", "loop"):
            return _block(random, depth - 1, looping or kind == "loop", random.randint(1, 3))
        options = _options(EXPRESSIONS[kind])
        leaves = [each for each in options if not re.search(r"(?<!\{)\{\w+\}", each)]
        return _fill(
            random, random.choice(options if depth > 0 and random.random() < 0.6 else leaves), depth - 1
        )

    return re.sub(r"(?<!\{)\{(\w+)\}(?!\})", hole, template)


def _block(random, depth, looping, size):
    lines = []
    for _ in range(size):
        if depth > 0 and random.random() < 0.5:
            lines.append(_fill(random, random.choice(COMPOUND), depth, looping))
        elif random.random() < 0.15:
            exits = _options(LEAVING) + ["break", "continue"] * 2 * looping
            lines.append(_fill(random, f"if {{bool}}: {random.choice(exits)}", 1))
        else:
            lines.append(_fill(random, random.choice(_options(SIMPLE)), 2))
    return textwrap.indent("\n".join(lines), "    ")


def _is_valid(source):
    try:
        compile(source, "", "exec")
    except SyntaxError:  # An assignment expression may not be in a comprehension's iterable.
        return False
    return True


def function_text(random, name):
    while True:
        guarded = [COMPOUND[-1].replace("{block}", _block(random, 2, False, 1)) for _ in range(4)]
        body = textwrap.indent("\n".join(guarded), "    ") + "\n" + _block(random, 1, False, 1)
        text = FUNCTION.format(name=name, body=body.replace("{{", "{").replace("}}", "}"))
        if _is_valid(text):
            return text


def in_64_bits(value):
    if type(value) is int and not -(2**63) <= value < 2**63:
        raise OverflowError
    return value


def running_sum(items):
    total = 0
    for item in items:
        total = in_64_bits(total + item)
    return total


class _Bounded(ast.NodeTransformer):
    """Makes CPython raise where an int leaves 64 bits."""

    def visit(self, node):
        node = self.generic_visit(node)
        if isinstance(node, ast.AugAssign):
            old = ast.parse(ast.unparse(node.target), mode="eval").body
            return ast.Assign([node.target], self._checked(ast.BinOp(old, node.op, node.value)))
        return self._checked(node) if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call) else node

    def _checked(self, node):
        return ast.Call(ast.Name("in_64_bits", ast.Load()), [node], [])


def load(path, functions):
    """The functions to compile, and their oracles."""
    text = PRELUDE + "".join(functions)
    path.write_text(text, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    oracles = {"in_64_bits": in_64_bits, "sum": running_sum, "__name__": __name__}
    exec(compile(ast.fix_missing_locations(_Bounded().visit(ast.parse(text))), "oracle", "exec"), oracles)
    oracles["Odd"] = module.Odd
    return module, oracles
