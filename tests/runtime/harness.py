"""Compiles guardfiles against throwaway databases, and talks to guardrun as its callers do."""

import contextlib
import itertools
import json
import os
import re
import sqlite3
import subprocess
import time

import jsonschema

ENGINES = ["sqlite", "postgres", "mariadb", "mysql"]
SERVER_ENGINES = ENGINES[1:]
STATELESS_META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def grant(name, statement, *params, extra=""):
    """A param is `name:type`, then any KDL."""
    verb, resource = name.split("_", 1)
    lines = [re.sub(r"^(\w+):(\w+)", r'param "\1" type="\2"', param) for param in params]
    body = "\n".join([f"statement {json.dumps(statement, ensure_ascii=False)}", *lines, extra])
    return f"can {verb} {resource} {{\nsql {{\n{body}\n}}\n}}\n"


class Database:
    names = (f"runtime_{number}" for number in itertools.count())

    def __init__(self, engine, server, folder, programs):
        self.engine, self.server, self.folder = engine, server, folder
        self.guardc, self.guardrun = programs
        self.name = next(self.names)
        self.ddl = ""
        if server:
            server.create_database(self.name)
        self.dsn = server.dsn(self.name) if server else str(folder / "app.db")

    def pick(self, **by_engine):
        """MariaDB takes MySQL's choice unless it has its own, and any engine takes `other`."""
        family = "mysql" if self.engine == "mariadb" else self.engine
        return next(by_engine[key] for key in (self.engine, family, "other") if key in by_engine)

    def connect(self):
        if self.server:
            return self.server.connect(self.name)
        return sqlite3.connect(self.dsn, isolation_level=None, check_same_thread=False)

    def execute(self, sql):
        if self.server:
            return self.server.execute(sql, self.name)
        with contextlib.closing(self.connect()) as connection:
            return connection.execute(sql).fetchall() if sql.startswith("SELECT") else connection.executescript(sql)

    def scalar(self, sql):
        return self.execute(sql)[0][0]

    def create(self, ddl, rows=""):
        """`SERIAL_KEY` is the engine's generated primary key."""
        key = self.pick(sqlite="INTEGER PRIMARY KEY", postgres="serial PRIMARY KEY",
                        mysql="INT AUTO_INCREMENT PRIMARY KEY")
        ddl = ddl.replace("SERIAL_KEY", key)
        self.ddl += ddl
        self.execute(ddl + rows)

    def tool(self, name, statement, *params, extra=""):
        """As `grant`, with each `?` numbered for PostgreSQL."""
        if self.engine == "postgres":
            numbers = itertools.count(1)
            statement = re.sub(r"\?", lambda _: f"${next(numbers)}", statement)
        return grant(name, statement, *params, extra=extra)

    def compile(self, *grants, policy=None, siblings="", schema=True, dsn='value env "DSN"'):
        (self.folder / "schema.sql").write_text(self.ddl)
        source = self.folder / "app.kdl"
        source.write_text(
            ('schema "schema.sql"\n' if schema and self.ddl else "")
            + (f"policy {{\n{policy}\n}}\n" if policy is not None else "")
            + f"{siblings}\nwrap ward mcp shop {{\ndatabase {self.engine} {{ {dsn} }}\n{''.join(grants)}}}\n"
        )
        manifest = self.folder / f"{next(self.names)}.manifest"
        done = subprocess.run([self.guardc, "compile", source, "-o", manifest], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return App(self.guardrun, manifest, {"DSN": self.dsn}, digest=done.stdout.split()[0])

    def running_statements(self, fragment):
        listing = self.pick(postgres="SELECT query FROM pg_stat_activity WHERE state = 'active'",
                            mysql="SELECT info FROM information_schema.processlist")
        return sum(fragment in (text or "") for text, in self.execute(listing))

    @contextlib.contextmanager
    def locking(self, table, row_id):
        """Makes any write to that row wait."""
        with contextlib.closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute("BEGIN")
            cursor.execute(f"UPDATE {table} SET id = id WHERE id = {row_id}")
            yield


class App:
    def __init__(self, guardrun, manifest, env, digest):
        self.guardrun, self.manifest, self.env, self.digest = guardrun, manifest, env, digest
        self.wrapper = []

    def command(self, verb, *arguments):
        return [*self.wrapper, self.guardrun, verb, self.manifest, *arguments]

    def run(self, verb, *arguments, input=None, **env):
        return subprocess.run(self.command(verb, *arguments), input=input, env=os.environ | self.env | env,
                              capture_output=True, text=True, timeout=120)

    def call(self, tool, arguments=None, *options, **env):
        done = self.run("call", tool, json.dumps(arguments or {}), *options, **env)
        assert done.stderr == ""
        result = json.loads(done.stdout)
        assert done.returncode == (1 if "error" in result else 0)
        return result

    @contextlib.contextmanager
    def serve(self, *options, **env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(self.command("serve", *options), env=os.environ | self.env | env, **pipes) as process:
            try:
                yield Client(process)
                process.stdin.close()
                assert process.wait(120) == 0
            finally:
                process.kill()

    @contextlib.contextmanager
    def serve_http(self, *options, address="127.0.0.1:0", **env):
        """Gives the URL."""
        command = self.command("serve", "--http", address, *options)
        # ThreadSanitizer cannot see how the packaged cpp-httplib guards its static variables.
        env = {"TSAN_OPTIONS": "ignore_noninstrumented_modules=1"} | env
        with subprocess.Popen(command, env=os.environ | self.env | env, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process.stderr.readline().split()[-1]
                process.terminate()
                assert process.wait(120) == 0
            finally:
                process.kill()


class Client:
    """MCP over standard input and output. Each tool result is held to that tool's output schema."""

    def __init__(self, process):
        self.process = process
        self.ids = itertools.count(1)
        self.early = {}
        self.tool_of = {}
        self.tools = {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def send(self, method, params=None):
        number = next(self.ids)
        self.write(json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params or {}}).encode())
        return number

    def reply_to(self, number):
        while number not in self.early:
            reply = self.read()
            self.early[reply["id"]] = reply
        return self.early.pop(number)

    def request(self, method, params=None):
        return self.reply_to(self.send(method, params))

    def start(self, tool, /, **arguments):
        number = self.send("tools/call", {"name": tool, "arguments": arguments})
        self.tool_of[number] = tool
        return number

    def result_of(self, number):
        result = self.reply_to(number)["result"]
        content = result["structuredContent"]
        assert json.loads(result["content"][0]["text"]) == content
        assert result["isError"] == ("error" in content)
        jsonschema.Draft202012Validator(self.tools[self.tool_of[number]]["outputSchema"]).validate(content)
        return content

    def call(self, tool, /, **arguments):
        return self.result_of(self.start(tool, **arguments))

    def rows(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert "rows" in result, result
        return result["rows"]

    def ids_from(self, tool, /, **arguments):
        return [row["id"] for row in self.rows(tool, **arguments)]

    def unread_replies(self):
        """Ends the input, and gives the replies that nobody has asked for."""
        self.process.stdin.close()
        return [*self.early.values(), *map(json.loads, self.process.stdout)]

    def peak_memory_kib(self):
        with open(f"/proc/{self.process.pid}/status") as status:
            return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])


def code_of(result):
    return result.get("error", {}).get("code", result)
