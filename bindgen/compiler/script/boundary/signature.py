"""What a pipeline takes and gives, for programs to read."""

from bindgen.compiler.script.boundary.forms import Form
from bindgen.compiler.script.boundary.interface import Function, Interface

FORMAT_VERSION = 1


def signature(interface: Interface) -> dict[str, object]:
    classes = [
        {
            "name": handle.title,
            "identifier": handle.c,
            "parameters": _parameters(handle.constructor) if handle.constructor else [],
            "methods": list(map(_method, handle.functions)),
        }
        for handle in interface.handles
    ]
    return {
        "version": FORMAT_VERSION,
        "name": interface.name,
        "classes": classes,
        "types": [_type(form) for form in interface.forms if "name" in form.rules],
        "exceptions": [
            {"name": each.name, "code": each.code, "base": each.parent} for each in interface.kinds
        ],
    }


def _parameters(function: Function) -> list[object]:
    return [
        {
            "name": each.name,
            "identifier": each.identifier,
            "type": str(each.type),
            "optional": each.has_default,
        }
        for each in function.parameters
    ]


def _method(function: Function) -> object:
    name, parameters = function.member.name, _parameters(function)
    return {
        "name": name,
        "identifier": function.symbol,
        "parameters": parameters,
        "result": str(function.type),
    }


def _type(form: Form) -> object:
    held = {"members": form.members} if form.members else {"fields": [each.name for each in form.parts]}
    return {"name": form.rules["name"], "identifier": form.c, **held}
