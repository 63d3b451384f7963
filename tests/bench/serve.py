"""Times `guardrun serve` beside MCP Toolbox, and `guardrun call`, on point lookups. Prints Markdown tables.

    python3 -m tests.bench.serve --build build --toolbox PATH/TO/toolbox

Each server is held to one core, and the client and PostgreSQL to another. For one figure all three share a core.
"""

import argparse
import contextlib
import json
import os
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tests.bench.measure import print_table
from tests.support.servers import ROOT, Postgres

ROWS = 10_000
TABLE = "CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT, age INTEGER);"
FILL = (f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS}) "
        "INSERT INTO users SELECT i, 'user ' || i, i % 90 FROM n;")
SERVER_CORE, CLIENT_CORE = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))
Command = list[str | Path]


class Database(NamedTuple):
    engine: str
    dsn: str
    toolbox_source: dict[str, Any]


class Load(NamedTuple):
    calls_a_second: float
    cpu_microseconds: float
    peak_mib: float


def statement(number: int) -> str:
    return f"SELECT id, name, age FROM users WHERE id = $1 AND age <> {100 + number}"


def compile_manifest(build: Path, folder: Path, database: Database, tools: int) -> Path:
    grants = "".join(f'can get user{i} {{ sql {{ statement "{statement(i)}"; '
                     'param "id" type="integer" required=#true; }; }\n' for i in range(tools))
    source = folder / f"{database.engine}-{tools}.kdl"
    (folder / "schema.sql").write_text(TABLE)
    source.write_text(f'schema "schema.sql"\nwrap ward mcp bench {{\n'
                      f'database {database.engine} {{ value literal "{database.dsn}"; }}\n{grants}}}\n')
    manifest = source.with_suffix(".manifest")
    subprocess.run([build / "guardc", "compile", source, "-o", manifest], check=True, stdout=subprocess.DEVNULL)
    return manifest


def toolbox_command(toolbox: Path, folder: Path, database: Database, tools: int) -> Command:
    documents: list[dict[str, Any]] = [{"kind": "source", "name": "db", "type": database.engine,
                                        **database.toolbox_source}]
    documents += [{"kind": "tool", "name": f"get_user{i}", "type": f"{database.engine}-sql", "source": "db",
                   "description": "Get a user", "statement": statement(i),
                   "parameters": [{"name": "id", "type": "integer", "description": "The id"}]} for i in range(tools)]
    config = folder / f"{database.engine}-{tools}.yaml"
    config.write_text("\n---\n".join("\n".join(f"{key}: {json.dumps(value)}" for key, value in document.items())
                                     for document in documents))
    return [toolbox, "--stdio", "--config", config, "--disable-version-check", "--disable-reload", "--log-level=error"]


def message(method: str, params: dict[str, Any], **more: int) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **more, "method": method, "params": params}).encode() + b"\n"


def lookup(number: int) -> bytes:
    return message("tools/call", {"name": "get_user0", "arguments": {"id": number % ROWS + 1}}, id=number + 1)


class Session:
    """A server that has been through the handshake and answered one lookup."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.pid, self.input, self.output = process.pid, process.stdin.fileno(), process.stdout
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        os.write(self.input, message("initialize", hello, id=0))
        self.output.readline()
        os.write(self.input, message("notifications/initialized", {}))
        self.exchange(lookup(0), 1)

    def exchange(self, requests: bytes, count: int) -> None:
        os.write(self.input, requests)
        for _ in range(count):
            reply = self.output.readline()
            if b"user " not in reply:
                raise RuntimeError(f"a lookup failed: {reply!r}")

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def load(self, calls: int, at_once: int) -> Load:
        batches = [b"".join(lookup(first + i) for i in range(at_once)) for first in range(0, ROWS, at_once)]
        cpu, start = self.cpu_seconds(), time.perf_counter()
        for i in range(calls // at_once):
            self.exchange(batches[i % len(batches)], at_once)
        seconds = time.perf_counter() - start
        peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]
        return Load(calls / seconds, (self.cpu_seconds() - cpu) / calls * 1e6, int(peak_kib) / 1024)


@contextlib.contextmanager
def serving(command: Command, core: int = SERVER_CORE) -> Iterator[Session]:
    # The child inherits the affinity.
    os.sched_setaffinity(0, [core])
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.sched_setaffinity(0, [CLIENT_CORE])
        try:
            yield Session(process)
        finally:
            process.kill()


def first_answer_ms(command: Command, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        with serving(command):
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def call_ms(command: Command, runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def measure(few_tools: Command, many_tools: Command, calls: int, runs: int) -> dict[str, float]:
    with serving(many_tools) as session:
        in_turn, in_batches = session.load(calls, 1), session.load(calls, 20)
    with serving(many_tools, CLIENT_CORE) as session:
        on_one_core = session.load(calls, 1)
    return {
        "first answer, 10 tools (ms)": first_answer_ms(few_tools, runs),
        "first answer, 1,000 tools (ms)": first_answer_ms(many_tools, runs),
        "calls a second, one at a time": in_turn.calls_a_second,
        "calls a second, one at a time, all on one core": on_one_core.calls_a_second,
        "calls a second, 20 at a time": in_batches.calls_a_second,
        "server CPU a call, one at a time (µs)": in_turn.cpu_microseconds,
        "peak memory, 1,000 tools (MiB)": in_batches.peak_mib,
    }


def compare(options: argparse.Namespace, folder: Path, database: Database) -> None:
    manifests = [compile_manifest(options.build, folder, database, tools) for tools in (10, 1000)]
    ours: list[Command] = [[options.build / "guardrun", "serve", manifest] for manifest in manifests]
    theirs = [toolbox_command(options.toolbox, folder, database, tools) for tools in (10, 1000)]
    our, their = (measure(few, many, options.calls, options.runs) for few, many in (ours, theirs))
    rows = []
    for name in our:
        lead, digits = (our[name] / their[name], 0) if name.startswith("calls") else (their[name] / our[name], 1)
        rows.append([name, f"{our[name]:,.{digits}f}", f"{their[name]:,.{digits}f}", f"{lead:.1f}x"])
    print_table([f"`serve`, {database.engine}", "guardrun", "MCP Toolbox", "lead"], rows)


def scale(options: argparse.Namespace, folder: Path, database: Database) -> None:
    guardrun = options.build / "guardrun"
    rows = []
    for tools in options.sizes:
        manifest = compile_manifest(options.build, folder, database, tools)
        call = call_ms([guardrun, "call", manifest, "get_user0", '{"id": 1}'], options.runs)
        first_answer = first_answer_ms([guardrun, "serve", manifest], options.runs)
        rows.append([f"{tools:,}", f"{call:.1f}", f"{first_answer:.1f}"])
    print_table(["tools, sqlite", "`call`, whole process (ms)", "`serve`, first answer (ms)"], rows)
    with serving([guardrun, "serve", compile_manifest(options.build, folder, database, 10)]) as session:
        early, late = session.load(ROWS, 20), session.load(options.soak, 20)
    print_table(["calls, sqlite", "peak memory (MiB)"],
                [[f"{ROWS:,}", f"{early.peak_mib:.1f}"], [f"{ROWS + options.soak:,}", f"{late.peak_mib:.1f}"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--toolbox", type=Path, required=True, help="the native binary of npm's @toolbox-sdk/server")
    parser.add_argument("--calls", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--soak", type=int, default=1_000_000)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 10_000, 100_000])
    options = parser.parse_args()
    os.sched_setaffinity(0, [CLIENT_CORE])

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = str(folder / "bench.db")
        with contextlib.closing(sqlite3.connect(file)) as connection:
            connection.executescript(TABLE + FILL)
        sqlite = Database("sqlite", file, {"database": file})
        compare(options, folder, sqlite)
        scale(options, folder, sqlite)
        server: Any = Postgres
        with server() as postgres:
            postgres.execute(TABLE + FILL + "ANALYZE users")
            source = {"host": "localhost", "port": "5432", "database": "postgres", "user": "postgres", "password": "-",
                      "queryParams": {"host": str(postgres.folder)}}
            compare(options, folder, Database("postgres", postgres.dsn("postgres"), source))


if __name__ == "__main__":
    main()
