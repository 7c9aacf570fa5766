"""What C keeps after a call: callbacks, and the holders of anything else."""

from collections.abc import Mapping

from bindgen.backends.java.names import string_literal
from bindgen.backends.java.safe.scope import Entry, Finder, Scope
from bindgen.backends.java.safe.values import CONDITIONAL, Value
from bindgen.model import shapes, words
from bindgen.model.slots import NEW_HANDLE, Input, Registration


def keeper(scope: Scope, holder: str | None) -> str:
    """What takes things over once the call succeeds. With no handle to do so, they are kept for ever."""
    if holder == NEW_HANDLE:
        return f"{scope.call}.keptByResult()"
    if holder in scope.handles:
        return f"{scope.call}.keptBy({scope.handles[holder]})"
    return f"{scope.call}.keptForEver()"


def register(
    scope: Scope, registration: Registration, inputs: Mapping[str, Input], sources: Mapping[str, str]
) -> dict[str, str | None]:
    """Defines the registration's C values. For each that can be null, gives the test that it is not."""
    callbacks = {name: inputs[name].shape for name in registration.callbacks}
    present = {
        name: f"{sources[name]} != null" if shapes.is_nullable(each) else None
        for name, each in callbacks.items()
    }
    site = f"{scope.subject}.{registration.callbacks[0]}"
    finder: Finder = "once" if registration.lifetime == "once" else "id"
    if registration.user_data is None:
        finder = "thread" if registration.lifetime == "call" else "global"

    for name, shape in callbacks.items():
        assert isinstance(shape, shapes.Callback)
        own_site = "" if registration.user_data else f"{scope.subject}.{name}"
        entry = scope.unit.entry(Entry(shape.callback, shape.slot, finder, own_site))
        scope.values[name] = _unless_absent(present[name], f"{entry}.ADDRESS")
        if registration.user_data is None:
            scope.code.add(f"{scope.call}.install({entry}.CURRENT, {sources[name]});")
    if registration.user_data is None:
        return present

    targets = ", ".join(sources[name] for name in callbacks)
    number = scope.local("long", "userData", f"{scope.call}.register({targets})")
    registered = f"{number} != 0" if all(present.values()) else None
    scope.values[registration.user_data] = Value(number)
    present[registration.user_data] = registered
    if registration.destroy:
        scope.values[registration.destroy] = _unless_absent(registered, "BindgenEntries.Release.ADDRESS")
        present[registration.destroy] = registered
    _outlive(scope, registration, number, site)
    return present


def _unless_absent(present: str | None, address: str) -> Value:
    return Value(f"{present} ? {address} : 0", precedence=CONDITIONAL) if present else Value(address)


def _outlive(scope: Scope, registration: Registration, number: str, site: str) -> None:
    if registration.lifetime == "call":
        return
    if registration.destroy_on_error:
        scope.code.add(f"{scope.call}.releasedByC({number});")
    held = registration.holder == NEW_HANDLE or registration.holder in scope.handles
    if registration.replaces and not held:
        unit = scope.unit
        if site not in unit.globals:
            unit.globals[site] = unit.nested.fresh(f"LATEST_{words.snake(site).upper()}")
        scope.code.add(f"{scope.call}.replace(BindgenUpcalls.{unit.globals[site]}, {number});")
    elif registration.replaces:
        scope.code.add(f"{keeper(scope, registration.holder)}.callback({string_literal(site)}, {number});")
    elif registration.lifetime == "handle":
        scope.code.add(f"{keeper(scope, registration.holder)}.callback(null, {number});")
    else:
        holder = registration.holder if registration.lifetime == "destroy" else None
        scope.code.add(f"{keeper(scope, holder)}.untilReleased({number});")
