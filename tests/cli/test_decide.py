import json
import subprocess

import pytest

from tests.cli.support import EXAMPLE, run, write

DECIDE = ["decide", "--dialect", "sqlite", "--policy", "policy.kdl", "--jsonl"]
ALLOWED = json.dumps({"sql": "SELECT name FROM customers"}) + "\n"
DENIED = json.dumps({"sql": "SELECT proof FROM logins"}) + "\n"


def answers(guardc, stdin):
    return [json.loads(line) for line in run(guardc, *DECIDE, cwd=EXAMPLE, stdin=stdin).stdout.splitlines()]


def test_each_line_is_answered_before_the_next_is_sent(guardc):
    with subprocess.Popen([guardc, *DECIDE], cwd=EXAMPLE, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as process:
        for request in [ALLOWED, DENIED, ALLOWED]:
            for piece in (request[:9], request[9:]):
                process.stdin.write(piece)
                process.stdin.flush()
            assert json.loads(process.stdout.readline())["allow"] == (request == ALLOWED)
    assert process.returncode == 1


def test_a_large_batch_keeps_its_order(guardc):
    requests = [DENIED if i % 7 == 0 else ALLOWED for i in range(5000)]
    assert [answer["allow"] for answer in answers(guardc, "".join(requests))] == [r == ALLOWED for r in requests]


def test_a_line_past_the_limit_is_denied_and_the_next_is_judged(guardc):
    padded = ALLOWED.rstrip() + " " * (5 << 20) + "\n"
    assert [answer["rules"] for answer in answers(guardc, padded + ALLOWED)] == [["invalid-request"], []]


def test_lines_saved_on_windows(guardc):
    text = "\ufeff" + (ALLOWED + "\n" + DENIED).replace("\n", "\r\n").rstrip()
    assert answers(guardc, text) == answers(guardc, ALLOWED + DENIED)


@pytest.mark.parametrize("mode", [[], ["--jsonl"]])
@pytest.mark.parametrize(
    "policy", ['policy { deny-colum "a.b" }', "policy {", 'schema "missing.sql"', "wrap x { }", "policy { table t }"]
)
def test_a_broken_policy_allows_nothing(guardc, tmp_path, mode, policy):
    write(tmp_path, {"policy.kdl": policy})
    stdin = '{"sql": "SELECT 1"}\n' if mode else "SELECT 1"
    result = run(guardc, "decide", "--dialect", "postgres", "--policy", "policy.kdl", *mode, cwd=tmp_path, stdin=stdin)
    assert (result.returncode, result.stdout) == (1, "")
    assert "policy.kdl:1" in result.stderr
