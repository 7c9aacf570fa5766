"""`match`."""

import ast
from collections import abc

from bindgen.compiler.script import calls, classes, variables
from bindgen.compiler.script.code import Label
from bindgen.compiler.script.constants import constant
from bindgen.compiler.script.conversions import narrowed
from bindgen.compiler.script.dispatch import instances, is_instance
from bindgen.compiler.script.frame import Frame
from bindgen.compiler.script.operations import comparisons, inspection, iteration, subscripts
from bindgen.compiler.script.syntax import conditions, expressions, statements
from bindgen.compiler.script.types import ANY, SIMPLE, union
from bindgen.compiler.script.values import Value, number


def match(f: Frame, node: ast.Match) -> None:
    subject = expressions.evaluate(f, node.subject)
    subject, end = Value(subject.type, f.hold(subject.type, subject).code), f.label()
    for case in node.cases:
        other, body = f.label(), f.label()
        with f.scope():
            _match(f, case.pattern, subject, other)
        if case.guard:
            conditions.branch(f, case.guard, body, other)
        f.place(body)
        statements.block(f, case.body)
        f.jump(end)
        f.place(other)
    f.place(end)


def _need(f: Frame, holds: Value, other: Label) -> None:
    f.jump(other, comparisons.negation(comparisons.truth(f, holds)).code)
    f.reached()


def _as_instance(f: Frame, subject: Value, kinds: tuple[type, ...], other: Label) -> Value:
    f.jump(other, comparisons.negation(Value(ANY, is_instance(f, subject, kinds))).code)
    f.reached()
    return subject if object in kinds else narrowed(f, subject, union(*instances(f, subject.type, kinds)[0]))


def _match(f: Frame, pattern: ast.pattern, subject: Value, other: Label) -> Value:
    """Goes to `other` unless it matches. Gives the subject, as narrow as the pattern shows it to be."""
    f.reached()
    with f.at(pattern):
        match pattern:
            case ast.MatchValue(source):
                _need(f, comparisons.compare(f, ast.Eq, subject, expressions.evaluate(f, source)), other)
            case ast.MatchSingleton(value):
                _need(f, comparisons.compare(f, ast.Is, subject, constant(f, value)), other)
            case ast.MatchAs(inner, name):
                subject = _match(f, inner, subject, other) if inner else subject
                if name:
                    variables.assign(f, name, subject, last_use=False)
            case ast.MatchOr(options):
                found = f.label()
                for option in options:
                    with f.scope():
                        _match(f, option, subject, failed := f.label())
                        f.jump(found)
                    f.place(failed)
                f.jump(other)
                f.place(found)
            case ast.MatchSequence(items):
                subject = _as_instance(f, subject, (list, tuple), other)
                star = next((at for at, each in enumerate(items) if isinstance(each, ast.MatchStar)), None)
                size = calls.use(f, len, subject)
                _need(
                    f,
                    comparisons.compare(
                        f, ast.Eq if star is None else ast.GtE, size, number(len(items) - (star is not None))
                    ),
                    other,
                )
                for each, item in zip(items, iteration.unpack(f, subject, len(items), star), strict=True):
                    _match(
                        f,
                        ast.MatchAs(None, each.name) if isinstance(each, ast.MatchStar) else each,
                        item,
                        other,
                    )
            case ast.MatchMapping(keys, items, rest):
                subject = _as_instance(f, subject, (abc.Mapping,), other)
                given = [expressions.evaluate(f, each) for each in keys]
                for key, each in zip(given, items, strict=True):
                    _need(f, comparisons.contains(f, subject, key), other)
                    _match(f, each, subscripts.get(f, subject, key), other)
                if rest:
                    left = calls.use(f, dict, subject)
                    for key in given:
                        subscripts.delete(f, left, key)
                    variables.assign(f, rest, left)
            case ast.MatchClass(source, positional, names, named):
                kinds = inspection.classes_of(f, expressions.evaluate(f, source))
                subject = _as_instance(f, subject, kinds, other)
                if positional and kinds[0] in (*SIMPLE, list, tuple, dict, set, frozenset):
                    return _match(f, positional[0], subject, other)
                order = getattr(kinds[0], "__match_args__", ())
                if len(positional) > len(order):
                    f.throw(TypeError, f"{kinds[0].__name__}() accepts {len(order)} positional sub-patterns")
                for name, each in (*zip(order, positional, strict=False), *zip(names, named, strict=True)):
                    _match(f, each, classes.attribute(f, subject, name), other)
    return subject
