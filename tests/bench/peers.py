"""The other tools in the comparison, installed from npm into the build folder at first use."""

import subprocess
from pathlib import Path

from tests.bench.measure import Command

SQUAWK = "squawk-cli@2.74.0"
NODE_SQL_PARSER = "node-sql-parser@5.4.0"
TOOLBOX = "@toolbox-sdk/server@1.12.0"

PARSE_EACH_LINE = """
const parser = new (require(process.argv[1]).Parser)();
for (const line of require("fs").readFileSync(0, "utf8").split("\\n"))
  if (line) parser.astify(JSON.parse(line).sql, {database: "postgresql"});
"""


class Peers:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def install(self, package: str) -> Path:
        prefix = self.folder / package.replace("/", "-")
        if not (prefix / "package-lock.json").exists():
            subprocess.run(["npm", "install", "--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund",
                            package], check=True, stdout=subprocess.DEVNULL)
        return prefix / "node_modules"

    def squawk(self) -> Path:
        return next(self.install(SQUAWK).glob("@squawk-cli/*/bin/squawk"))

    def toolbox(self) -> Path:
        return next(self.install(TOOLBOX).glob("@toolbox-sdk/server-*/bin/toolbox"))

    def node_sql_parser(self) -> Command:
        """Parses each line of `decide --jsonl` input once, with its PostgreSQL grammar alone loaded."""
        return ["node", "--eval", PARSE_EACH_LINE, self.install(NODE_SQL_PARSER) / "node-sql-parser/build/postgresql"]
