"""Handle types, and which handles a call has to hand."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from bindgen.contract.declared import record_named
from bindgen.contract.expressions import Scope
from bindgen.contract.matching import selected
from bindgen.contract.naming import TypeNames
from bindgen.contract.rule import Rule, nearest
from bindgen.model import ctype as c
from bindgen.model.api import HandleType
from bindgen.model.expr import HandlePath
from bindgen.model.header import Header


class Handles:
    def __init__(self, root: Rule, header: Header, names: TypeNames) -> None:
        self._header = header
        self._names = {key: names.of(key, rule) for key, rule in root.tables("handles")}
        self._pointers: dict[str, HandleType] = {}
        self._pointees: dict[str, HandleType] = {}
        self._records: dict[str, HandleType] = {}
        self.by_name: dict[str, HandleType] = {}
        self.rules: dict[str, Rule] = {}

    def declare(self, key: str, rule: Rule) -> None:
        header = self._header
        if not selected(key, {*header.typedefs, *header.records}, rule, "struct or typedef"):
            return
        if key not in header.typedefs and key not in header.records:
            raise rule.misfit("", "a handle cannot be a pattern", "name one type")
        typedef = header.typedefs.get(key)
        named: c.CType = c.Alias(key, typedef.type) if typedef else c.RecordType(key)
        plain = c.resolved(named)
        if not isinstance(plain, c.Pointer | c.RecordType | c.Void) or c.callee_of(plain):
            raise rule.misfit("", f"`{key}` is neither a struct nor a pointer to data", "remove the rule")
        ctype = named if isinstance(plain, c.Pointer) else c.Pointer(named)
        pointee = c.resolved(plain.pointee) if isinstance(plain, c.Pointer) else plain
        record = record_named(pointee.name, header) if isinstance(pointee, c.RecordType) else None
        if "allocated" in rule and not (record and record.layout):
            raise rule.misfit("allocated", f"the header does not give the size of `{key}`", "remove the key")
        for other in rule.each("depends_on"):
            if other not in self._names:
                fix = nearest(other, self._names, f"add [handles.{other}]")
                raise rule.misfit("depends_on", f"`{other}` is not a handle type", fix)
        scope = Scope(header)
        handle = HandleType(
            name=self._names[key],
            c_name=key,
            ctype=ctype,
            doc=(typedef.doc if typedef else "") or (record.doc if record else ""),
            threads=rule.get("threads", "send"),
            free=scope.call_on_self(rule, "free", ctype),
            retain=scope.call_on_self(rule, "retain", ctype),
            depends_on=tuple(self._names[other] for other in rule.each("depends_on")),
            allocated=pointee if "allocated" in rule and isinstance(pointee, c.RecordType) else None,
        )
        self.by_name[handle.name], self.rules[handle.name] = handle, rule
        (self._pointers if isinstance(plain, c.Pointer) else self._pointees)[key] = handle
        if isinstance(pointee, c.RecordType):
            self._records.setdefault(pointee.name, handle)

    def check_dependencies(self) -> None:
        for name, handle in self.by_name.items():
            if missing := set(handle.depends_on) - set(self.by_name):
                raise self.rules[name].misfit("depends_on", f"the header lacks {min(missing)}", "remove it")
        try:
            TopologicalSorter({name: each.depends_on for name, each in self.by_name.items()}).prepare()
        except CycleError as cycle:
            names = cycle.args[1]
            fix = "use `depends_on` in the rule of the function that makes the dependent handle"
            raise self.rules[names[0]].misfit("depends_on", f"{' -> '.join(names)} is a cycle", fix) from None

    def of_type(self, ctype: c.CType) -> HandleType | None:
        """The handle that a pointer type means. A typedef's own name wins over the struct behind it."""
        plain = c.resolved(ctype)
        if not isinstance(plain, c.Pointer):
            return None
        record = c.resolved(plain.pointee)
        found = [
            *map(self._pointers.get, c.alias_names(ctype)),
            *map(self._pointees.get, c.alias_names(plain.pointee)),
            self._records.get(record.name) if isinstance(record, c.RecordType) else None,
        ]
        return next(filter(None, found), None)

    def paths(self, wanted: str, given: Mapping[str, HandleType]) -> list[HandlePath]:
        """The arguments of a handle type; failing that, the nearest dependency of an argument that has it."""
        direct = [HandlePath(name) for name, handle in given.items() if handle.name == wanted]
        further = [
            HandlePath(name, via)
            for name, handle in given.items()
            for via in self._routes(handle)
            if via[-1] == wanted
        ]
        return direct or sorted(further, key=lambda path: len(path.via))[:1]

    def _routes(self, handle: HandleType) -> Iterator[tuple[str, ...]]:
        """The shortest way to each type that a handle depends on."""
        routes: dict[str, tuple[str, ...]] = {handle.name: ()}
        pending = [handle.name]
        for name in pending:
            for parent in self.by_name[name].depends_on:
                if parent not in routes:
                    routes[parent] = (*routes[name], parent)
                    pending.append(parent)
                    yield routes[parent]
