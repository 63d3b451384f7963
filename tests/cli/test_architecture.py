import re

import pytest

from tests.cli.support import ROOT, run

# Each folder, and the folders directly beneath it. It may include those, and all that lies beneath them.
BENEATH = {
    "src/base": [],
    "src/model": ["src/base"],
    "src/manifest": ["src/base"],
    "grammar/kdl": ["src/base"],
    "grammar/guardfile": ["grammar/kdl", "src/model"],
    "grammar/sql": ["src/base"],
    "src/catalog": ["grammar/sql"],
    "src/resolve": ["src/catalog", "src/model"],
    "checks": ["src/catalog", "grammar/guardfile"],
    "src/compile": ["src/resolve", "checks", "src/manifest"],
    "src/report": ["checks"],
    "src/audit": ["src/compile", "src/report"],
    "src/lsp": ["src/compile", "src/report"],
    "src/guardc": ["src/audit", "src/lsp"],
    "src/drivers": ["src/manifest"],
    "src/runtime": ["src/drivers"],
    "src/guardrun": ["src/runtime"],
}
SOURCES = [
    path for top in ("src", "grammar", "checks") for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")
]


def folder_of(path):
    [folder] = [folder for folder in BENEATH if str(path).startswith(folder + "/")]
    return folder


def visible_from(folder):
    return {folder}.union(*map(visible_from, BENEATH[folder]))


@pytest.mark.parametrize("folder", BENEATH)
def test_includes_point_downwards(folder):
    own = [path for path in SOURCES if folder_of(path.relative_to(ROOT)) == folder]
    assert own
    wrong = [
        f"{path.name}: {included}"
        for path in own
        for included in re.findall(r'^#include "(.+)"', path.read_text(), re.M)
        if folder_of(included) not in visible_from(folder)
    ]
    assert wrong == []


def test_every_rule_in_the_code_is_registered(guardc):
    registered = {line.split()[0] for line in run(guardc, "explain", cwd=ROOT).stdout.splitlines()}
    emitted = re.compile(r'(?:\.rule =|constexpr Name \w+\{)\s*"([a-z0-9-]+)"')
    named = {rule for path in SOURCES for rule in emitted.findall(path.read_text())}
    assert len(named) > 5
    assert named - registered == set()


def test_every_rule_is_documented(guardc):
    manual = (guardc.parent / "man/guardc-rules.7").read_text().replace("\\-", "-")
    rules = [line.split()[0] for line in run(guardc, "explain", cwd=ROOT).stdout.splitlines()]
    assert rules == sorted(set(rules))
    for rule in rules:
        page = run(guardc, "explain", rule, cwd=ROOT).stdout
        assert re.fullmatch(rf"\w+\[{rule}\]: \S.+\n\n\S.+\n\nExample:\n\n +\S.*\n\nHow to fix it:\n\n\S.+", page, re.S)
        assert f"{rule} (" in manual
