"""Times every interface of a release build beside its peers, and prints Markdown tables.

    /usr/bin/python3 -m tests.bench [PART...]
"""

import argparse
import functools
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench import editor, inputs, workload
from tests.bench.inputs import Project
from tests.bench.measure import Cost, Job, costs, print_table
from tests.bench.peers import Peers

ROOT = Path(__file__).resolve().parents[2]
PARTS = ["peers", "dialects", "formats", "commands", "shapes", "schema", "editor", "serve"]


class Benchmark:
    """Each part is the method of its name."""

    def __init__(self, build: Path, scratch: Path, seed: int, sizes: list[int]) -> None:
        self.build, self.scratch, self.seed, self.sizes = build, scratch, seed, sizes
        self.guardc = build / "guardc"
        self.npm = Peers(build / "bench-peers")
        self.rng = random.Random(seed)
        self.drawn: dict[str, list[workload.Grant]] = {}

    def grants(self, count: int, dialect: str) -> list[workload.Grant]:
        grammar = dialect.replace("mariadb", "mysql")
        if len(self.drawn.get(grammar, [])) < count:
            self.drawn[grammar] = workload.generate(count, grammar, self.seed)
        return self.drawn[grammar][:count]

    @functools.cache
    def project(self, count: int, dialect: str = "postgres", files: int = 1) -> Project:
        folder = self.scratch / f"{dialect}-{count}-{files}"
        return inputs.write(folder, self.grants(count, dialect), dialect=dialect, files=files)

    def check(self, project: Project, *options: str, status: int = 0) -> Job:
        return Job([self.guardc, "check", *project.guardfiles, *project.guards, *options], status=status)

    def decide(self, project: Project) -> Job:
        return Job([self.guardc, "decide", "--dialect", "postgres", "--jsonl", *project.guards], project.statements)

    def beside_squawk(self, name: str, project: Project, status: int = 0) -> list[object]:
        ours, theirs = costs(self.check(project, status=status), Job([self.npm.squawk(), *project.sql_files]))
        return [name, ours, theirs, f"{theirs.ms / ours.ms:.2f}x"]

    def print_by_size(self, title: str, rows: dict[str, list[Cost]]) -> None:
        """The last column compares the two largest sizes."""
        header = [title, *(f"{size:,}" for size in self.sizes), "growth: time, memory"]
        print_table(header, [[name, *row, f"{row[-1].ms / row[-2].ms:.1f}x, {row[-1].mib / row[-2].mib:.1f}x"]
                             for name, row in rows.items()])

    def peers(self) -> None:
        rows = [self.beside_squawk(f"{size:,} in one file", self.project(size)) for size in sorted({10, *self.sizes})]
        rows.append(self.beside_squawk("500 files of 20", self.project(10_000, files=500)))
        print_table(["`check`, grants", "guardc", "squawk", "lead"], rows)
        project = self.project(10_000)
        ours, theirs = costs(self.decide(project), Job(self.npm.node_sql_parser(), project.statements))
        print_table(["`decide --jsonl`", "guardc", "node-sql-parser", "lead"],
                    [["10,000 statements", ours, theirs, f"{theirs.ms / ours.ms:.0f}x"]])

    def by_size(self, title: str, jobs: list[dict[str, Job]]) -> None:
        def row(name: str) -> list[Cost]:
            # Growth is the ratio of the last two, so those take turns.
            of_name = [of_size[name] for of_size in jobs]
            return [*costs(*of_name[:-2]), *costs(*of_name[-2:])]

        self.print_by_size(title, {name: row(name) for name in jobs[0]})

    def dialects(self) -> None:
        self.by_size("`check`, grants", [{dialect: self.check(self.project(size, dialect))
                                          for dialect in ("postgres", "sqlite", "mysql", "mariadb")}
                                         for size in self.sizes])

    def formats(self) -> None:
        def jobs(size: int) -> dict[str, Job]:
            project = inputs.write(self.scratch / f"refused-{size}", inputs.refused(self.rng, size))
            return {name: self.check(project, "--format", name, status=1)
                    for name in ("human", "short", "json", "sarif", "github")}

        self.by_size("`check --format`, grants, all refused", [jobs(size) for size in self.sizes])

    def commands(self) -> None:
        def jobs(size: int) -> dict[str, Job]:
            project = self.project(size)
            manifest = project.folder / "tools.manifest"
            return {"`compile`": Job([self.guardc, "compile", *project.guardfiles, *project.guards, "-o", manifest]),
                    "`decide --jsonl`": self.decide(project),
                    "`inspect --json`": Job([self.guardc, "inspect", "--json", manifest]),
                    "`diff`": Job([self.guardc, "diff", manifest, manifest])}

        self.by_size("command, grants", [jobs(size) for size in self.sizes])

    def many_tables(self, name: str, grants: int, tables: int, migrations: int, files: int = 1) -> Project:
        return inputs.write(self.scratch / name, inputs.joins(self.rng, grants, tables), files=files,
                            migrations=inputs.history(self.rng, tables, migrations), policy=inputs.OPEN_POLICY)

    def shapes(self) -> None:
        long = inputs.write(self.scratch / "long", inputs.long_reports(self.rng, 100, 20_000))
        faulty = inputs.write(self.scratch / "faulty", inputs.refused(self.rng, 5000))
        print_table(["`check`, other shapes", "guardc", "squawk", "lead"], [
            self.beside_squawk("100 statements of 20 KB", long),
            self.beside_squawk("10,000 joins over 2,000 tables", self.many_tables("wide", 10_000, 2000, 2000)),
            self.beside_squawk("5,000 findings (squawk has none)", faulty, status=1)])

    def schema(self) -> None:
        counts = (1, 100)
        jobs = [self.check(self.many_tables(f"history-{files}", files, 300, 1000, files)) for files in counts]
        print_table(["guardfiles of one grant", "`check` with 1,000 migrations of 300 tables"],
                    list(zip(counts, costs(*jobs))))

    def editor(self) -> None:
        projects = {"200, with 300 tables": self.many_tables("edited", 200, 300, 300)}
        projects |= {f"{size:,}": self.project(size) for size in self.sizes}
        waits = {name: editor.waits(self.guardc, project) for name, project in projects.items()}
        print_table(["`lsp`, grants", "start to diagnostics", "edit to diagnostics", "peak memory"],
                    [[name, f"{wait.first_ms:,.1f} ms", f"{wait.edit_ms:,.1f} ms", f"{wait.mib:,.0f} MiB"]
                     for name, wait in waits.items()])

    def serve(self) -> None:
        # In a process of its own, since it pins itself to cores.
        subprocess.run([sys.executable, "-m", "tests.bench.serve", "--build", str(self.build),
                        "--toolbox", str(self.npm.toolbox()), "--calls", "20000", "--runs", "5",
                        "--sizes", *map(str, self.sizes)], cwd=ROOT, check=True)


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m tests.bench", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000), help="default: a fresh one")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 100, 10_000, 100_000], help="in grants")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if len(options.sizes) < 2:
        parser.error("--sizes takes at least two")

    print(f"Seed {options.seed}.\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options.build.resolve(), Path(scratch), options.seed, sorted(options.sizes))
        for part in options.parts or PARTS:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
