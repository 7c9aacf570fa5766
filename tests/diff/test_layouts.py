"""Random structs and a random edit of each. gcc says whether the layout has changed."""

import random

import pytest

import bindgen
from tests.diff.support import version
from tests.support.process import run

TYPES = ["char", "short", "int", "long", "float", "double", "long double", "void *"]
STRUCTS = 300


def draw(rng):
    """A record. A member is a type, a name, a suffix, and whether it opens an anonymous struct or union."""
    members = []
    for index in range(rng.randint(1, 6)):
        if rng.random() < 0.25:
            members.append(("unsigned", f"m{index}", f" : {rng.randint(1, 31)}", ""))
        else:
            suffix = rng.choice(["", "", "", "[3]"])
            members.append(
                (rng.choice(TYPES), f"m{index}", suffix, rng.choice(["", "", "", "struct", "union"]))
            )
    kind = rng.choice(["struct"] * 4 + ["union"])
    return {"kind": kind, "members": members, "pack": rng.choice([0, 0, 0, 2, 4]), "attribute": ""}


def edit(rng, record):
    """Keeps every member's name and type, so that only the layout can break."""
    members = list(record["members"])
    at, other = rng.randrange(len(members)), rng.randrange(len(members))
    match rng.randrange(7):
        case 0:
            members[at], members[other] = members[other], members[at]
        case 1:
            members.insert(rng.choice([at, len(members)]), (rng.choice(TYPES[:3]), "extra", "", ""))
        case 2:
            members.insert(at, ("unsigned", "", f" : {rng.choice([0, 1, 5])}", ""))
        case 3:
            return record | {"pack": rng.choice([0, 1, 2, 4, 8, 16])}
        case 4:
            return record | {"attribute": rng.choice(["packed", "aligned(4)", "aligned(16)"])}
        case 5:
            members[at] = (*members[at][:3], rng.choice(["", "struct", "union"]))
        case 6 if ":" in members[at][2]:
            members[at] = (*members[at][:2], f" : {rng.randint(1, 31)}", "")
    return record | {"members": members}


def declaration(name, record):
    body, pending = "", [*record["members"]]
    while pending:
        group = [pending.pop(0)]
        if opens := group[0][3]:
            group += [pending.pop(0) for _ in pending[:1]]
        text = "".join(f"{ctype} {member}{suffix}; " for ctype, member, suffix, _ in group)
        body += f"{opens} {{ {text}}}; " if opens else text
    attribute = f"__attribute__(({record['attribute']}))"
    return f"#pragma pack({record['pack'] or ''})\n{record['kind']} {attribute} {name} {{ {body}}};\n"


def measured(header, records):
    """A line for each record: its size, its alignment, and the offset or bits of each of these members."""
    program = f'#include <stddef.h>\n#include <stdio.h>\n#include <string.h>\n#include "{header.name}"\n'
    program += "static void bits(void *at, size_t size) {\n"
    program += "  for (size_t i = 0; i < 8 * size; i++)\n"
    program += '    if (((unsigned char *)at)[i / 8] >> i % 8 & 1) printf(" b%zu", i);\n}\nint main(void) {\n'
    for name, record in records.items():
        ctype = f"{record['kind']} {name}"
        program += f'{{ {ctype} v; printf("%zu %zu", sizeof v, _Alignof({ctype}));\n'
        for _, member, suffix, _ in record["members"]:
            if ":" in suffix:
                program += f'memset(&v, 0, sizeof v); v.{member} = ~0u; printf(" |"); bits(&v, sizeof v);\n'
            else:
                program += f'printf(" %zu", offsetof({ctype}, {member}));\n'
        program += 'puts(""); }\n'
    header.with_name("main.c").write_text(program + "}\n")
    run("gcc", "-w", "main.c", "-o", "main", cwd=header.parent)
    return run(header.with_name("main")).stdout.splitlines()


@pytest.mark.parametrize("seed", [0, *(pytest.param(each, marks=pytest.mark.full) for each in range(1, 6))])
def test_a_break_is_reported_exactly_where_gcc_lays_it_out_otherwise(seed, tmp_path):
    rng = random.Random(seed)
    before = {f"s{index}": draw(rng) for index in range(STRUCTS)}
    after = {name: edit(rng, record) for name, record in before.items()}
    old, new = (
        version(tmp_path / folder, "".join(declaration(*each) for each in records.items()))
        for folder, records in (("old", before), ("new", after))
    )
    layouts = zip(before, measured(old, before), measured(new, before), strict=True)
    moved = {name for name, was, now in layouts if was != now}
    assert STRUCTS / 4 < len(moved) < STRUCTS * 3 / 4
    assert {each.name for each in bindgen.diff(old, new).breaks} == moved
