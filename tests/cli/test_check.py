import json
import os
import pty
import random
import resource
import subprocess

import pytest

from tests.cli.support import EXAMPLE, findings, guardfile, run, write

GOOD = guardfile("SELECT 1")
BAD = guardfile("DROP TABLE t")
FIXABLE = """// kept
wrap ward mcp app {
\tdatabase pgx { value env "DSN" }   // and this
\tcan list t { sql { statement "SELECT 1"; max-rows 5 } }
}
"""


def test_a_walk_ignores_exactly_what_git_ignores(guardc, tmp_path):
    generator = random.Random(7)
    folders = ["", "a/", "b/", "a/b/", "a/b/c/", "b/a/", "é x/", ".hidden/", "a/x.kdl.d/"]
    names = ["x.kdl", "y.kdl", "#z.kdl", "!w.kdl"]
    patterns = ["a", "b/", "/b", "a/b", "**/b", "a/**", "a/**/x.kdl", "*.kdl", "x.*", "/x.kdl", "[xy].kdl", "[!x].kdl",
                "?.kdl", "*", "*/", "*/x.kdl", "é x", "y.kdl  ", "\\#z.kdl", "#z.kdl", "\\!w.kdl", "x.kdl/", "**",
                "**/c/**", ".*", "a/*", "", "/"]
    write(tmp_path, {folder + name: BAD for folder in folders for name in names})
    run("git", "init", "-q", cwd=tmp_path, check=True)
    for _ in range(60):
        rules = {
            file: generator.choice(["\n", "\r\n"]).join(
                generator.choice(["", "", "!"]) + pattern
                for pattern in generator.sample(patterns, generator.randrange(4))
            )
            for file in [".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"]
        }
        write(tmp_path, rules)
        listed = run("git", "-c", "core.excludesFile=", "ls-files", "-zo", "--exclude-standard", "*.kdl", cwd=tmp_path)
        walked = run(guardc, "check", "--format", "short", cwd=tmp_path).stdout
        assert {line.split(":")[0] for line in walked.splitlines()} == set(listed.stdout.split("\0")[:-1]), rules


def test_a_walk_from_below_obeys_the_rules_above(guardc, tmp_path):
    write(tmp_path, {".git/HEAD": "", ".gitignore": "/sub/bad.kdl\n", "sub/bad.kdl": BAD, "sub/good.kdl": GOOD})
    assert run(guardc, "check", cwd=tmp_path / "sub").returncode == 0
    assert run(guardc, "check", "sub", cwd=tmp_path).returncode == 0
    assert run(guardc, "check", "sub", "sub/bad.kdl", cwd=tmp_path).returncode == 1


def test_a_walk_follows_links_to_files_only_and_checks_each_file_once(guardc, tmp_path):
    write(tmp_path, {"bad.txt": BAD, "sub/good.kdl": GOOD})
    (tmp_path / "sub/link.kdl").symlink_to("../bad.txt")
    (tmp_path / "sub/loop").symlink_to("..")
    os.mkfifo(tmp_path / "sub/pipe.kdl")
    report = json.loads(run(guardc, "check", "--format", "json", ".", "sub/", "./sub/good.kdl", cwd=tmp_path).stdout)
    assert [finding["file"] for finding in report["diagnostics"]] == ["sub/link.kdl"]
    assert report["summary"]["files"] == 2


def test_findings_come_in_order_from_all_cores(guardc, tmp_path):
    write(tmp_path, {f"{i:02}.kdl": guardfile(*["DROP TABLE t"] * (600 if i % 10 == 0 else 3)) for i in range(30)})
    places = [(finding["file"], finding["line"]) for finding in findings(guardc, cwd=tmp_path)]
    assert places == sorted(set(places))
    assert len(places) == 3 * 600 + 27 * 3


def test_many_findings_on_one_line_each_get_a_short_excerpt(guardc, tmp_path):
    text = guardfile(*["SELECT 'é', pg_sleep(1)"] * 2000).replace("{\n", "{ ").replace("}\n", "}; ")
    write(tmp_path, {"app.kdl": text})
    found = findings(guardc, cwd=tmp_path)
    assert [text[finding["column"] - 1 : finding["end_column"] - 1] for finding in found] == ["pg_sleep"] * 2000
    assert max(map(len, run(guardc, "check", cwd=tmp_path).stdout.splitlines())) < 250


def test_sarif_has_help_related_places_and_fingerprints_that_survive_a_move(guardc, tmp_path):
    def sarif(text):
        write(tmp_path, {"mes données/app.kdl": text})
        log = json.loads(run(guardc, "check", "--format", "sarif", cwd=tmp_path).stdout)
        assert log["version"] == "2.1.0"
        return log["runs"][0]

    text = guardfile("SELECT ssn, ssn AS again FROM t", "SELECT ssn FROM t", head='policy { deny-column "*.ssn" }\n')
    before, after = sarif(text), sarif("// new\n\n" + text.replace("    can", "\tcan"))
    result = before["results"][0]
    rule = before["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert rule["id"] == result["ruleId"] == "denied-column"
    assert rule["help"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "mes%20donn%C3%A9es/app.kdl"},
        "region": {"startLine": 4, "startColumn": 43, "endLine": 4, "endColumn": 46},
    }
    assert result["relatedLocations"][-1]["physicalLocation"]["region"]["startLine"] == 1
    prints = [[result["partialFingerprints"]["guardc/v1"] for result in log["results"]] for log in (before, after)]
    assert prints[0] == prints[1]
    assert len(set(prints[0])) == len(prints[0]) > 1


@pytest.mark.parametrize("environment, coloured", [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(guardc, environment, coloured):
    screen, terminal = pty.openpty()
    run(guardc, "check", "shop.mcp.kdl", cwd=EXAMPLE, stdout=terminal, env={"TERM": "xterm", **environment})
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown) == coloured


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_fix_changes_nothing_but_the_fault(guardc, tmp_path, line_break):
    text = "\ufeff" + FIXABLE.replace("\n", line_break)
    write(tmp_path, {"real.txt": text})
    (tmp_path / "real.txt").chmod(0o640)
    (tmp_path / "app.kdl").symlink_to("real.txt")
    result = run(guardc, "check", "--fix", "--deny-warnings", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, "ok: no errors (1 tool in 1 file); 1 fixed\n")
    assert (tmp_path / "real.txt").read_bytes().decode() == text.replace("max-rows 5", 'max-rows "5"')
    assert (tmp_path / "app.kdl").is_symlink()
    assert (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o640


def test_a_full_disk_during_fix_leaves_the_file_whole(guardc, tmp_path):
    write(tmp_path, {"app.kdl": FIXABLE})
    result = run(guardc, "check", "--fix", cwd=tmp_path,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert (result.returncode, result.stderr) == (2, "guardc: cannot fix app.kdl: File too large\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"app.kdl": FIXABLE}


@pytest.mark.parametrize("arguments", [["check", "shop.mcp.kdl"], ["explain"], ["--version"]])
def test_output_that_cannot_be_written_is_never_a_pass(guardc, arguments):
    with open("/dev/full", "w") as full:
        result = run(guardc, *arguments, cwd=EXAMPLE, stdout=full)
    assert (result.returncode, "No space left" in result.stderr) == (2, True)
    reader, writer = os.pipe()
    os.close(reader)
    result = run(guardc, *arguments, cwd=EXAMPLE, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (2, "")


def test_findings_go_to_standard_output_and_trouble_to_standard_error(guardc, tmp_path):
    write(tmp_path, {"bad.kdl": BAD})
    result = run(guardc, "check", "--format", "short", "bad.kdl", "missing.kdl", cwd=tmp_path)
    assert result.stdout.startswith("bad.kdl:3:")
    assert (result.returncode, result.stderr) == (2, "guardc: cannot read missing.kdl: No such file or directory\n")


def test_version_names_the_grammars(guardc):
    version = subprocess.check_output([guardc, "--version"], text=True)
    assert all(name in version for name in ["guardc ", "KDL 2", "PostgreSQL 1", "SQLite 3", "MySQL", "MariaDB"])
