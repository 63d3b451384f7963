"""A write to a table answers for what its partitions may set off."""

import json
import subprocess

SCHEMA = """
CREATE TABLE events (id int, kind text) PARTITION BY LIST (kind);
CREATE TABLE events_a PARTITION OF events FOR VALUES IN ('a');
CREATE TABLE notes (event int REFERENCES events_a (id) ON DELETE CASCADE) IN SOME NEW WAY;
"""


def test_a_partition_with_an_unread_cascade_stops_writes_to_its_parent(guardc, tmp_path):
    (tmp_path / "schema.sql").write_text(SCHEMA)
    (tmp_path / "policy.kdl").write_text("policy { table events write }")
    statements = ["DELETE FROM events WHERE id = 1", "SELECT id FROM events"]
    run = subprocess.run(
        [guardc, "decide", "--dialect", "postgres", "--jsonl", "--schema", "schema.sql", "--policy", "policy.kdl"],
        cwd=tmp_path, input="".join(json.dumps({"sql": sql}) + "\n" for sql in statements), text=True,
        capture_output=True)
    assert [json.loads(line)["rules"] for line in run.stdout.splitlines()] == [["unsupported-construct"], []]
