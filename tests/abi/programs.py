"""A batch as source: the C library, Rust's calls, and the table that drives Java and Python.

For signature N, the host calls `fN`, and `driveN` calls the host through a `callbackN`.
"""

import math
from itertools import product

from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from tests.abi.cases import SCALARS

PRELUDE = """\
enum abi_signed { ABI_LOWEST = -2147483647 - 1, ABI_HIGHEST = 2147483647 };
enum __attribute__((packed)) abi_byte { ABI_BYTE = 255 };
void abi_start(int signature, int position);
int abi_checked(void);
"""
_MACROS = {"real": "REAL", "int128": "INT128", "complex32": "COMPLEX", "complex64": "COMPLEX"}


def prototype(signature, name):
    params = ", ".join(f"{each.c} a{at}" for at, each in enumerate(signature.params))
    return f"{signature.result.c if signature.result else 'void'} {name}({params or 'void'})"


def header(batch):
    lines = [PRELUDE, *(record.definition for record in batch.records)]
    for each in batch.signatures:
        lines += [
            f"{prototype(each, f'f{each.index}')};",
            f"typedef {prototype(each, f'(*callback{each.index})')};",
            f"void drive{each.index}(callback{each.index} callback);",
        ]
    return "\n".join(lines) + "\n"


def library(batch):
    lines = ['#include "abi.h"', '#include "tape.h"']
    lines += [f"{_MACROS.get(each.kind, 'WHOLE')}({each.name}, {each.c})" for each in SCALARS]
    for record in batch.records:
        places = [
            (member.type.name, f"v.{member.name}{''.join(f'[{at}]' for at in index)}")
            for member in record.members
            for index in product(*map(range, member.shape))
        ]
        made = " ".join(f"{place} = make_{name}();" for name, place in places)
        checked = " ".join(f"check_{name}({place});" for name, place in places)
        lines += [
            f"static {record.c} make_{record.name}(void) {{ {record.c} v; {made} return v; }}",
            f"static void check_{record.name}({record.c} v) {{ {checked} }}",
        ]
    for each in batch.signatures:
        params = list(enumerate(each.params))
        checked = " ".join(f"check_{param.name}(a{at});" for at, param in params)
        made = " ".join(f"{param.c} a{at} = make_{param.name}();" for at, param in params)
        call, give = f"callback({', '.join(f'a{at}' for at, _ in params)})", ""
        if each.result:
            call, give = f"check_{each.result.name}({call})", f"return make_{each.result.name}();"
        lines += [
            f"{prototype(each, f'f{each.index}')} {{ {checked} {give} }}",
            f"void drive{each.index}(callback{each.index} callback) {{ {made} {call}; }}",
        ]
    return "\n".join(lines) + "\n"


def table(batch, called_back):
    """Rows of `KEYWORD NAME (member kind count width)...` and `call N start calls-back result param...`."""
    rows = [
        [record.c, *(word for each in record.members for word in _member_row(each))]
        for record in batch.records
    ]
    rows += [
        [
            "call",
            each.index,
            each.start,
            each.index in called_back,
            each.result.kind if each.result else "void",
        ]
        + [param.kind for param in each.params]
        for each in batch.signatures
    ]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def _member_row(member):
    return member.name, member.type.kind, math.prod(member.shape) if member.shape else 0, member.width or 0


def rust(batch, parsed, called_back):
    """What `driver.rs` includes. Every type is inferred from the generated declarations."""
    records, lines = Records(Types(parsed)), []
    for record in batch.records:
        made, checked = [], []
        for member in record.members:
            place = records[record.name].places[member.name]
            at = f"v{place.path}"
            if place.setter:
                made.append(f"let mut holder = {at}; holder.{place.setter}(make()); {at} = holder;")
                checked.append(f"let holder = {at}; holder.{place.getter}().check();")
            else:
                made.append(f"{at} = make();")
                checked.append(f"Value::check({at});")
        lines.append(f"record!({record.name}, v, {{ {' '.join(made)} }}, {{ {' '.join(checked)} }});")
    for each in batch.signatures:
        start, count = f"start({each.index}, {each.start});", len(each.params)
        body = f"{start} sys::f{each.index}({', '.join(['make()'] * count)}).check();"
        if each.index in called_back:
            body += f" {start} sys::drive{each.index}(Some(receive{count}));"
        lines.append(f"unsafe fn call{each.index}() {{ {body} }}")
    calls = ", ".join(f"call{each.index}" for each in batch.signatures)
    return "\n".join([*lines, f"const CALLS: &[unsafe fn()] = &[{calls}];\n"])
