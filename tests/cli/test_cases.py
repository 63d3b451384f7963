"""Runs the one-file cases in testdata/cli.

A case is a command line, then its files, each under a line `--- NAME`. `--- stdin` is the input, and `--- output` is
what it must print. GUARD_UPDATE=1 rewrites the output. The exit status is the first word of the case's name, so no
rewrite can turn a refusal into a pass.
"""

import os
import re
import shlex
import subprocess

import pytest

from tests.cli.support import ROOT, findings, run, write

STATUSES = {"pass": 0, "refuse": 1, "trouble": 2}
CASES = sorted((ROOT / "testdata/cli").glob("*.txt"))


class Case:
    def __init__(self, path):
        self.path = path
        self.status = STATUSES[path.name.split("-")[0]]
        self.setting, _, self.output = path.read_text().partition("--- output\n")
        command, *sections = re.split(r"^--- (.+)\n", self.setting, flags=re.M)
        self.arguments = shlex.split(command, comments=True)[1:]
        self.files = dict(zip(sections[::2], sections[1::2]))
        self.stdin = self.files.pop("stdin", "")

    def is_plain_check(self):
        return self.arguments[0] == "check" and self.status != 2 and "--format" not in self.arguments


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.path.stem)


each_case = each([Case(path) for path in CASES])
each_check = each([case for case in map(Case, CASES) if case.is_plain_check()])


@each_case
def test_prints_what_is_expected(guardc, tmp_path, case):
    write(tmp_path, case.files)
    result = run(guardc, *case.arguments, cwd=tmp_path, stdin=case.stdin, stderr=subprocess.STDOUT)
    assert result.returncode == case.status, result.stdout
    if os.environ.get("GUARD_UPDATE"):
        case.path.write_text(f"{case.setting}--- output\n{result.stdout}")
    else:
        assert result.stdout == case.output


@each_check
def test_every_format_gives_the_same_status_and_repeats_itself(guardc, tmp_path, case):
    write(tmp_path, case.files)
    for output_format in ["human", "short", "json", "sarif", "github"]:
        arguments = [*case.arguments, "--format", output_format]
        first, second = (run(guardc, *arguments, cwd=tmp_path, stdin=case.stdin) for _ in range(2))
        assert (first.returncode, first.stdout) == (case.status, second.stdout)
        assert "hunter2" not in first.stdout + first.stderr


@each_check
def test_findings_lie_inside_their_files_and_can_be_explained(guardc, tmp_path, case):
    write(tmp_path, case.files)
    found = findings(guardc, *case.arguments[1:], cwd=tmp_path, stdin=case.stdin)
    assert any(finding["severity"] == "error" for finding in found) == (case.status == 1)
    for finding in found:
        assert run(guardc, "explain", finding["rule"], cwd=tmp_path).returncode == 0
        for place in [finding, *(related for related in finding.get("related", []) if related["file"])]:
            lines = case.files.get(place["file"], case.stdin).split("\n")
            assert (1, 1) <= (place["line"], place["column"]) <= (place["end_line"], place["end_column"])
            assert place["end_column"] <= len(lines[place["end_line"] - 1]) + 1


@each_check
def test_files_saved_on_windows_under_an_awkward_path_get_the_same_report(guardc, tmp_path, case):
    def as_on_windows(text):
        return "\ufeff" + text.rstrip("\n").replace("\n", "\r\n")

    awkward = tmp_path / "mes données (v2) [x]"
    awkward.mkdir()
    write(awkward, {name: as_on_windows(text) for name, text in case.files.items()})
    result = run(guardc, *case.arguments, cwd=awkward, stdin=as_on_windows(case.stdin), stderr=subprocess.STDOUT)
    assert (result.returncode, result.stdout) == (case.status, Case(case.path).output)


@each([case for case in map(Case, CASES) if case.is_plain_check() and not case.stdin])
def test_fixes_settle_and_break_nothing(guardc, tmp_path, case):
    write(tmp_path, case.files)
    assert run(guardc, *case.arguments, "--fix", cwd=tmp_path).returncode <= case.status
    fixed = {name: (tmp_path / name).read_text() for name in case.files}
    run(guardc, *case.arguments, "--fix", cwd=tmp_path)
    assert {name: (tmp_path / name).read_text() for name in case.files} == fixed


@each([case for case in map(Case, CASES) if case.is_plain_check() and case.arguments[-1] == "app.kdl"])
def test_only_a_file_that_passes_yields_a_manifest(guardc, tmp_path, case):
    write(tmp_path, case.files)
    result = run(guardc, "compile", *case.arguments[1:], "-o", "out", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "out").exists()) == (case.status, case.status == 0), result.stderr
