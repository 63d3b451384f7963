"""Runs the recipes of docs/editors.md."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.support.servers import ROOT

GUARDFILE = """schema "migrations"
wrap shop {
    database pgx { value env "DSN" }
    can list users {
        sql {
            statement "SELECT '🙂 größe', emial FROM users"
        }
    }
}
"""


def recipe(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[1]


def run_in(project, guardc, command):
    (project / "shop.mcp.kdl").write_text(GUARDFILE)
    environment = {"PATH": f"{guardc.parent}:{os.environ['PATH']}", "HOME": str(project), "LANG": "C.UTF-8"}
    return subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, timeout=300)


def test_neovim(guardc, project):
    (project / "init.lua").write_text(recipe("lua"))
    (project / "session.lua").write_text(Path(__file__).with_name("session.lua").read_text())
    run = run_in(project, guardc, ["nvim", "--headless", "-u", "init.lua", "-c", "luafile session.lua", "shop.mcp.kdl"])
    assert run.returncode == 0, run.stdout + run.stderr
    assert json.loads(run.stdout) == {
        "underlined": "emial",
        "fixed": "statement \"SELECT '🙂 größe', email FROM users\"",
        "hover": "users.email: text NOT NULL",
        "definition": str(project / "migrations/001_start.sql"),
        "completion": ["id", "email", "displayName", "password_hash"],
        "after_migration": ["unknown-column"],
    }


def test_vs_code_task(guardc, project):
    [task] = json.loads(recipe("json"))["tasks"]
    output = run_in(project, guardc, [task["command"], *task["args"]]).stdout
    [found] = re.findall(task["problemMatcher"]["pattern"]["regexp"], output, re.MULTILINE)
    assert found[:5] == ("shop.mcp.kdl", "6", "42", "error", "unknown-column")
