"""Building graphs, subgraphs and function bodies, node by node."""

import heapq
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import onnx

from bindgen.compiler.frontends.onnx import schemas
from bindgen.compiler.frontends.onnx.tensors import read_sparse, read_tensor
from bindgen.compiler.ir.builder import Builder
from bindgen.compiler.ir.tensor import Tensor
from bindgen.compiler.ir.types import Refused
from bindgen.compiler.operators.node import LOWERINGS, SHORTCUTS, Node, Subgraph

MAX_NESTING = 24
MAX_NODES = 500_000
_LONGEST_NAME = 100


class Misbuilt(Exception):
    """A refusal that says where."""


def text(name: str | bytes) -> str:
    """Protobuf gives bytes for a name that is not UTF-8."""
    return name.decode(errors="replace") if isinstance(name, bytes) else name


def quoted(name: str | bytes) -> str:
    shown = text(name)
    return repr(shown if len(shown) <= _LONGEST_NAME else "..." + shown[-_LONGEST_NAME:])


@dataclass(frozen=True)
class _Scope:
    """A constant is a function until it is read. In a function's body, `attributes` are its caller's."""

    values: ChainMap[str, Tensor | Callable[[], Tensor] | None]
    opsets: Mapping[str, int]
    attributes: Mapping[str, tuple[onnx.AttributeProto, "_Scope"]] = field(default_factory=dict)
    # In the body of a standard operator, messages name the node that the user knows.
    named: bool = True


class Graphs:
    def __init__(self, b: Builder, model: onnx.ModelProto, folder: Path) -> None:
        self._b, self._model, self._folder = b, model, folder
        self._functions = {(f.domain, f.name, f.overload): f for f in model.functions}
        self._depth = self._built = 0

    def main(self, inputs: Mapping[str, Tensor]) -> list[tuple[str, Tensor]]:
        graph, scope = self._model.graph, _Scope(ChainMap(), _opsets(self._model.opset_import))
        given = {each.name: inputs[text(each.name)] for each in graph.input if text(each.name) in inputs}
        names = [text(each.name) for each in graph.output]
        return list(dict(zip(names, self._graph(graph, scope, given), strict=True)).items())

    def _graph(self, graph: onnx.GraphProto, outer: _Scope, inputs: Mapping[str, Tensor]) -> list[Tensor]:
        values = outer.values.new_child()
        for each in graph.initializer:
            values[each.name] = cache(partial(self._constant, each.name, read_tensor, each))
        for sparse in graph.sparse_initializer:
            values[sparse.values.name] = cache(
                partial(self._constant, sparse.values.name, read_sparse, sparse)
            )
        values.update(inputs)
        scope, outputs = replace(outer, values=values), [each.name for each in graph.output]
        self._nodes(graph.node, scope, outputs)
        found = [_value(scope, name) for name in outputs]
        if None in found:
            raise Refused("an output of a graph is missing")
        return [each for each in found if each]

    def _constant(self, name: str, read: Callable[[Any, Path], Tensor], proto: object) -> Tensor:
        try:
            return read(proto, self._folder)
        except Refused as refusal:
            raise Refused(f"the tensor {quoted(name)}: {refusal}") from None

    def _nodes(self, nodes: Sequence[onnx.NodeProto], scope: _Scope, outputs: Iterable[str]) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Refused(f"graphs and functions nest more than {MAX_NESTING} deep")
        needed, used = _needed(nodes, outputs)
        for node in needed:
            with self._place(node, scope):
                made = self._node(node, scope, [name in used for name in node.output])
                for position, name in enumerate(node.output):
                    if name in used and (position >= len(made) or made[position] is None):
                        raise Refused(f"its output {position + 1} is not supported")
                    scope.values[name] = made[position] if name in used else None
        self._depth -= 1

    @contextmanager
    def _place(self, node: onnx.NodeProto, scope: _Scope) -> Iterator[None]:
        outer = self._b.place
        if scope.named:
            self._b.place = (
                f"node {quoted(node.name or next(filter(None, node.output)))} ({text(node.op_type)})"
            )
        try:
            yield
        except Refused as refusal:
            within = "" if scope.named else f"in the {node.op_type} that defines it, "
            raise Misbuilt(f"{self._b.place}: {within}{refusal}") from None
        self._b.place = outer

    def _node(self, proto: onnx.NodeProto, scope: _Scope, wanted: list[bool]) -> Sequence[Tensor | None]:
        self._built += 1
        if self._built > MAX_NODES:
            raise Refused(f"the model comes to more than {MAX_NODES} nodes")
        inputs, domain = [_value(scope, name) for name in proto.input], schemas.domain_of(text(proto.domain))
        given = {each.name: (each, scope) for each in proto.attribute if not each.ref_attr_name}
        given |= {
            a.name: scope.attributes[a.ref_attr_name]
            for a in proto.attribute
            if a.ref_attr_name in scope.attributes
        }
        if function := self._functions.get((proto.domain, proto.op_type, proto.overload)):
            own = {each.name: (each, scope) for each in function.attribute_proto}
            return self._call(function, inputs, wanted, replace(scope, attributes=own | given))
        if domain not in scope.opsets:
            raise Refused(f"the model imports no opset of {domain or 'ai.onnx'}")
        version = scope.opsets[domain]
        schema = schemas.schema_of(text(proto.op_type), domain, version)
        schemas.check_node(schema, proto, inputs, {name: each for name, (each, _) in given.items()})
        defaults = schemas.defaults(schema)
        attributes = {name: (each, scope) for name, each in defaults.items()} | given
        values = {name: self._attribute(*each) for name, each in attributes.items()}
        node = Node(f"{domain}.{proto.op_type}".lstrip("."), version, inputs, wanted, values)
        for lowering in (*SHORTCUTS.get(node.op, ()), *filter(None, [LOWERINGS.get(node.op)])):
            if (made := lowering(self._b, node)) is not None:
                for name in sorted(given.keys() - node.read):
                    if name not in defaults or values[name] != self._attribute(defaults[name], scope):
                        raise Refused(f"its attribute {name} is not supported")
                return _finished(node, [made] if isinstance(made, Tensor) else made)
        resolved = onnx.NodeProto(
            op_type=proto.op_type, domain=domain, input=proto.input, output=proto.output
        )
        for name, (each, _) in attributes.items():
            resolved.attribute.append(each)
            resolved.attribute[-1].name = name
        if not (function := schemas.function_of(schema, version, resolved, inputs)):
            raise Refused("this operator is not supported")
        return self._call(function, inputs, wanted, replace(scope, attributes=attributes, named=False))

    def _call(
        self,
        function: onnx.FunctionProto,
        inputs: Sequence[Tensor | None],
        wanted: Sequence[bool],
        scope: _Scope,
    ) -> list[Tensor | None]:
        values: dict[str, Any] = dict.fromkeys(function.input) | dict(
            zip(function.input, inputs, strict=False)
        )
        scope = replace(
            scope, values=ChainMap(values), opsets={**scope.opsets, **_opsets(function.opset_import)}
        )
        outputs = [name if wants else "" for name, wants in zip(function.output, wanted, strict=False)]
        self._nodes(function.node, scope, outputs)
        return [_value(scope, name) for name in outputs]

    def _attribute(self, attribute: onnx.AttributeProto, scope: _Scope) -> Any:
        def converted(value: Any) -> Any:
            match value:
                case list():
                    return list(map(converted, value))
                case bytes():
                    return text(value)
                case onnx.TensorProto():
                    return read_tensor(value, self._folder)
                case onnx.SparseTensorProto():
                    return read_sparse(value, self._folder)
                case onnx.GraphProto():
                    return Subgraph(partial(self._subgraph, value, scope))
            return value

        return converted(onnx.helper.get_attribute_value(attribute))

    def _subgraph(self, graph: onnx.GraphProto, scope: _Scope, inputs: Sequence[Tensor]) -> list[Tensor]:
        if len(inputs) != len(graph.input):
            raise Refused(f"its body takes {len(graph.input)} inputs, and is given {len(inputs)}")
        return self._graph(graph, scope, {each.name: x for each, x in zip(graph.input, inputs, strict=True)})


def _opsets(imports: Iterable[onnx.OperatorSetIdProto]) -> dict[str, int]:
    return {schemas.domain_of(text(each.domain)): each.version for each in imports}


def _value(scope: _Scope, name: str) -> Tensor | None:
    if name and name not in scope.values:
        raise Refused(f"nothing gives the tensor {quoted(name)}, so the model is damaged")
    found = scope.values[name] if name else None
    return found() if callable(found) else found


def _finished(node: Node, outputs: Sequence[Tensor | None]) -> Sequence[Tensor | None]:
    for x in filter(None, outputs):
        x.root.mutable = False
        if x.origin is None and x not in node.inputs:
            x.origin = node
    return outputs


def reads(node: onnx.NodeProto) -> set[str]:
    """Its inputs, and what its subgraphs take from outside them."""
    names = set(node.input)
    for graph in (each.g for each in node.attribute if each.HasField("g")):
        own = {each.name for each in (*graph.input, *graph.initializer)}
        own.update(name for inner in graph.node for name in inner.output)
        names |= {each.name for each in graph.output}.union(*map(reads, graph.node)) - own
    return names


def _needed(nodes: Sequence[onnx.NodeProto], outputs: Iterable[str]) -> tuple[list[onnx.NodeProto], set[str]]:
    """The nodes that the outputs need, each after those that it reads, and the names that are read."""
    makers = {name: k for k, node in enumerate(nodes) for name in node.output if name}
    used = set(outputs) - {""}
    pending, readers = [makers[name] for name in used if name in makers], defaultdict(list)
    waiting: dict[int, int] = {}
    while pending:
        if (k := pending.pop()) not in waiting:
            names = reads(nodes[k]) - {""}
            sources = {makers[name] for name in names if name in makers}
            used |= names
            waiting[k] = len(sources)
            pending += sources
            for source in sources:
                readers[source].append(k)
    ready, ordered = sorted(k for k, count in waiting.items() if not count), []
    while ready:
        ordered.append(nodes[k := heapq.heappop(ready)])
        for reader in readers[k]:
            waiting[reader] -= 1
            if not waiting[reader]:
                heapq.heappush(ready, reader)
    if len(ordered) < len(waiting):
        raise Refused("its nodes form a cycle, so the model is damaged")
    return ordered, used
