import json
import os
import select
import subprocess

import pytest

SCHEMA = """CREATE TABLE users (
    id integer PRIMARY KEY,
    email text NOT NULL,
    "displayName" text,
    password_hash text
);
CREATE TABLE orders (id integer PRIMARY KEY, user_id integer, total numeric);
CREATE TABLE secrets (id integer);
"""
POLICY = 'policy {\n    table secrets none\n    deny-column "users.password_hash"\n}\n'


class Client:
    """Just enough of an editor. A request is answered only after the diagnostics of all earlier edits."""

    def __init__(self, command, folder):
        self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.diagnostics = {}
        self.last_id = 0

    def send_raw(self, body):
        data = memoryview(b"Content-Length: %d\r\n\r\n" % len(body) + body)
        while data:
            data = data[os.write(self.process.stdin.fileno(), data[:65536]):]

    def notify(self, method, params=None):
        self.send_raw(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def receive(self):
        assert select.select([self.process.stdout], [], [], 60)[0], "the server sent nothing"
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        body = b""
        while len(body) < length:
            body += self.process.stdout.read(length - len(body))
        message = json.loads(body)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def request(self, method, params=None):
        self.last_id += 1
        self.send_raw(json.dumps({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).encode())
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message

    def open(self, path, text):
        """`‸` in the text is the cursor. Gives the params of a request there."""
        before = text.split("‸")[0].split("\n")
        document = {"uri": path.as_uri(), "languageId": "kdl", "version": 1, "text": text.replace("‸", "")}
        self.notify("textDocument/didOpen", {"textDocument": document})
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        return {"textDocument": {"uri": path.as_uri()}, "position": position}

    def rules(self, path):
        self.request("textDocument/documentSymbol", {"textDocument": {"uri": path.as_uri()}})
        return [finding["code"] for finding in self.diagnostics[path.as_uri()]]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my café"
    (folder / "migrations").mkdir(parents=True)
    (folder / "migrations/001_start.sql").write_text(SCHEMA)
    (folder / "policy.kdl").write_text(POLICY)
    return folder


@pytest.fixture
def editor(guardc, project):
    client = Client([guardc, "lsp", "--policy", "policy.kdl", "--schema", "migrations"], project)
    client.request("initialize", {"capabilities": {}})
    client.notify("initialized", {})
    yield client
    client.request("shutdown")
    client.notify("exit")
    assert client.process.wait() == 0
