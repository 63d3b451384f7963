import contextlib
import json
import os
import subprocess

SCHEMA = """
CREATE SCHEMA app;
CREATE TABLE app.notes (body text);
CREATE TABLE public.notes (secret text);
CREATE TABLE public.tags (name text);
ALTER DATABASE search_path_app SET search_path = app;
INSERT INTO app.notes VALUES ('hello');
INSERT INTO public.tags VALUES ('greeting');
"""
GUARDFILE = """
wrap ward mcp notes {
    database postgres { value env "DSN" }
    can list notes { sql { statement "SELECT * FROM notes, tags" } }
}
"""


def test_a_tool_runs_on_the_path_that_it_was_checked_on(guardc, guardrun, server_for, tmp_path):
    server = server_for("postgres")
    server.create_database("search_path_app")
    with contextlib.closing(server.connect("search_path_app")) as connection:
        connection.cursor().execute(SCHEMA + "ALTER DATABASE search_path_app SET search_path = public")
    (tmp_path / "schema.sql").write_text(SCHEMA)
    (tmp_path / "notes.kdl").write_text(GUARDFILE)
    subprocess.run([guardc, "compile", "notes.kdl", "--schema", "schema.sql", "-o", "out"], cwd=tmp_path, check=True)
    answer = subprocess.check_output([guardrun, "call", tmp_path / "out", "list_notes"],
                                     env={**os.environ, "DSN": server.dsn("search_path_app")})
    assert json.loads(answer)["rows"] == [{"body": "hello", "name": "greeting"}]
