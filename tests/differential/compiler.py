"""guardc, asked about many statements at a time."""

import json
import re
import subprocess

from tests.differential.model import DATABASE

PARAM = re.compile(r":(tenant|other)\b")


def with_placeholders(sql, dialect):
    """Turns :tenant, which is pinned, and :other, which the caller sets, into placeholders and `param` nodes."""
    uses = PARAM.findall(sql)
    numbered = dialect == "postgres" or (dialect == "sqlite" and len(sql) % 2 == 0)
    names = list(dict.fromkeys(uses)) if numbered else uses
    mark = "$" if dialect == "postgres" else "?"
    nodes = []
    for place, name in enumerate(names):
        suffix = f"_{place}" if name in names[:place] else ""
        rest = '{ value env "TENANT" }' if name == "tenant" else "required=#true"
        nodes.append(f'param "{name}{suffix}" type="integer" {rest}')
    return PARAM.sub(lambda use: f"{mark}{names.index(use[1]) + 1}" if numbered else mark, sql), nodes


class Compiler:
    def __init__(self, program, folder, dialect, schema):
        self.program, self.folder, self.dialect, self.schema = program, folder, dialect, schema
        opening = [f"USE {DATABASE}"] if dialect in ("mysql", "mariadb") else []
        (folder / "schema.sql").write_text("".join(f"{sql};\n" for sql in opening + schema.ddl(dialect)))

    def run(self, *arguments, with_schema, entries=None, stdin=""):
        entries = self.schema.policy_entries() if entries is None else entries
        (self.folder / "policy.kdl").write_text("policy {\n" + "".join(f"{entry}\n" for entry in entries) + "}\n")
        options = ["--policy", "policy.kdl", *(["--schema", "schema.sql"] if with_schema else [])]
        done = subprocess.run([self.program, *arguments, *options], cwd=self.folder, input=stdin, text=True,
                              capture_output=True)
        assert done.returncode in (0, 1) and done.stdout, f"guardc exited {done.returncode}: {done.stderr[-2000:]}"
        return done.stdout

    def decide(self, sqls, **setting):
        """For each statement, the rules that refuse it, each with a reason."""
        lines = "".join(json.dumps({"sql": sql}) + "\n" for sql in sqls)
        output = self.run("decide", "--dialect", self.dialect, "--jsonl", stdin=lines, **setting)
        answers = [json.loads(line) for line in output.splitlines()]
        assert len(answers) == len(sqls) and all(answer["allow"] != bool(answer["rules"]) for answer in answers)
        return [dict.fromkeys(answer["rules"], answer["reason"]) for answer in answers]

    def write_guardfile(self, sqls):
        """Statement n is the tool `run_n`, on line n + 2."""
        grants = []
        for number, sql in enumerate(sqls):
            text, params = with_placeholders(sql, self.dialect)
            grants.append(f'can run "{number}" {{ sql {{ statement {json.dumps(text)}; {"; ".join(params)} }} }}\n')
        (self.folder / "tools.kdl").write_text(
            f'wrap ward mcp generated {{ database {self.dialect} {{ value env "DSN" }}\n{"".join(grants)}}}\n')

    def check(self, sqls, **setting):
        """As `decide`, for statements with params."""
        self.write_guardfile(sqls)
        refusals = [{} for _ in sqls]
        for finding in json.loads(self.run("check", "--format", "json", "tools.kdl", **setting))["diagnostics"]:
            if finding["severity"] == "error":
                assert finding["file"] == "tools.kdl" and finding["line"] > 1, finding
                refusals[finding["line"] - 2][finding["rule"]] = finding["message"]
        return refusals

    def doubted(self, sqls, **setting):
        """The statements that are warned of a name that the engine may not find."""
        self.write_guardfile(sqls)
        findings = json.loads(self.run("check", "--format", "json", "tools.kdl", **setting))["diagnostics"]
        return {sqls[finding["line"] - 2] for finding in findings if finding["rule"] == "doubtful-name"}

    def results(self, sqls, **setting):
        """The inferred result columns of statements that all pass."""
        self.write_guardfile(sqls)
        inspected = json.loads(self.run("inspect", "--json", "tools.kdl", **setting))
        tools = {tool["name"]: tool for tool in inspected["tools"]}
        return [tools[f"run_{number}"] for number in range(len(sqls))]
