"""What is called from outside the compiled code: its entries, and the special methods that the runtime uses."""

import inspect
import sys
from dataclasses import replace
from inspect import Parameter
from typing import TYPE_CHECKING, Any

from bindgen.compiler.script import annotations, records
from bindgen.compiler.script.compiled import Entry, Field, Request
from bindgen.compiler.script.functions import Written
from bindgen.compiler.script.joining import fits, is_builtin_exception, join
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.library.objects import unordered
from bindgen.compiler.script.problems import Unbound
from bindgen.compiler.script.types import (
    ANY,
    BOOL,
    INT,
    NEVER,
    NONE,
    STR,
    Array,
    Dict,
    Instance,
    Iterator,
    List,
    Type,
    within,
)
from bindgen.compiler.script.values import Conversion, c_string
from bindgen.model.problems import Location

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

_WARNINGS = (
    "unused-label",
    "unused-variable",
    "unused-but-set-variable",
    "unused-parameter",
    "unused-but-set-parameter",
    "address",
    "tautological-compare",
    "type-limits",
    "parentheses",
    "overflow",
    "div-by-zero",
    "array-bounds",
    "shift-count-overflow",
    "shift-count-negative",
    "infinite-recursion",
    "bool-compare",
    "int-in-bool-context",
    "free-nonheap-object",
    "stringop-overflow",
    "constant-logical-operand",
    "parentheses-equality",
    "literal-conversion",
    "self-assign",
    "pointer-bool-conversion",
)
_HOOKS: dict[str, tuple[str, Type]] = {
    "repr": ("__repr__", STR),
    "str": ("__str__", STR),
    "equal": ("__eq__", BOOL),
    "less": ("__lt__", BOOL),
    "hash": ("__hash__", INT),
    "truth": ("__bool__", BOOL),
    "length": ("__len__", INT),
}


def _code_of(function: Any) -> Any:
    function = annotations.original(function)
    return inspect.unwrap(
        function.__init__ if isinstance(function, type) else getattr(function, "__func__", function)
    )


def location_of(request: Request) -> Location:
    function = annotations.original(request.function)
    code = getattr(_code_of(function), "__code__", None)
    if code and not code.co_filename.startswith("<string>"):
        return Location(code.co_filename, code.co_firstlineno)
    return Location(
        getattr(sys.modules.get(getattr(function, "__module__", "")), "__file__", None) or request.name
    )


def _declared(function: Any, annotation: object) -> Type:
    module = sys.modules.get(getattr(function, "__module__", ""))
    names = getattr(_code_of(function), "__globals__", {})
    own = {each.__name__: each for each in (function,) if isinstance(each, type)}
    return annotations.type_of_annotation(
        annotations.evaluated(annotation, {**getattr(module, "__dict__", {}), **names}, own)
    )


def _parameters(program: "Program", request: Request, function: Any) -> list[tuple[Parameter, Type]]:
    found = []
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name in request.types:
            found.append((each, request.types[each.name]))
            continue
        if request.owner and at == 0:
            type_: Type = Instance(annotations.original(request.owner))
        elif each.annotation is not each.empty:
            type_ = _declared(function, each.annotation)
        elif type(each.default) in (bool, int, float, str, bytes):
            type_ = program.live.type_of(each.default)
        else:
            raise Unsupported(
                f"the parameter {each.name} of {request.name} has no annotation",
                f"say what it takes, as in `{each.name}: list[str]`",
            )
        if each.default is None:
            type_ = join(type_, NONE)
        if any(isinstance(part, Array) and None in (part.dtype, part.rank) for part in within(type_)):
            raise Unsupported(
                f"the annotation of {each.name} leaves an array's dtype or rank open",
                "write both, as in `np.ndarray[tuple[int, int], np.dtype[np.float32]]`, or trace it with an example",
            )
        found.append(
            (
                each,
                List(type_, tuple)
                if each.kind is each.VAR_POSITIONAL
                else Dict(STR, type_)
                if each.kind is each.VAR_KEYWORD
                else type_,
            )
        )
    return found


def _prepare(program: "Program", type_: Type, seen: set[Type]) -> None:
    """An instance that comes from outside has the attributes that its class declares or its constructor gives."""
    for each in within(type_):
        if isinstance(each, Instance) and each not in seen and not is_builtin_exception(cls := each.python):
            seen.add(each)
            records.declare(program, cls)
            for name, annotation in annotations.class_annotations(cls).items():
                try:
                    declared = annotations.type_of_annotation(annotation)
                except Unsupported:
                    continue
                if not any(
                    isinstance(part, Array) and not records.is_closed(part) for part in within(declared)
                ):
                    records.learn_field(program, each, name, declared)
            if inspect.isfunction(
                start := inspect.getattr_static(cls, "__init__")
            ) and not start.__code__.co_filename.startswith("<string>"):
                try:
                    _call(program, cls, _parameters(program, Request(cls.__name__, cls), cls), None)
                except Unbound:
                    raise
                except Unsupported:
                    pass
            for field in records.fields_of(program, each).values():
                _prepare(program, field.type, seen)


def _call(
    program: "Program", function: object, parameters: list[tuple[Parameter, Type]], result: Type | None
) -> tuple[str, Type]:
    """The name and result of a C function that calls it, and converts what it gives."""
    spelled = {
        Parameter.VAR_POSITIONAL: "*{0}",
        Parameter.VAR_KEYWORD: "**{0}",
        Parameter.KEYWORD_ONLY: "{1}={0}",
    }
    arguments = ", ".join(
        spelled.get(each.kind, "{0}").format(f"a{at}", each.name) for at, (each, _) in enumerate(parameters)
    )
    call = f"function({arguments})" if result is None else f"convert(function({arguments}))"
    text = f"def entry({', '.join(f'a{at}' for at in range(len(parameters)))}): return {call}"
    version = program.version(
        program.made_up(text, function=function, convert=Conversion(result or ANY)),
        [type_ for _, type_ in parameters],
        None,
        False,
    )
    return program.function(version), program.result(version)


def entry(program: "Program", number: int, request: Request) -> Entry | None:
    program.location = location_of(request)
    function = annotations.original(request.function)
    try:
        parameters = _parameters(program, request, function)
        for _, type_ in parameters:
            _prepare(program, type_, set())
            program.descriptors.pointer(type_)
            for each in within(type_) if ANY in within(type_) else ():
                if isinstance(each, Instance):
                    program.known.note("dynamic", each)
        annotation = inspect.signature(function).return_annotation
        name, result = _call(program, function, parameters, None)
        if annotation is not Parameter.empty and not isinstance(function, type):
            declared = _filled(_declared(function, annotation), result)
            if declared not in (result, NEVER):
                name, given = _call(program, function, parameters, declared)
                result = declared if given == NEVER else given
        result = NONE if result == NEVER else result
        program.descriptors.pointer(result)
    except Unsupported as problem:
        program.report(problem, program.location)
        return None
    arguments = "".join(f", arguments[{at}].{type_.held.member}" for at, (_, type_) in enumerate(parameters))
    call = f"{name}(cx{arguments})"
    body = (
        f"return {call}, PY_I(0);"
        if program.result(next(v for v, n in program.names.items() if n == name)) == NEVER
        else f"return PY_{result.held.member.upper()}({call});"
    )
    program.written["entry", number] = Written(
        [], [f"static py_slot entry{number}(py_context *cx, const py_slot *arguments) {{ {body} }}"]
    )
    return Entry(request.name, tuple(parameters), result, inspect.getdoc(function) or "", program.location)


def _filled(declared: Type, found: Type) -> Type:
    """What an annotation leaves open about arrays, and what no conversion could give, is as it was found."""
    arrays = [each for each in within(declared) if isinstance(each, Array) and not records.is_closed(each)]
    if found != NEVER and (arrays or (isinstance(found, Iterator) and not fits(found, declared))):
        return found
    if isinstance(declared, Dict) and isinstance(found, Dict) and found.python is not dict:
        return replace(declared, python=found.python, factory=found.factory)
    if isinstance(declared, List) and isinstance(found, List) and found.python is not declared.python:
        return replace(declared, python=found.python)
    return NONE if arrays else declared


def hooks(program: "Program", type_: Instance) -> dict[str, str]:
    found = {}
    for hook, (method, result) in _HOOKS.items():
        function = annotations.original(inspect.getattr_static(type_.python, method, None))
        if (
            not inspect.isfunction(function)
            or annotations.is_foreign(function)
            or inspect.unwrap(function).__code__.co_filename.startswith("<string>")
        ):
            continue
        program.location = Location(function.__code__.co_filename, function.__code__.co_firstlineno)
        binary = hook in ("equal", "less")
        if binary:
            program.known.note("dynamic", type_)
        answer = "a is b" if hook == "equal" else "unordered(a, b)"
        body = (
            f"r = a.{method}(b); return {answer} if r is NotImplemented else bool(r)"
            if binary
            else f"return convert(a.{method}())"
        )
        definition = program.made_up(
            f"def {hook}(a{', b' * binary}): {body}", convert=Conversion(result), unordered=unordered
        )
        version = program.version(definition, [type_, ANY][: 1 + binary], None, False)
        name, c = program.function(version), result.held.c
        steps = (
            f"py_ref boxed = py_box(cx, other); bool result = !cx->error && {name}(cx, self, boxed); py_release(cx, boxed); return result;"
            if binary
            else f"return {name}(cx, self)"
        )
        if not binary:
            steps += ", 0;" if program.result(version) == NEVER and result != STR else ";"
        head = f"static {c} {name}_hook(py_context *cx, py_ref self{', py_value other' * binary})"
        program.written["hook", name] = Written([f"{head};"], [f"{head} {{ {steps} }}"])
        found[hook] = f"{name}_hook"
    return found


def source(program: "Program", entries: list[Entry]) -> str:
    descriptors = program.descriptors
    code = "\n".join(line for each in program.written.values() for line in each.lines)
    constants = [
        Field(each.name, each.type, slot) for slot, each in enumerate(program.constants.slots.values())
    ]
    tables = descriptors.written("globals", {"kind": "PY_RECORD", "name": '"globals"'}, constants)
    rows = []
    for number, each in enumerate(entries):
        listed = [
            f"{{{c_string(parameter.name)}, {descriptors.pointer(type_)}, {at}, false, false}}"
            for at, (parameter, type_) in enumerate(each.parameters)
        ]
        tables += [f"static const py_field parameters{number}[] = {{{', '.join(listed)}}};"] * bool(listed)
        rows.append(
            f"    {{{c_string(each.name)}, entry{number}, {descriptors.pointer(each.result)}, {f'parameters{number}' if listed else 'NULL'}, {len(listed)}}},"
        )
    before, after = descriptors.definitions(code)
    types = ", ".join(f"&{name}" for name in descriptors.names.values())
    return "\n".join(
        [
            "/* Compiled from Python by bindgen. */",
            *(f'#include "{header}"' for header in sorted(program.headers)),
            "",
            "/* Python's code may well have a constant condition, or a value that it never uses. */",
            *(
                f'#pragma GCC diagnostic ignored "-W{each}"'
                for each in ("pragmas", "unknown-warning-option", *_WARNINGS)
            ),
            "",
            *before,
            *program.constants.declarations(),
            *(line for each in program.written.values() for line in each.declarations),
            "",
            code,
            "",
            *after,
            *tables,
            "static const py_entry entries[] = {",
            *rows,
            "};",
            f"static const py_type *const types[] = {{{types}}};",
            f"const py_program py_main = {{entries, {len(rows)}, types, {len(descriptors.names)}, &globals}};",
            "",
        ]
    )
