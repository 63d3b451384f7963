"""Times the language server as an editor sees it."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

from tests.bench.inputs import Project

MOST_EDITS = 41
EDITING_SECONDS = 1.0


class Waits(NamedTuple):
    first_ms: float  # from the start of the process to the first diagnostics
    edit_ms: float
    mib: float


class Editor:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def send(self, method: str, params: dict[str, Any], **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().partition(b":")[2])
        while self.output.readline().strip():
            pass
        return json.loads(self.output.read(length))

    def await_errors(self, uri: str, expected: bool) -> None:
        while (params := self.receive().get("params", {})).get("uri") != uri:
            pass
        if any(found["severity"] == 1 for found in params["diagnostics"]) != expected:
            raise SystemExit(f"unexpected diagnostics: {params['diagnostics'][:2]}")


def waits(guardc: Path, project: Project) -> Waits:
    """Each edit breaks the first statement, or mends it."""
    uri = (project.folder / "edited.kdl").as_uri()
    text = f'schema "schema"\n{(project.folder / "policy.kdl").read_text()}{project.guardfiles[0].read_text()}'
    before = text[:text.index('statement "')].split("\n")
    line, column = len(before) - 1, len(before[-1]) + len('statement "')

    start = time.perf_counter()
    with subprocess.Popen([guardc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        editor = Editor(process)
        editor.send("initialize", {"rootUri": project.folder.as_uri(), "capabilities": {}}, id=1)
        editor.receive()
        editor.send("initialized", {})
        editor.send("textDocument/didOpen",
                    {"textDocument": {"uri": uri, "languageId": "kdl", "version": 0, "text": text}})
        editor.await_errors(uri, False)
        first = time.perf_counter() - start

        edits: list[float] = []
        while len(edits) < MOST_EDITS and sum(edits) < EDITING_SECONDS:
            breaks = len(edits) % 2 == 0
            span = {"start": {"line": line, "character": column},
                    "end": {"line": line, "character": column + (0 if breaks else 1)}}
            start = time.perf_counter()
            editor.send("textDocument/didChange", {"textDocument": {"uri": uri, "version": len(edits) + 1},
                                                   "contentChanges": [{"range": span, "text": "x" if breaks else ""}]})
            editor.await_errors(uri, breaks)
            edits.append(time.perf_counter() - start)
        peak_kib = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    return Waits(first * 1000, statistics.median(edits) * 1000, int(peak_kib) / 1024)
