"""Whether a contract gives the same safe API on every target of a package."""

from collections.abc import Sequence

from bindgen.model import ctype as c
from bindgen.model import shapes
from bindgen.model.api import Api, SafeFunction
from bindgen.model.platforms import listed
from bindgen.model.problems import BindgenError, Problem
from bindgen.model.slots import Input


class _Outlines:
    """What users see of one target's API, without widths, offsets and the values of enums."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._named: dict[str, object] = {}
        self.functions = {each.c_name: self._function(each) for each in api.functions}
        self.structs = {name: self._struct(name) for name in api.structs}

    def _function(self, function: SafeFunction) -> object:
        return (
            [self._input(each) for each in function.arguments.inputs],
            [(each.label, self._shape(each.shape)) for each in function.outputs],
        )

    def _input(self, given: Input) -> object:
        default: object = given.default
        if given.default and isinstance(choice := [*shapes.layers(given.shape)][-1], shapes.Choice):
            members = self._api.enums[choice.enum].members
            default = next((each.label for each in members if each.value == given.default.value), default)
        return given.label, self._shape(given.shape), repr(default)

    def _struct(self, name: str) -> object:
        if name not in self._named:
            struct = self._api.structs[name]
            fields = [(each.label, self._shape(each.shape)) for each in struct.fields]
            self._named[name] = name, fields, struct.write is None, struct.read is None
        return self._named[name]

    def _shape(self, shape: shapes.Shape) -> object:
        inner: object
        match shape:
            case shapes.Scalar(c.Int(forms=forms) as integer):
                inner = forms or (integer.size, integer.signed or integer.name == "char")
            case shapes.Items(element=element) | shapes.Boxed(inner=element):
                inner = self._shape(element)
            case shapes.Struct(struct=name):
                inner = self._struct(name)
            case shapes.Variant(variant=name):
                cases = self._api.variants[name].cases
                inner = [(each.name, each.shape and self._shape(each.shape)) for each in cases]
            case shapes.Callback(callback=name):
                callback = self._api.callbacks[name]
                given = [self._shape(each.shape) for each in callback.arguments]
                inner = name, given, [self._shape(each.shape) for each in callback.returns]
            case _:
                inner = shapes.described(shape)
        return type(shape), shapes.is_nullable(shape), inner


def _split(apis: Sequence[Api], outlines: Sequence[object]) -> str:
    """The targets on which something is not as on the first, or ""."""
    unlike = [api.header.target.name for api, each in zip(apis, outlines, strict=True) if each != outlines[0]]
    return listed(unlike) if unlike else ""


def unlike_functions(apis: Sequence[Api]) -> dict[str, str]:
    """The functions that have no one safe form, each with the reason."""
    outlines = [_Outlines(api).functions for api in apis]
    reasons = {}
    for name in apis[0].verdicts:
        if others := _split(apis, [each.get(name) for each in outlines]):
            raw = ((api.header.target.name, api.verdicts[name].reason) for api in apis)
            fallback = f"its safe form on {apis[0].header.target.name} differs from that on {others}"
            reasons[name] = next((f"on {where}, {reason}" for where, reason in raw if reason), fallback)
    return reasons


def check_types(apis: Sequence[Api]) -> None:
    """Refuses what the contract itself asks for, a struct or a handle's field, where that has no one form."""
    outlines = [_Outlines(api) for api in apis]
    problems = []
    for tables in ([each.structs for each in outlines], [each.functions for each in outlines]):
        for name in dict.fromkeys(name for table in tables for name in table):
            if others := _split(apis, [table.get(name) for table in tables]):
                cause = (
                    f"the safe form of `{name}` on {apis[0].header.target.name} differs from that on {others}"
                )
                fix = "`skip` the fields whose type or order differs, or remove its rule"
                problems.append(Problem(cause, fix, apis[0].library.sources.origin))
    if problems:
        raise BindgenError(*problems)
