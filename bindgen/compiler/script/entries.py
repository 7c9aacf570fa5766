"""The functions that are called from outside."""

import inspect
import sys
from dataclasses import replace
from inspect import Parameter
from typing import TYPE_CHECKING, Any

from bindgen.compiler.script import annotations, records
from bindgen.compiler.script.compiled import Entry, Request
from bindgen.compiler.script.functions import Written
from bindgen.compiler.script.joining import fits, is_builtin_exception, join
from bindgen.compiler.script.library.declare import Unsupported
from bindgen.compiler.script.problems import Unbound
from bindgen.compiler.script.types import (
    ANY,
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
from bindgen.compiler.script.values import Conversion
from bindgen.model.problems import Location

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

_SPELLED: dict[object, str] = {
    Parameter.VAR_POSITIONAL: "*{0}",
    Parameter.VAR_KEYWORD: "**{0}",
    Parameter.KEYWORD_ONLY: "{1}={0}",
}


def _code_of(function: Any) -> Any:
    function = annotations.original(function)
    return inspect.unwrap(
        inspect.getattr_static(function, "__init__")
        if isinstance(function, type)
        else getattr(function, "__func__", function)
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
                "write both, as in `np.ndarray[tuple[int, int], np.dtype[np.float32]]`, or trace it",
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
    """An instance from outside has the attributes that its class declares or its constructor gives."""
    for each in within(type_):
        if isinstance(each, Instance) and each not in seen and not is_builtin_exception(cls := each.python):
            seen.add(each)
            records.declare(program, cls)
            program.known.note("made", each)
            program.known.note("varies", cls)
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
    names = [f"a{at}" for at in range(len(parameters))]
    arguments = [
        _SPELLED.get(each.kind, "{0}").format(name, each.name)
        for name, (each, _) in zip(names, parameters, strict=True)
    ]
    text = (
        f"def entry({', '.join(names)}): return {'convert' * bool(result)}(function({', '.join(arguments)}))"
    )
    definition = program.made_up(text, function=function, convert=Conversion(result or ANY))
    version = program.version(definition, [type_ for _, type_ in parameters], None, False)
    return program.function(version), program.result(version)


def entry(program: "Program", number: int, request: Request) -> Entry | None:
    program.location = location_of(request)
    function = annotations.original(request.function)
    try:
        parameters = _parameters(program, request, function)
        for _, type_ in parameters:
            _prepare(program, type_, set())
            program.descriptors.pointer(type_)
        name, given = _call(program, function, parameters, None)
        result, annotation = given, inspect.signature(function).return_annotation
        if annotation is not Parameter.empty and not isinstance(function, type):
            result = _filled(_declared(function, annotation), given)
            if result not in (given, NEVER):
                name, given = _call(program, function, parameters, result)
        result = NONE if result == NEVER else result
        program.descriptors.pointer(result)
    except Unsupported as problem:
        program.report(problem, program.location)
        return None
    arguments = "".join(f", arguments[{at}].{type_.held.member}" for at, (_, type_) in enumerate(parameters))
    call = f"PY_{given.held.member.upper()}({name}(cx{arguments}))"
    head = f"static py_slot entry{number}(py_context *cx, const py_slot *arguments)"
    program.written["entry", number] = Written([], [f"{head} {{ return {call}; }}"])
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
