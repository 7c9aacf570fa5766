"""Error conventions, applied to one function at a time."""

from collections.abc import Iterator
from dataclasses import replace

from bindgen.contract.expressions import ZERO, Scope, UnknownName, mentioned
from bindgen.contract.rule import Misfit, Rule, nearest
from bindgen.contract.schema import TYPE_NAME
from bindgen.model import ctype as c
from bindgen.model import expr as e
from bindgen.model.api import ErrorDef
from bindgen.model.header import Header
from bindgen.model.slots import Details, Outcome
from bindgen.model.words import pascal

INT = c.Int("int", 4, True)
_LONG = c.Int("long long", 8, True)
_DETAILS = ("type_name", "file", "line")


class Conventions:
    def __init__(self, root: Rule) -> None:
        self._rules = dict(root.tables("errors"))
        self._fitted: set[tuple[str, str]] = set()
        self._unfit: dict[tuple[str, str], Misfit] = {}

    def named(self, rule: Rule) -> Rule | None:
        if "errors" not in rule:
            return None
        name = rule["errors"]
        if name not in self._rules:
            raise rule.misfit("errors", f"there is no [errors.{name}]", nearest(name, self._rules, "add it"))
        return self._rules[name]

    def reads(self, rule: Rule) -> set[str]:
        """The names that a function's convention reads, which need no place among its outputs."""
        convention = self.named(rule) or Rule()
        return {
            name
            for key in ("status", "code", "message", *_DETAILS)
            for each in convention.each(key)
            for name in mentioned(each)
        }

    def outcome(self, rule: Rule, scope: Scope, failing: Scope) -> Outcome | None:
        """`scope` has the values after the call, and `failing` only those that are valid when it fails."""
        if (convention := self.named(rule)) is None:
            for key in rule.given("boolean", "absent", "end", "keep_result"):
                raise rule.misfit(key, f"`{key}` needs `errors` in {scope.owner}", "name an error convention")
            return None
        if "status" not in convention and "result" not in scope.names:
            raise rule.misfit(
                "errors", f"{scope.owner} returns no status to test", "narrow the rule with `returns`"
            )
        status = scope.expression(convention, "status", convention.get("status", "result"))
        value = e.Raw(e.STATUS, e.type_of(status) or _LONG)
        plain = c.resolved(value.ctype)
        is_pointer = isinstance(plain, c.Pointer)
        kind = convention.one_of("ok", "success", "null")
        if (
            not isinstance(plain, c.Pointer | c.Int | c.EnumType | c.Bool)
            or (kind == "ok" and is_pointer and "free" not in convention)
            or (kind == "null" and not is_pointer)
        ):
            cause = f"{scope.owner} has a status of a type that `{kind}` cannot test"
            raise rule.misfit("errors", cause, "narrow the rule with `returns`, or use another convention")
        scope, failing = scope.plus(status=value), failing.plus(status=value)
        failed = _failed(convention, kind, scope, value)
        code = (
            failing.expression(convention, "code") if "code" in convention else ZERO if is_pointer else value
        )
        outcome = Outcome(
            status=status,
            failed=failed,
            code=code,
            message=self._message(rule["errors"], convention, failing.plus(code=code)),
            free_message=scope.call_on_self(convention, "free_message", c.Pointer(c.Void())),
            free=scope.call_on_self(convention, "free", value.ctype),
            family=rule["errors"],
            details=_details(convention, failing.plus(code=code)),
        )
        return _excused(outcome, rule, scope)

    def _message(self, family: str, convention: Rule, scope: Scope) -> e.Expr | None:
        """The first text that fits, falling to the next where a pointer that it needs is null."""
        message: e.Expr | None = None
        for text in reversed(convention.each("message")):
            try:
                found = scope.expression(convention, "message", text)
            except UnknownName as misfit:
                self._unfit.setdefault((family, text), misfit)
                continue
            self._fitted.add((family, text))
            if not isinstance(c.resolved(e.type_of(found) or INT), c.Pointer | c.Array):
                raise convention.misfit("message", f"`{text}` is not a string", "give a `char *` expression")
            pointers = [
                argument
                for part in e.walk(found)
                if isinstance(part, e.Call)
                for argument in part.arguments
                if isinstance(c.resolved(e.type_of(argument) or INT), c.Pointer)
            ]
            present = [e.Binary("!=", pointer, ZERO) for pointer in pointers]
            message = e.Conditional(e.joined("&&", [*present]), found, message or ZERO) if present else found
        return message

    def unfit(self) -> list[Misfit]:
        """Messages that fitted no function at all."""
        return [
            misfit
            for key, misfit in self._unfit.items()
            if key not in self._fitted and "optional" not in self._rules[key[0]]
        ]

    def errors(self, header: Header) -> tuple[ErrorDef, ...]:
        found: dict[str, ErrorDef] = {}
        for family, convention in self._rules.items():
            if not convention.one_of("ok", "success", "null"):
                raise convention.misfit(
                    "", f"[errors.{family}] does not say what success is", "give `ok`, `success` or `null`"
                )
            table, parents = convention.table("exceptions"), convention.table("extends")
            verbatim = "verbatim" in convention
            names = {key: key if verbatim else _without_suffix(key) for key in table.values}
            for key in _parents_first(table, parents):
                name = names[key]
                if not name[:1].isalpha() or (verbatim and not TYPE_NAME.accepts(name)) or name in found:
                    raise table.misfit(key, f"`{key}` is no name for an error, or is taken", "choose another")
                codes = (int(Scope(header).constant(table, key, each).value) for each in table.each(key))
                parent = names.get(parents.get(key))
                found[name] = ErrorDef(name, family, tuple(dict.fromkeys(codes)), parent, verbatim)
        return tuple(found.values())

    def keeps_result(self, rule: Rule, outcome: Outcome | None) -> bool:
        convention = self.named(rule)
        if convention is None or outcome is None or e.RESULT not in e.names_in(outcome.status):
            return True
        by_default = len(convention.each("ok")) != 1 and "free" not in convention
        return "boolean" not in rule and bool(
            rule.get("keep_result", convention.get("keep_result", by_default))
        )


def _without_suffix(key: str) -> str:
    return pascal(key).removesuffix("Exception").removesuffix("Error")


def _parents_first(exceptions: Rule, parents: Rule) -> Iterator[str]:
    for key, parent in parents.values.items():
        for name in (key, parent):
            if name not in exceptions.values:
                fix = nearest(name, exceptions.values, "give it codes there")
                raise parents.misfit(key, f"`{name}` is not among the `exceptions`", fix)
    done: set[str] = set()
    for key in exceptions.values:
        line: dict[str, None] = {}
        while key and key not in done:
            if key in line:
                raise parents.misfit(key, f"`{key}` extends itself", "remove one link")
            line[key] = None
            key = parents.get(key)
        done.update(line)
        yield from reversed(line)


def _details(convention: Rule, scope: Scope) -> Details | None:
    found = {key: scope.expression(convention, key) for key in convention.given(*_DETAILS)}
    for key, expr in found.items():
        plain = c.resolved(e.type_of(expr) or INT)
        if not isinstance(plain, c.Int if key == "line" else c.Pointer | c.Array):
            wanted = "an integer" if key == "line" else "a `char *`"
            raise convention.misfit(key, f"`{convention[key]}` is not {wanted}", "give an expression that is")
    return Details(*(found.get(key, ZERO) for key in _DETAILS)) if found else None


def _failed(convention: Rule, kind: str | None, scope: Scope, status: e.Expr) -> e.Expr:
    if kind == "null":
        return e.Binary("==", status, ZERO)
    return _negated(
        scope.among(status, convention, "ok") if kind == "ok" else scope.expression(convention, "success")
    )


def _negated(condition: e.Expr) -> e.Expr:
    opposites = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
    match condition:
        case e.Binary(operator, left, right) if operator in opposites:
            return e.Binary(opposites[operator], left, right)
        case e.Binary("||" | "&&" as operator, left, right):
            return e.Binary("&&" if operator == "||" else "||", _negated(left), _negated(right))
        case e.Unary("!", operand):
            return e.Binary("!=", operand, ZERO)
    return e.Binary("==", condition, ZERO)


def _has_code(outcome: Outcome, scope: Scope, rule: Rule, key: str) -> e.Expr:
    """A code other than the status itself means something only after a failure, and a fixed one nothing."""
    if isinstance(outcome.code, e.Number):
        return scope.among(scope.names["status"], rule, key)
    among = scope.among(outcome.code, rule, key)
    return (
        among
        if isinstance(outcome.code, e.Raw) and outcome.code.name == e.STATUS
        else e.Binary("&&", outcome.failed, among)
    )


def _excused(outcome: Outcome, rule: Rule, scope: Scope) -> Outcome:
    """The outcome without the codes that this function does not count as errors."""
    failed, absent = outcome.failed, None
    if key := rule.one_of("absent", "end"):
        absent = _has_code(outcome, scope, rule, key)
        failed = e.Binary("&&", failed, _negated(absent))
    if "boolean" in rule:
        answers = rule.table("boolean")
        if set(answers.values) != {"true", "false"}:
            raise rule.misfit("boolean", "`boolean` needs codes for both `true` and `false`", "give both")
        status = scope.names["status"]
        known = e.Binary("||", scope.among(status, answers, "true"), scope.among(status, answers, "false"))
        failed = e.Binary("&&", failed, _negated(known))
    return replace(outcome, failed=failed, absent=absent)
