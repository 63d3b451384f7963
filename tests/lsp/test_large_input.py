"""Shapes that are answered at once in linear time, and would take minutes in quadratic time."""

import json
import random
import re
import subprocess

LEAK = 'can get %s { sql { statement "SELECT password_hash FROM users"; }; };'
WRAP = 'wrap shop { database pgx { value env "DSN"; }; %s }'


def insertion(line, character, text):
    position = {"line": line, "character": character}
    return {"range": {"start": position, "end": position}, "text": text}


def change(editor, path, edits):
    editor.notify("textDocument/didChange", {"textDocument": {"uri": path.as_uri()}, "contentChanges": edits})


def units(text):
    return len(text.encode("utf-16-le")) // 2


def starts(editor, path):
    editor.rules(path)
    return [finding["range"]["start"] for finding in editor.diagnostics[path.as_uri()]]


def test_many_edits_all_over_a_long_line(editor, project):
    path, count, rng = project / "a.mcp.kdl", 100000, random.Random(1)
    text = f"/*{'é' * 1000000}*/" + WRAP % (LEAK % "a")
    editor.open(path, text)
    change(editor, path, [insertion(0, rng.randrange(2, 1000000), "é") for _ in range(count)])
    assert starts(editor, path) == [{"line": 0, "character": text.index("password_hash") + count}]


def test_edits_agree_with_those_of_a_plain_string(editor, project):
    """Each node of the file is a symbol, so the outline shows all of its text."""
    path, rng = project / "a.kdl", random.Random(2)
    parts = ["a", "bb", "é", "🙂", "\n", "\r", "\r\n"]
    text = "".join(rng.choices(parts, k=3000))
    at = editor.open(path, text)

    def place():
        """An offset, and its position. That of a line's end may lie past it."""
        lines = list(re.finditer(r"(?:^|(?<=\n)|(?<=\r)(?!\n))[^\r\n]*", text))
        number = rng.randrange(len(lines))
        line = lines[number]
        size = rng.randint(0, len(line[0]))
        excess = rng.choice([0, 5]) if size == len(line[0]) else 0
        return line.start() + size, {"line": number, "character": units(line[0][:size]) + excess}

    for _ in range(20):
        edits = []
        for _ in range(rng.randint(1, 30)):
            begin, start = place()
            end, stop = min([place() for _ in range(4)], key=lambda other: abs(other[0] - begin))
            new = "".join(rng.choices(parts, k=rng.choice([0, 1, 2, 600])))
            edits.append({"range": {"start": start, "end": stop}, "text": new})
            text = text[:begin] + new + text[max(begin, end):]
        change(editor, path, edits)
        symbols = editor.request("textDocument/documentSymbol", at)["result"]
        assert [symbol["name"] for symbol in symbols] == text.split()


def test_an_object_of_many_objects(editor):
    assert editor.request("nothing", {str(i): {} for i in range(300000)})["error"]["code"] == -32601


def test_many_findings_at_the_end_of_a_long_line(editor, project):
    path = project / "a.mcp.kdl"
    start = f"/*{'🙂é' * 2000000}*/"
    rest = WRAP % "".join(LEAK % f"g{i}" for i in range(1000))
    editor.open(path, start + rest)
    before = units(start)
    assert [position["character"] for position in starts(editor, path)] == [
        before + found.start() for found in re.finditer("password_hash", rest)]


def test_many_open_documents(guardc, project):
    uris = [(project / f"{i}.mcp.kdl").as_uri() for i in range(5000)]
    messages = [{"id": 1, "method": "initialize"}]
    text = WRAP % (LEAK % "a")
    messages += [{"method": "textDocument/didOpen", "params": {"textDocument": {"uri": uri, "text": text}}}
                 for uri in uris]
    for uri in uris[:100]:
        messages += [{"id": 2, "method": "nothing"},
                     {"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}}]
    messages += [{"id": 3, "method": "shutdown"}, {"method": "exit"}]
    framed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in map(json.dumps, messages))
    output = subprocess.run([guardc, "lsp", "--policy", "policy.kdl"], cwd=project, input=framed.encode(),
                            stdout=subprocess.PIPE, check=True, timeout=120).stdout
    replies = map(json.loads, re.split(rb"Content-Length: \d+\r\n\r\n", output)[1:])
    latest = {reply["params"]["uri"]: len(reply["params"]["diagnostics"]) for reply in replies if "params" in reply}
    assert latest == dict.fromkeys(uris[:100], 0) | dict.fromkeys(uris[100:], 1)


def test_a_huge_position_is_the_end(editor, project):
    path = project / "a.mcp.kdl"
    for huge in (1 << 32, 1.8e300):
        editor.open(path, 'wrap w { database postgres { value env DSN }; can get it { sql { statement "SELECT 1" } }')
        change(editor, path, [insertion(0, huge, " }")])
        assert editor.rules(path) == []
