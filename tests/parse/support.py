"""Parsing a header written in a test, and asking the C compiler the same questions."""

import math
import subprocess

import pytest

from bindgen.model import ctype as c
from bindgen.model.library import Sources
from bindgen.model.problems import BindgenError
from bindgen.parse import parse

INT = c.Int("int", 4, True)


def read(folder, text, **options):
    path = folder / "api.h"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return parse(Sources((str(path),), **options))


def refusal(folder, text, **options):
    with pytest.raises(BindgenError) as caught:
        read(folder, text, **options)
    return caught.value.problems[0]


def reasons(header):
    return {each.name: each.reason for each in header.skipped}


def _layout_checks(header, record):
    name, layout = record.spelling, record.layout
    yield f"sizeof({name}) == {layout.size} && __alignof__({name}) == {layout.align}"
    for field in header.members(record):
        if field.bit_width is None:
            yield f"__builtin_offsetof({name}, {field.name}) * 8 == {field.bit_offset}"
            if size := header.size_of(field.type):
                yield f"sizeof((({name} *)0)->{field.name}) == {size}"
        else:
            only_this = f"static {name} v = {{.{field.name} = -1}};"
            yield f"({{ {only_this} ones(&v, sizeof v, {field.bit_offset}, {field.bit_width}); }})"


def _constant_check(header, constant):
    name, value, ctype = constant.name, constant.value, c.resolved(constant.type)
    if isinstance(value, bytes):
        literal = "".join(f"\\{byte:03o}" for byte in value)
        return f'sizeof({name}) == {len(value) + 1} && !__builtin_memcmp({name}, "{literal}", {len(value)})'
    if isinstance(ctype, c.Pointer):
        return f"(unsigned long long)({name}) == {value}ULL"
    if isinstance(value, float):
        spelled = value.hex().replace("inf", "__builtin_inf()")
        same = f"__builtin_isnan({name})" if math.isnan(value) else f"(double)({name}) == {spelled}"
    else:
        high, low = divmod(value % 2**128, 2**64)
        same = f"(unsigned __int128)({name}) == ((unsigned __int128){high}ULL << 64 | {low}ULL)"
    if constant.enum or isinstance(ctype, c.EnumType):
        return same
    return f"{same} && _Generic(({name}), {getattr(ctype, 'name', '_Bool')}: 1, default: 0)"


_ONES = """
static int ones(const void *bytes, int size, int first, int count) {
    for (int i = 0; i < 8 * size; i++)
        if ((((const unsigned char *)bytes)[i / 8] >> i % 8 & 1) != (i >= first && i < first + count))
            return 0;
    return 1;
}
"""


def disagreements(header, folder):
    """What the model says of layouts and constants that gcc finds untrue."""
    checks = [_constant_check(header, each) for each in header.constants.values()]
    for record in header.records.values():
        if record.layout and record.spelling:
            checks += _layout_checks(header, record)
    checks += [f"sizeof({each.spelling}) == {each.integer.size}" for each in header.enums.values()]
    assert checks
    includes = "".join(f'#include "{path}"\n' for path in header.includes)
    # A header may define a field's name as a macro for the path to it, as `si_pid` is.
    fields = {field.name for record in header.records.values() for field in header.members(record)}
    includes += "".join(f"#undef {name}\n" for name in fields)
    body = "".join(f'if (!({check})) __builtin_printf("{i}\\n");\n' for i, check in enumerate(checks))
    (folder / "oracle.c").write_text(f"{includes}{_ONES}int main(void) {{\n{body}}}\n")
    subprocess.run(["gcc", "-w", "oracle.c", "-o", "oracle"], cwd=folder, check=True)
    output = subprocess.run([folder / "oracle"], capture_output=True, check=True).stdout
    return [checks[int(index)] for index in output.split()]
