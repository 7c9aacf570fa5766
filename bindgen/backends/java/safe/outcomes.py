"""Reads the failure that a call reported."""

from dataclasses import dataclass

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.scope import Scope
from bindgen.backends.java.safe.values import as_number
from bindgen.model import expr as e
from bindgen.model import words
from bindgen.model.slots import Outcome


def factory_name(family: str) -> str:
    """The method of the package's exception that picks a subclass by code."""
    return f"of{words.pascal(family)}"


@dataclass(frozen=True)
class Failure:
    scope: Scope
    outcome: Outcome

    def read(self, *, at_once: bool) -> str:
        """Gives the exception, and frees what described it. It is made here unless it is thrown `at_once`."""
        scope, outcome, unit = self.scope, self.outcome, self.scope.unit
        code, message = as_number(scope.value(outcome.code)), None
        if outcome.message:
            message = scope.value(outcome.message)
            if outcome.free_message:
                code, message = scope.held("code", code), scope.held("message", message)
        maker = f"new {unit.surface.exception}"
        if any(each.family == outcome.family for each in unit.api.errors):
            maker = f"{unit.surface.exception}.{factory_name(outcome.family)}"
        text = f"Memory.getString({message.text})" if message else "null"
        error = f"{maker}({string_literal(scope.subject)}, {code.text}, {text})"
        if details := outcome.details:
            texts = [
                f"Memory.getString({scope.value(each).text})" for each in (details.type_name, details.file)
            ]
            error += f".detailed({', '.join(texts)}, {as_number(scope.value(details.line)).text})"
        if at_once and not (outcome.free_message or outcome.free):
            return error
        error = scope.local(unit.surface.exception, "failure", error)
        if message and outcome.free_message:
            with scope.code.when(f"{message.text} != 0"):
                scope.code.add(f"{scope.invoke(outcome.free_message, message)};")
        self.free_status()
        return error

    def free_status(self) -> None:
        if self.outcome.free:
            status = self.scope.values[e.STATUS]
            with self.scope.code.when(f"{status.text} != 0"):
                self.scope.code.add(f"{self.scope.invoke(self.outcome.free, status)};")
