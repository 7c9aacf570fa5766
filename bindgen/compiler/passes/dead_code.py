"""Removing what no output or check needs."""

from collections import defaultdict

from bindgen.compiler.ir import statements as s
from bindgen.compiler.ir.expr import Expr


def remove_dead_code(program: s.Program) -> None:
    writers: dict[Expr | None, list[s.Statement]] = defaultdict(list)
    needs: dict[s.Statement, list[s.Statement]] = defaultdict(list)

    def survey(block: s.Block, parent: s.Statement | None, loop: s.Statement | None) -> None:
        for statement in block:
            writers[statement.written].append(statement)
            needs[statement] += [parent] if parent else []
            if isinstance(statement, s.Break) and loop:
                needs[loop].append(statement)
            for inner in statement.blocks:
                survey(inner, statement, statement if isinstance(statement, s.For) else loop)

    survey(program.body, None, None)
    pending: list[s.Statement] = [each for each in writers[None] if isinstance(each, s.Check)]
    pending += [statement for each in program.results for statement in writers.pop(each, ())]
    live = set()
    while pending:
        if (statement := pending.pop()) not in live:
            live.add(statement)
            pending += needs[statement]
            pending += [writer for each in statement.reads for writer in writers.pop(each, ())]
    for block in s.all_blocks(program.body):
        block[:] = [statement for statement in block if statement in live]
