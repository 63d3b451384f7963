import json
import subprocess

from tests.conftest import BUILD

POLICY = 'policy { default-access read; deny-column "*.secret" }'


def decide(dialect, folder, files, statements, policy=POLICY):
    """Runs `guardc decide` with these texts as a folder of migrations."""
    (folder / "db").mkdir()
    for number, text in enumerate(files):
        (folder / "db" / f"{number}.sql").write_text(text)
    (folder / "policy.kdl").write_text(policy)
    command = [BUILD / "guardc", "decide", "--jsonl", "--dialect", dialect, "--schema", "db", "--policy", "policy.kdl"]
    lines = "".join(json.dumps({"sql": sql}) + "\n" for sql in statements)
    return subprocess.run(command, cwd=folder, input=lines, capture_output=True, text=True)


def allowed(dialect, folder, files, statements, policy=POLICY):
    """Those of the statements that are allowed."""
    answers = decide(dialect, folder, files, statements, policy).stdout.splitlines()
    return [sql for sql, answer in zip(statements, answers, strict=True) if json.loads(answer)["allow"]]
