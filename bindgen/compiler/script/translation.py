"""A program's one C file."""

from typing import TYPE_CHECKING

from bindgen.compiler.script.compiled import Entry, Field
from bindgen.compiler.script.values import c_string

if TYPE_CHECKING:
    from bindgen.compiler.script.program import Program

# The first two let each compiler pass over the other's.
_WARNINGS = """
pragmas unknown-warning-option address array-bounds bool-compare constant-logical-operand div-by-zero
free-nonheap-object infinite-recursion int-in-bool-context literal-conversion overflow parentheses
parentheses-equality pointer-bool-conversion self-assign shift-count-negative shift-count-overflow
stringop-overflow tautological-compare type-limits unused-but-set-parameter unused-but-set-variable
unused-label unused-parameter unused-variable
"""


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
        row = (
            c_string(each.name),
            f"entry{number}",
            descriptors.pointer(each.result),
            f"parameters{number}" if listed else "NULL",
        )
        rows.append(f"    {{{', '.join(row)}, {len(listed)}}},")
    before, after = descriptors.definitions(code)
    types = [f"&{name}" for name in descriptors.names.values()]
    return "\n".join(
        [
            "/* Compiled from Python by bindgen. */",
            *(f'#include "{header}"' for header in sorted(program.headers)),
            "",
            "/* Python's code may well have a constant condition, or a value that it never uses. */",
            *(f'#pragma GCC diagnostic ignored "-W{each}"' for each in _WARNINGS.split()),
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
            f"static const py_type *const types[] = {{{', '.join(types)}}};",
            f"const py_program py_main = {{entries, {len(rows)}, types, {len(types)}, &globals}};",
            "",
        ]
    )
