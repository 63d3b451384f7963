"""Runs the `console` blocks of the README and the docs, and compares their output.

Each page gets one shell in a copy of docs/example. A block such as ```kdl app.mcp.kdl is first written to that file.
In expected output, a line `...` stands for any lines, and `...` within a line for any text.
"""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.cli.support import EXAMPLE, ROOT, fenced_blocks, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SEPARATOR = "\x1e"


def steps_of(page):
    """Each command, and the output that it should give."""
    for language, name, text in fenced_blocks(page):
        if name:
            path = shlex.quote(name)
            yield f'mkdir -p "$(dirname {path})" && printf %s {shlex.quote(text)} >{path}', ""
        elif language == "console":
            parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", text, flags=re.M)
            assert parts[0] == "", f"a console block starts with a command, not {parts[0]!r}"
            yield from zip(parts[1::2], parts[2::2])


def pattern_for(expected):
    return "".join(
        r"(?:.*\n)*?" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
        for line in expected.rstrip("\n").split("\n")
    )


def has_console(page):
    return any(language == "console" for language, _, _ in fenced_blocks(page))


@pytest.mark.parametrize("page", filter(has_console, PAGES), ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(guardc, tmp_path, page):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    steps = list(steps_of(page))
    # The status passes through the separator, for `echo $?`.
    script = "".join(f"{command}\nstatus=$?; printf {SEPARATOR}; (exit $status)\n" for command, _ in steps)
    environment = {**os.environ, "PATH": f"{guardc.parent}:{os.environ['PATH']}"}
    outputs = run("bash", "-c", script, cwd=folder, env=environment, stderr=subprocess.STDOUT).stdout.split(SEPARATOR)
    for (command, expected), output in zip(steps, outputs[:-1], strict=True):
        if not re.fullmatch(pattern_for(expected), output.rstrip("\n") + "\n"):
            assert output == expected, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
