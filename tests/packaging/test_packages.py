"""Each way of installing, tried by doing the main job outside the checkout."""

import json
import os
import re
import shutil
import sqlite3

import pytest
import yaml

from tests.cli.support import EXAMPLE, ROOT, fenced_blocks, guardfile, run, write

RECIPES = {name: text for _, name, text in fenced_blocks(ROOT / "docs/ci.md")}


def package(kind, guardc, folder):
    result = run(ROOT / "scripts/package", kind, guardc.parent, folder, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


@pytest.fixture(scope="module")
def installed(guardc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("meson", "install", "-C", guardc.parent, "--no-rebuild", "--destdir", folder, cwd=folder, check=True)
    return next(folder.rglob("bin/guardc")).parents[1]


@pytest.fixture(scope="module")
def unpacked_deb(guardc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    deb = package("deb", guardc, folder)
    assert "libpq5" in run("dpkg-deb", "--field", deb, "Depends", cwd=folder).stdout
    run("apt-get", "install", "--simulate", deb, cwd=folder, check=True)
    run("dpkg-deb", "--extract", deb, folder, cwd=folder, check=True)
    return folder / "usr"


@pytest.fixture(scope="module")
def tarball(guardc, tmp_path_factory):
    options = json.loads((guardc.parent / "meson-info/intro-buildoptions.json").read_text())
    if not any(option["name"] == "prefer_static" and option["value"] for option in options):
        pytest.skip("this build is not static, so there is no tarball: see scripts/build")
    return package("tarball", guardc, tmp_path_factory.mktemp("tarball"))


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "example")


@pytest.mark.parametrize("way", ["installed", "unpacked_deb"])
def test_checks_compiles_and_calls(request, server_for, example, way):
    programs = request.getfixturevalue(way) / "bin"
    scripts = [*sorted(example.glob("migrations/*.sql")), example / "seed.sql"]
    sqlite3.connect(example / "shop.db").executescript("".join(path.read_text() for path in scripts)).connection.close()
    assert run(programs / "guardc", "check", "--policy", "policy.kdl", "leaky.mcp.kdl", cwd=example).returncode == 1

    def rows(file, tool, *options, **environment):
        run(programs / "guardc", "compile", *options, file, "-o", "out", cwd=example, check=True)
        return json.loads(run(programs / "guardrun", "call", "out", tool, cwd=example, env=environment).stdout)["rows"]

    orders = rows("shop.mcp.kdl", "list_orders", "--policy", "policy.kdl", DATABASE_URL="shop.db", TENANT_ID="2")
    assert orders == [{"id": 4, "name": "Grace", "cents": 700}]
    for dialect in ["postgres", "mariadb"]:
        server = server_for(dialect)
        server.create_database("packaged")
        write(example, {"one.kdl": guardfile("SELECT 1 AS one", driver=dialect)})
        assert rows("one.kdl", "list_t0", DSN=server.dsn("packaged")) == [{"one": 1}]


def test_the_tarball_needs_no_library(tarball, example):
    run("tar", "-xf", tarball, "--strip-components=1", cwd=example, check=True)
    assert "NEEDED" not in run("readelf", "--dynamic", "bin/guardc", cwd=example, check=True).stdout
    run("bin/guardc", "compile", "--policy", "policy.kdl", "shop.mcp.kdl", "-o", "out", cwd=example, env={}, check=True)
    assert "list_orders" in run("bin/guardc", "inspect", "out", cwd=example, env={}).stdout


def github_commands():
    [job] = yaml.safe_load(RECIPES[".github/workflows/guardc.yml"])["jobs"].values()
    return [step["run"] for step in job["steps"] if "run" in step]


def gitlab_commands():
    return yaml.safe_load(RECIPES[".gitlab-ci.yml"])["guardc"]["script"]


@pytest.mark.parametrize("commands", [github_commands, gitlab_commands])
def test_a_ci_recipe_refuses_a_leak_and_passes_without_it(tarball, example, tmp_path, commands):
    environment = {"PATH": os.defpath, "HOME": str(tmp_path), "GUARDC_URL": f"file://{tarball}"}

    def job():
        return run("sh", "-ec", "\n".join(commands()), cwd=example, env=environment)

    refused = job()
    assert (refused.returncode, "denied-column" in refused.stdout) == (1, True), refused.stderr
    (example / "leaky.mcp.kdl").unlink()
    assert job().returncode == 0


@pytest.mark.parametrize("page", ["man1/guardc.1", "man1/guardrun.1", "man5/guardfile.5", "man7/guardc-rules.7"])
def test_man_pages_render_without_warnings(installed, page):
    result = run("man", "--warnings", "-l", installed / "share/man" / page, cwd=installed,
                 env={"PATH": os.defpath, "LC_ALL": "C.UTF-8", "MANWIDTH": "120"})
    assert (result.stderr, "SEE ALSO" in result.stdout) == ("", True)


def test_the_man_page_names_every_command_and_flag(guardc):
    manual = (ROOT / "man/guardc.1.scd").read_text()
    commands = re.findall(r"^  (\w+)  ", run(guardc, "--help", cwd=ROOT).stdout, re.M)
    assert "check" in commands
    for command in commands:
        flags = re.findall(r"--[a-z-]+", run(guardc, command, "--help", cwd=ROOT).stdout)
        assert [word for word in [command, *flags] if f"*{word}*" not in manual] == []


def complete_in_bash(share, line):
    script = """source "$1"; read -ra COMP_WORDS <<<"$2"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _guardc guardc "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, "bash", "bash-completion/completions/guardc", line, cwd=share).stdout.split()


def complete_in_fish(share, line):
    script = "source $argv[1]; complete -C $argv[2] | string split -f1 \\t"
    return run("fish", "--no-config", "-c", script, share / "fish/vendor_completions.d/guardc.fish", line,
               cwd=share).stdout.split()


def complete_in_zsh(share, line):
    # zsh completes only at a terminal.
    script = r"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell "fpath=(${(q)1} \$fpath); autoload compinit; compinit -u -D"
        zpty -w shell "guardc() { print -r \"<<\$@[-1]>>\" }"
        zpty -w shell "$2"$'\t'; zpty -r shell seen '*<<[a-z-]*>>*'; print -r -- "${${seen##*<<}%%>>*}" """
    return run("zsh", "-fc", script, "zsh", share / "zsh/site-functions", line, cwd=share, timeout=120).stdout.split()


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish, complete_in_zsh])
def test_completions_in_the_real_shell(installed, complete):
    for line, word in [("guardc che", "check"), ("guardc check --deny", "--deny-warnings"),
                       ("guardc check --format sa", "sarif"), ("guardc explain denied-col", "denied-column")]:
        assert complete(installed / "share", line) == [word]
