"""Asks the `sys` module of a generated crate, which rustc builds without the library or any dependency."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from bindgen.backends.rust.raw.constants import constant_type
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.build.native import runs_here
from bindgen.build.tools import Tool, on_path, run
from bindgen.checks.checklist import Answers, Difference, Item, answers, room
from bindgen.checks.probing import PROBES, REGENERATE, batches, compile_probe, copy_sources
from bindgen.lower import Plan
from bindgen.model import ctype as c
from bindgen.model.header import Target
from bindgen.templating import render

RUSTC = Tool("rustc", "compile a Rust crate", "install Rust 1.85 or later with rustup", on_path("rustc"))
TOOLS = (RUSTC,)

_ASSERTION = re.compile(
    r"assertion failed: (?:[\w:]*::)?(\w+_of)(?:!\(|::<)(\S+?)(?:, (\S+?))?[)>]\S* == (\d+)"
)
_CONDITION = re.compile(r'target_(os|arch) = "\w+"')
_ASSERTED = {"size_of": "size", "align_of": "alignment", "offset_of": "offset"}


def ask(plan: Plan, items: Sequence[Item], project: Path, folder: Path) -> tuple[Answers, list[Difference]]:
    module = copy_sources(project / "src/sys", folder / "sys")
    shutil.copyfile(PROBES / "answer.rs", folder / "answer.rs")
    if (module / "loader.rs").exists():
        shutil.copyfile(PROBES / "loader.rs", module / "loader.rs")
    target = plan.api.header.target
    if not runs_here(target):
        _pretend(module, target)
    types = Types(plan.api.header)
    records = Records(types)
    failed: list[Difference] = []

    def past_assertions(errors: str) -> bool:
        """The crate's own layout assertions stop the build. Notes them, and goes on without them."""
        if failed:
            return False
        for function, record, member, number in _ASSERTION.findall(" ".join(errors.split())):
            name, aspect = f"{record}.{member}" if member else record, _ASSERTED[function]
            failed.append(
                Difference("rust", name, f"assertion that its {aspect} is {number}", "true", "false")
            )
        if failed:
            support = module / "support.rs"
            support.write_bytes(support.read_bytes().replace(b"assert!(", b"_ = ("))
        return bool(failed)

    options = ("--edition=2024", "--cap-lints=allow", "--error-format=short", "-Cdebug-assertions=off")
    compile_probe(
        [RUSTC.require(), *options, "probe.rs"],
        folder / "probe.rs",
        lambda remaining: render("checks/probe.rs.j2", batches=batches(remaining), room=room(plan)),
        {index: _statement(index, item, types, records) for index, item in enumerate(items)},
        doing=f"compiling {project}",
        fix=REGENERATE,
        mend=past_assertions,
    )
    return answers(run([folder / "probe"], doing=f"running {project}", fix=REGENERATE)), failed


def _pretend(module: Path, target: Target) -> None:
    """Makes the module compile here as it does on the target: with its `cfg`, its `long` and its `char`."""
    assert target.platform
    true = (f'target_os = "{target.platform.system}"', f'target_arch = "{target.platform.machine}"')
    bits, char = 8 * target.long_size, "u8" if target.name == "linux-aarch64" else "i8"
    own = f"pub type c_long = i{bits}; pub type c_ulong = u{bits}; pub type c_char = {char};"
    text = _CONDITION.sub(
        lambda found: "all()" if found[0] in true else "any()", (module / "mod.rs").read_text("utf-8")
    )
    (module / "mod.rs").write_text(f"{text}mod bindgen_ffi {{ pub use std::ffi::*; {own} }}\n", "utf-8")
    for stem in ("constants", "functions", "types", "variables"):
        for file in module.glob(f"{stem}.*rs"):
            file.write_bytes(file.read_bytes().replace(b"\nuse std::ffi::", b"\nuse super::bindgen_ffi::"))


def _statement(index: int, item: Item, types: Types, records: Records) -> str:
    if constant := item.constant:
        value, ctype = f"sys::{types.constants[item.name]}", constant_type(types, constant)
        if types.is_function(ctype):
            value = f"{value}{'()' if constant.value else ''}.map_or(0, |function| function as usize)"
        return f'say({index}, "value", {value});'
    if item.member:
        place = records[item.name].places[item.member.name]
        pointer = f"&raw mut (*base.cast::<sys::{types.tags[item.name]}>()){place.path}"
        if item.kind == "field":
            return f"field({index}, base, {pointer});"
        first, end = item.window
        accessors = f"|it| it.{place.getter}(), |it, value| it.{place.setter}(value)"
        return f"bit_field({index}, base, {first}..{end}, {pointer}, {accessors});"
    match item.kind:
        case "function" | "variable":
            name = (types.functions if item.kind == "function" else types.variables)[item.name]
            return f"{{ use sys::{name} as _; present({index}); }}"
        case "typedef":
            spelled = types.spell(c.Alias(item.name, types.header.typedefs[item.name].type), "sys::")
            return f"layout::<{spelled}>({index});"
    return f"layout::<sys::{types.tags[item.name]}>({index});"
