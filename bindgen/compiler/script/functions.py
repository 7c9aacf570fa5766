"""One version of a function, as C."""

from dataclasses import dataclass

from bindgen.compiler.script import fields, variables
from bindgen.compiler.script.code import Binding, Source
from bindgen.compiler.script.compiled import Field
from bindgen.compiler.script.frame import Frame, Scope
from bindgen.compiler.script.peeling import peeled
from bindgen.compiler.script.syntax import statements
from bindgen.compiler.script.types import ANY, INT, Held, Iterator, Type
from bindgen.compiler.script.values import NOTHING, Value
from bindgen.compiler.script.variables import OUTER, SCOPE

# In lines of C.
SMALL = 60


@dataclass(frozen=True)
class Written:
    declarations: list[str]
    lines: list[str]


def result_of(f: Frame) -> Type:
    return f.program.result(f.version)


def write(f: Frame, name: str, types: list[Type]) -> Written:
    parameters = dict(zip(f.definition.signature.parameters, types, strict=True))
    if f.version.outer:
        parameters = {OUTER: Scope(f.version.outer), **parameters}
    places = {each: f.variable(each, type_.held) for each, type_ in parameters.items()}
    f.names = {each: Binding(Source(each, type_), type_) for each, type_ in parameters.items()}
    with f.scope():
        _begin(f, parameters)
        statements.block(f, f.definition.body)
        f.reached()
        f.line = f.definition.node.end_lineno or f.line
        statements.give_back(f, NOTHING)
    variables.settle(f)
    f.deepest = max(f.deepest, f.spare)
    return (_generator if f.resumable else _function)(f, name, parameters, places)


def _begin(f: Frame, parameters: dict[str, Type]) -> None:
    for name, type_ in parameters.items():
        if type_.held is Held.REF and not f.resumable:
            place = f.variable(name, Held.REF)
            if name in f.definition.assigned:
                f.emit(f"py_retain({place});")
            else:
                f.borrowed.add(place)
        variables.flag(f, name, True)
    if f.version in f.known.about("recursive") and not f.resumable:
        f.check("PY_TOO_DEEP(cx)")
    if f.known.about(("captured", f.version)):
        f.emit(f"{f.variable(SCOPE, Held.REF)} = py_record_new(cx, {f.describe(Scope(f.version))});")
        f.check()
        for name, type_ in parameters.items():
            if variables.is_captured(f, name):
                fields.write(
                    f, variables.own_scope(f), name, Value(type_, f.variable(name, type_.held)), new=True
                )


def _head(kind: str, result: str, name: str, parameters: list[Value]) -> str:
    listed = "".join(f", {each.type.held.c} {each}" for each in parameters)
    return f"{kind} {result} {name}(py_context *cx{listed})"


def _indented(lines: list[str]) -> list[str]:
    return [line if line.endswith(":;") else f"    {line}" for line in lines]


def _declared(f: Frame, without: set[str]) -> list[str]:
    groups = {
        held: [name for name, how in f.locals.items() if how is held and name not in without] for held in Held
    }
    rows = [(held, names[at : at + 6]) for held, names in groups.items() for at in range(0, len(names), 6)]
    others = [*(f"py_pair *{name};" for name in f.pairs), *(f"py_span {name};" for name in f.spans)]
    return [
        "int at = 0;",
        "py_slot slot;",
        *others,
        *(f"{held.c} {', '.join(f'{name} = 0' for name in names)};" for held, names in rows),
    ]


def _function(f: Frame, name: str, parameters: dict[str, Type], places: dict[str, str]) -> Written:
    result = result_of(f).held.c
    head = _head(
        "PY_SMALL_FUNCTION" if len(f.lines) < SMALL else "PY_FUNCTION",
        result,
        name,
        [Value(type_, places[each]) for each, type_ in parameters.items()],
    )
    body = peeled(f.text())
    failure = [f"{f.exit.name}:;", f.locate(), *f.releases(0, f.deepest)] if f.exit.jumps else []
    owned = [
        place
        for (each, held), place in f.variables.items()
        if held is Held.REF and each[0] != "#" and place not in f.borrowed
    ]
    ending = [f"{f.done.name}:;", *(f"py_release(cx, {place});" for place in owned), "return result;"]
    lines = [*_declared(f, set(places.values())), f"{result} result = 0;", *body, *failure, *ending]
    return Written([f"{head};"], [f"{head} {{", *_indented(lines), "}", ""])


def _generator(f: Frame, name: str, parameters: dict[str, Type], places: dict[str, str]) -> Written:
    """Its variables are in its record, and calling it only fills in the arguments."""
    result = result_of(f)
    assert isinstance(result, Iterator)
    body = f.text()
    resume = f"static bool {name}_next(py_context *cx, py_ref self, py_slot *item)"
    steps = [
        *_declared(f, set()),
        "int64_t state;",
        "py_will_change(cx, self);",
        "state = PY_FIELD(self, 0).i;",
        'if (state == PY_RUNNING) py_raise(cx, &py_ValueError, "generator already executing");',
        "if (state < 0 || PY_TOO_DEEP(cx)) return false;",
        "PY_FIELD(self, 0).i = PY_RUNNING;",
        *(f"if (state == {number}) goto {label};" for number, label in enumerate(f.resumptions, 1)),
        *body,
        f"{f.exit.name}:;",
        f.locate(),
        f"{f.done.name}:;",
        "py_finish(cx, self);",
        "return false;",
    ]
    arguments = {each: Value(type_, f"argument{at}") for at, (each, type_) in enumerate(parameters.items())}
    head = _head("PY_FUNCTION", "py_ref", name, list(arguments.values()))
    start = [
        f"py_ref self = py_record_new(cx, &{name}_type);",
        "if (!self) return NULL;",
        *(f"{places[each]} = {f.owned(value)};" for each, value in arguments.items()),
        "return self;",
    ]
    held = [Field("", ANY, slot) for slot, how in enumerate(f.kept.values(), 1) if how is Held.REF]
    said = {
        "kind": "PY_GENERATOR",
        "flags": "PY_CYCLIC",
        "name": '"generator"',
        "item": f.describe(result.item),
        "next": f"{name}_next",
        "slots": len(f.kept) + 1,
    }
    described = f.program.descriptors.written(f"{name}_type", said, [Field("", INT, 0), *held])
    return Written(
        [f"{head};"],
        [
            f"{resume} {{",
            *_indented(steps),
            "}",
            "",
            *described,
            "",
            f"{head} {{",
            *_indented(start),
            "}",
            "",
        ],
    )
