#!/usr/bin/env python3
"""Run guardc over the conformance cases and print each wrong verdict.

    conformance.py build/guardc                      every suite
    conformance.py build/guardc postgres language    just these

Suites: postgres, sqlite, mysql, mariadb (no schema); the same with -schema;
language. The cases are in testdata/cases.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parents[2] / "testdata/cases"
DRIVERS = {"postgres": "pgx", "sqlite": "sqlite", "mysql": "mysql", "mariadb": "mariadb"}
SUITES = [*DRIVERS, *(f"{d}-schema" for d in DRIVERS), "language"]
Row = dict[str, Any]
Verdicts = Iterator[tuple[str, str]]  # (case, what is wrong with it, or "")


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def kdl_string(text: str) -> str:
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in text)
    return '"' + "".join(escaped) + '"'


def guardfile(dialect: str, verb: str, sql: str, params: list[str]) -> str:
    declared = "".join(f'param "p{i}" type="{kind}" required=#true\n' for i, kind in enumerate(params))
    return (f'wrap ward mcp cases {{\ndatabase {DRIVERS[dialect]} {{ value env "DSN" }}\n'
            f"can {verb} thing {{\nsql {{\nstatement {kdl_string(sql)}\n{declared}}}\n}}\n}}\n")


def check(guardc: Path, files: list[Path], *options: str | Path) -> list[list[Row]]:
    """The findings on each file, from one run over them all."""
    run = subprocess.run([guardc, "check", "--format", "json", *options, *files], capture_output=True)
    if run.returncode not in (0, 1):
        sys.exit(f"guardc check exited {run.returncode}: {run.stderr.decode(errors='replace')[-300:]}")
    findings = json.loads(run.stdout)["diagnostics"]
    if bool(errors(findings)) != bool(run.returncode):
        sys.exit(f"guardc check exited {run.returncode} with {len(errors(findings))} errors")
    by_file = defaultdict(list)
    for finding in findings:
        by_file[Path(finding["file"]).resolve()].append(finding)
    found = [by_file.pop(file.resolve(), []) for file in files]
    elsewhere = errors([finding for rest in by_file.values() for finding in rest])
    return [own + elsewhere for own in found]  # an error in a schema, policy or base counts against all


def check_texts(guardc: Path, texts: list[str], *options: str | Path) -> list[list[Row]]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{i}.mcp.kdl") for i in range(len(texts))]
        for file, text in zip(files, texts):
            file.write_bytes(text.encode())
        return check(guardc, files, *options)


def errors(findings: list[Row]) -> list[Row]:
    return [f for f in findings if f["severity"] == "error"]


def judge(expect: str, findings: list[Row], rules: list[str] | None = None, line: int | None = None) -> str:
    found = errors(findings)
    if expect == "accept" and found:
        return f"wrong refusal: {found[0]['rule']}: {found[0]['message']}"
    if expect != "refuse":
        return ""
    if not found:
        return "WRONG ACCEPT"
    if rules and not any(f["rule"] in rules for f in found):
        return f"wrong rule: {found[0]['rule']}, not one of {rules}"
    if line and not any(f["line"] <= line <= f["end_line"] for f in found):
        return f"wrong line: {found[0]['line']}, not {line}"
    return ""


def sql_suite(guardc: Path, cases: Path, dialect: str, with_schema: bool) -> Verdicts:
    suite = rows(cases / f"{dialect}.jsonl")
    options: list[str | Path] = ["--policy", CASES / "policy.kdl"]
    if with_schema:
        options += ["--schema", CASES / f"{dialect}.sql"]
    texts = [guardfile(dialect, c["verb"], c["sql"], c["params"]) for c in suite]
    for case, findings in zip(suite, check_texts(guardc, texts, *options)):
        expect = case["with_schema" if with_schema else "without_schema"]
        if expect != "either":
            yield case["id"], judge(expect, findings, case["rules"])


def language_suite(guardc: Path, cases: Path) -> Verdicts:
    for case in rows(cases / "language.jsonl"):
        with tempfile.TemporaryDirectory() as folder:
            for name, text in {**case.get("files", {}), "case.mcp.kdl": case["kdl"]}.items():
                Path(folder, name).write_bytes(text.encode())
            [findings] = check(guardc, [Path(folder, "case.mcp.kdl")])
        yield case["id"], judge(case["expect"], findings, line=case.get("line"))


def verdicts(guardc: Path, cases: Path, suite: str) -> Verdicts:
    dialect = suite.removesuffix("-schema")
    if dialect in DRIVERS:
        return sql_suite(guardc, cases, dialect, dialect != suite)
    return language_suite(guardc, cases)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("guardc", type=Path)
    parser.add_argument("suites", nargs="*", metavar="SUITE")
    parser.add_argument("--cases", type=Path, default=CASES, help="another folder of .jsonl cases")
    args = parser.parse_intermixed_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    passed = failed = 0
    for suite in args.suites or SUITES:
        for case, fault in verdicts(args.guardc.resolve(), args.cases, suite):
            if fault:
                print(f"{suite}: {case}: {fault}")
            passed, failed = passed + (not fault), failed + bool(fault)
    print(f"conformance: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
