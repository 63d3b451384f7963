"""Writes small guardfiles, and runs guardc on them."""

import json
import subprocess

from tests.conformance.conformance import DRIVERS, kdl_string


def tool(statement, params="", name="list things", more=""):
    return f"can {name} {{\nsql {{\nstatement {kdl_string(statement)}\n{params}\n}}\n{more}\n}}\n"


def guardfile(*tools, dialect="postgres", top="", dsn='env "DSN"'):
    return f'{top}\nwrap ward mcp shop {{\ndatabase {DRIVERS[dialect]} {{ value {dsn} }}\n{"".join(tools)}}}\n'


def with_http(text):
    return text.replace("wrap ward mcp shop {", 'wrap ward mcp shop {\nbase-url "https://example.com"\nauth none\n'
                        'can get status { path "/status" }')


class Folder:
    """A working directory for guardc."""

    def __init__(self, guardc, path):
        self.guardc, self.path = guardc, path

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def read(self, name):
        return (self.path / name).read_bytes()

    def run(self, *arguments, status=0, **options):
        run = subprocess.run([self.guardc, *arguments], cwd=self.path, capture_output=True, text=True, **options)
        assert run.returncode == status, run.stdout + run.stderr
        return run

    def inspect(self, text, *options):
        return json.loads(self.run("inspect", self.write("app.mcp.kdl", text), "--json", *options).stdout)

    def compile(self, text, *options, status=0):
        return self.run("compile", self.write("app.mcp.kdl", text), "-o", "app.manifest", *options, status=status)
