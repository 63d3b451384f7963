"""What the tests of the command line share."""

import json
import re
import subprocess

from tests.support.servers import ROOT

EXAMPLE = ROOT / "docs/example"


def run(program, *arguments, cwd, stdin="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([program, *arguments], cwd=cwd, input=stdin, encoding="utf-8", **options)


def findings(guardc, *arguments, cwd, stdin=""):
    return json.loads(run(guardc, "check", "--format", "json", *arguments, cwd=cwd, stdin=stdin).stdout)["diagnostics"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def guardfile(*statements, driver="pgx", head=""):
    grants = "".join(
        f"    can list t{i} {{ sql {{ statement {json.dumps(sql, ensure_ascii=False)} }} }}\n"
        for i, sql in enumerate(statements)
    )
    return f'{head}wrap ward mcp app {{\n    database {driver} {{ value env "DSN" }}\n{grants}}}\n'


def fenced_blocks(page):
    """The (language, file name or None, text) of each fenced block in a Markdown file."""
    blocks = re.findall(r"^```(\w*)(?: (\S+))?\n(.*?)^```$", page.read_text(), re.M | re.S)
    return [(language, name or None, text) for language, name, text in blocks]
