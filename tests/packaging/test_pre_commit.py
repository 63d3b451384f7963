import os
import shutil

import yaml

from tests.cli.support import EXAMPLE, ROOT, fenced_blocks, guardfile, run, write


def test_the_hook_guards_commits_of_guardfiles_policies_and_migrations(guardc, tmp_path):
    environment = {"PATH": f"{guardc.parent}:{os.defpath}", "HOME": str(tmp_path)}

    def commit(repository):
        run("git", "add", "--all", cwd=repository, env=environment, check=True)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        return run("git", *identity, "commit", "-m", "change", cwd=repository, env=environment)

    hooks = tmp_path / "hooks"
    write(hooks, {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    run("git", "init", cwd=hooks, env=environment, check=True)
    commit(hooks).check_returncode()

    [recipe] = [text for _, name, text in fenced_blocks(ROOT / "docs/ci.md") if name == ".pre-commit-config.yaml"]
    config = yaml.safe_load(recipe)
    config["repos"][0].update(repo=f"file://{hooks}", rev=run("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip())
    project = shutil.copytree(EXAMPLE, tmp_path / "project")
    write(project, {".pre-commit-config.yaml": yaml.dump(config)})
    run("git", "init", cwd=project, env=environment, check=True)
    run("pre-commit", "install", cwd=project, env=environment, check=True)

    def assert_refused(rule):
        result = commit(project)
        assert (result.returncode, f"error[{rule}]" in result.stderr) == (1, True), result.stderr

    assert_refused("denied-column")
    write(project, {"leaky.mcp.kdl": guardfile("SELECT email FROM logins", driver="sqlite")})
    commit(project).check_returncode()

    policy = (project / "policy.kdl").read_text()
    for change, rule in [
        (lambda: write(project, {"migrations/003.sql": "ALTER TABLE orders DROP COLUMN cents;"}), "unknown-column"),
        (lambda: write(project, {"policy.kdl": policy.replace("orders write", "orders read")}), "read-only-table"),
        (lambda: (project / "migrations/002_logins.sql").unlink(), "unknown-table"),
    ]:
        change()
        assert_refused(rule)
        run("git", "reset", "--hard", cwd=project, env=environment, check=True)
