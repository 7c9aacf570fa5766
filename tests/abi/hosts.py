"""Builds a batch with gcc, binds it, and runs it from each host."""

import shutil
import sys
from array import array
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bindgen.api import pipeline
from bindgen.api.source import Source
from bindgen.backends.java.raw import raw_files as java_files
from bindgen.backends.python.project import project_files as python_runtime
from bindgen.backends.python.raw import raw_files as python_files
from bindgen.backends.rust.raw import raw_files as rust_files
from bindgen.backends.rust.raw.records import Records
from bindgen.backends.rust.raw.types import Types
from bindgen.lower import abi
from bindgen.model import ctype as c
from tests.abi import programs
from tests.support.java import TRANSPORTS, compile_project, run_main, write_files
from tests.support.native import shared_library
from tests.support.process import run

DRIVERS = Path(__file__).parent / "drivers"
HOSTS = (*TRANSPORTS, "rust", "python")


class Bound:
    """A batch's library and raw layers. `called_back` has the signatures that each host can implement."""

    def __init__(self, batch, folder):
        self.batch, self.folder = batch, folder
        sources = {"abi.h": programs.header(batch), "abi.c": programs.library(batch)}
        write_files(folder, {**sources, "tape": array("Q", batch.tape).tobytes()})
        self.plan, _ = pipeline.run(Source([folder / "abi.h"], "abi", "abi"))
        header, native = self.plan.api.header, self.plan.native
        self._types = Types(header)
        pointers = {
            each.index: c.callee_of(header.typedefs[f"callback{each.index}"].type)
            for each in batch.signatures
        }
        portable = {index for index, each in pointers.items() if not abi.obstacle(each, header)}
        self.called_back = dict.fromkeys(HOSTS, portable)
        self.called_back["rust"] = {index for index, each in pointers.items() if self._types.callable(each)}
        write_files(folder, {"table": programs.table(batch, portable), **native.shim_files})
        flags = (
            "-O0",
            "-g0",
            "-w",
            "-Wno-psabi",
            "-Wno-packed-bitfield-compat",
            f"-I{DRIVERS}",
            f"-I{folder}",
        )
        shared_library(folder / "libabi.so", folder / "abi.c", flags=flags)
        shared_library(folder / "libabi_shim.so", folder / native.shim_path, flags=flags)
        self._how = {"cwd": folder, "env": {"LD_LIBRARY_PATH": folder, "PYTHONPATH": "src"}, "status": None}

    def build(self):
        with ThreadPoolExecutor(2) as pool:
            for job in [pool.submit(each) for each in (self._java, self._rust, self._python)]:
                job.result()
        return self

    def _java(self):
        files = java_files(self.plan.api.library, self.plan.api.header, self.plan.native)
        files = {path: text for path, text in files.items() if "/raw/" in path or "/internal/" in path}
        files["src/main/java/Driver.java"] = (DRIVERS / "Driver.java").read_text()
        compile_project(write_files(self.folder / "java", files), self.folder / "classes")

    def _rust(self):
        files = rust_files(self.plan, self._types, Records(self._types), lazy=False)
        files["src/calls.rs"] = programs.rust(self.batch, self.plan.api.header, self.called_back["rust"])
        source = shutil.copy(DRIVERS / "driver.rs", write_files(self.folder / "rust", files) / "src")
        link = ("-L.", "-labi", "-labi_shim")
        quick = ("-Cdebug-assertions=off", "-Cpanic=abort", "--cap-lints=allow")
        run("rustc", "--edition=2024", *quick, source, *link, cwd=self.folder)

    def _python(self):
        files = {f"src/abi/{path}": text for path, text in python_files(self.plan).items()}
        write_files(self.folder, python_runtime(self.plan.api) | files)

    def faults(self, host):
        """What went wrong from this host, each with its signature."""
        if host in TRANSPORTS:
            how = {"classpath": [self.folder / "classes"], "name": "abi", "transport": host, **self._how}
            done = run_main("Driver", options=["-XX:TieredStopAtLevel=1"], **how)
        else:
            command = [self.folder / "driver"] if host == "rust" else [sys.executable, DRIVERS / "driver.py"]
            done = run(*command, **self._how)
        rows = [line.split(maxsplit=2) for line in done.stdout.splitlines() if line.strip()]
        wrong = {int(row[1]): f"mismatch {row[2]}" for row in reversed(rows) if row[0] == "mismatch"}
        last = next((int(row[1]) for row in reversed(rows) if row[0] == "at"), 0)
        if done.returncode or rows[-1:] != [self._totals(host)]:
            wrong[last] = f"ended with status {done.returncode} and {rows[-1:]}\n{done.stderr[:2000]}"
        return [f"{host}: {fault}\n{self._shown(index)}" for index, fault in sorted(wrong.items())]

    def _totals(self, host):
        """How many words C and the host must each have compared."""
        calls = self.batch.signatures
        callbacks = [each for each in calls if each.index in self.called_back[host]]
        in_c = sum(each.sent for each in calls) + sum(each.returned for each in callbacks)
        in_host = sum(each.returned for each in calls) + sum(each.sent for each in callbacks)
        return ["checked", str(in_c), str(in_host)]

    def _shown(self, index):
        signature = self.batch.signatures[index]
        records = {getattr(each, "definition", "") for each in (*signature.params, signature.result)}
        prototype = programs.prototype(signature, f"f{index}")
        return "\n".join([*sorted(records - {""}), f"{prototype}; /* from word {signature.start} */"])
