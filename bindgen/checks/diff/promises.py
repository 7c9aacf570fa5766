"""What a contract promises, and what the safe layer is called, as the traits of each declaration's parts."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from bindgen.checks.diff.abi import Key, Parts
from bindgen.checks.diff.traits import Traits, present
from bindgen.lower import Plan
from bindgen.model import api as a
from bindgen.model.header import Record

# A declaration, the C declaration whose place it has, and its parts. The part "" is the whole.
Promise: TypeAlias = tuple[Key, Key | None, Parts]


class Promises:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._api = plan.api
        self._traits = Traits(plan.api)

    def all(self) -> Iterator[Promise]:
        api = self._api
        yield ("package", "names"), None, self._package()
        for call in self._plan.calls:
            function = call.function
            if function.function:
                yield ("function", function.c_name), None, self._function(function)
            else:
                owner = self._traits.handle(function.owner or "")
                name = f"{owner}.{function.c_name.rpartition('.')[2]}"
                yield ("getter", name), self._origin(owner), self._function(function)
        for handle in api.handles.values():
            yield ("handle", handle.c_name), self._origin(handle.c_name), self._handle(handle)
        for struct in api.structs.values():
            yield _key(struct.record), None, self._struct(struct)
        for enum in api.enums.values():
            members = [f"member {each.label} = {each.c_name}" for each in enum.members]
            first = ("constant", enum.members[0].c_name) if enum.members else None
            yield ("choice", enum.name), first, {"": present(flags=enum.flags) + sorted(members)}
        for variant in api.variants.values():
            cases = {
                f"case {each.name}": present(tag=each.tag)
                + (self._traits.shape(each.shape) if each.shape else [])
                for each in variant.cases
            }
            yield ("variant", variant.name), None, cases
        for callback in api.callbacks.values():
            yield ("callback", callback.name), None, self._callback(callback)
        for error in api.errors:
            codes = [f"raised_for {code}" for code in sorted(error.codes)]
            kinship = present(extends=error.parent, verbatim=error.verbatim)
            yield ("exception", error.name), None, {"": kinship + codes}

    def _origin(self, name: str) -> Key:
        record = self._api.header.records.get(name)
        return _key(record) if record else ("typedef", name)

    def _positional(self, names: Iterable[str]) -> Traits:
        return Traits(self._api, {name: f"${number}" for number, name in enumerate(names, 1)})

    def _package(self) -> Parts:
        library, names = self._api.library, self._api.library.names
        return {
            "": present(
                name=library.name,
                init=library.init,
                manager=library.manager,
                java_package=names.java_package,
                java_group=names.java_group,
                java_artifact=names.java_artifact,
                scala_package=names.scala_package,
                clojure_namespace=names.clojure_namespace,
                rust_crate=names.rust_crate,
                python_package=names.python_package,
                python_distribution=names.python_distribution,
            )
        }

    def _function(self, function: a.SafeFunction) -> Parts:
        traits = self._positional(function.parameters)
        inputs, query = function.arguments.inputs, function.query
        parts = traits.arguments(function.arguments)
        for given in inputs:
            if given.label != given.name and given.name != function.receiver:
                parts[traits.name(given.name)].append(f"label {given.label}")
        optional = " ".join(traits.name(each.name) for each in inputs if each.default)
        whole = present(
            name=function.member if function.owner else function.name,
            module=function.module,
            owner=function.owner and traits.handle(function.owner),
            receiver=traits.name(function.receiver),
            verbatim=function.verbatim,
            record=function.record,
            iterates=function.iterates,
            operator=function.operator,
            also_function=function.also_function and function.name,
            property=function.is_property,
            constructor=function.constructor,
            short_form=function.short_form and f"without {optional}",
            size_query=query and f"{traits.name(query.buffer)} needs {traits.expression(query.needed)}",
            too_small=query and traits.expression(query.too_small),
        )
        whole += [f"alias {language}: {alias}" for language, alias in function.aliases]
        parts = {"": whole + parts.pop(""), **parts}
        for number, taken in enumerate(function.outputs, 1):
            label = present(name=function.record and taken.label)
            parts["result" if number == 1 else f"result {number}"] = traits.output(taken) + label
        return parts | {"errors": traits.outcome(function.outcome)}

    def _handle(self, handle: a.HandleType) -> Parts:
        traits = self._traits
        whole = present(
            name=handle.name,
            threads=handle.threads,
            free=traits.expression(handle.free),
            retain=traits.expression(handle.retain),
            allocated=bool(handle.allocated),
        )
        whole += [f"depends_on {traits.handle(each)}" for each in handle.depends_on]
        whole += [f"converts {each.kind}" for each in handle.conversions]
        return {"": whole, "errors": traits.outcome(handle.outcome)}

    def _struct(self, struct: a.StructDef) -> Parts:
        traits = self._traits
        written = traits.arguments(struct.write) if struct.write else {}
        whole = present(
            name=struct.name,
            slice=struct.transparent,
            form=struct.form != "record" and struct.form,
            init=traits.expression(struct.init),
            can_be_given=struct.write is not None,
            can_be_read=struct.read is not None,
        )
        parts = {"": whole + written.pop("", [])}
        parts |= {f"field {each.name}": [f"name {each.label}"] for each in struct.fields}
        parts |= {f"written field {name}": part for name, part in written.items()}
        for member, taken in zip(struct.fields, struct.read or (), strict=False):
            parts[f"read field {member.name}"] = traits.shape(taken.shape)
        return parts

    def _callback(self, callback: a.CallbackDef) -> Parts:
        traits = self._positional(each.name for each in callback.type.params)
        whole = present(
            user_data=traits.expression(callback.user_data),
            on_error=callback.on_error,
            report=traits.expression(callback.report),
            called_on="any thread" if callback.any_thread else None,
        )
        parts = {"": whole + traits.requirements(callback.requirements, callback.returns)}
        parts |= {f"argument {n}": traits.output(each) for n, each in enumerate(callback.arguments, 1)}
        return parts | {f"answer {n}": traits.input(each) for n, each in enumerate(callback.returns, 1)}


def _key(record: Record) -> Key:
    return "union" if record.union else "struct", record.name
