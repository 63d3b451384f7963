"""How much to generate, and what came of it."""

import collections
import itertools
import os

from tests.differential.generator import generate

LONG = bool(os.environ.get("GUARD_LONG"))
SEED = os.environ.get("GUARD_SEED", "1")


def batches(dialect, quick, **options):
    """Without end: batches of `quick` statements, or of 10,000 in a long run."""
    statements = generate(dialect, SEED, **options)
    while True:
        yield list(itertools.islice(statements, 10_000 if LONG else quick))


class Tally:
    def __init__(self):
        self.counts = collections.Counter()
        self.faults = collections.defaultdict(list)

    def fault(self, kind, sql, detail):
        self.faults[kind].append((sql, detail))

    def examples(self, kind):
        shortest = sorted(self.faults[kind], key=lambda fault: len(fault[0]))[:25]
        return f"{len(self.faults[kind])} of {kind}, the shortest being:\n" + "".join(
            f"{sql}\n    {detail}\n" for sql, detail in shortest)

    def expect_none(self, kind):
        assert not self.faults[kind], self.examples(kind)

    def expect_rare(self, kind, among, share=0.005):
        assert len(self.faults[kind]) < share * self.counts[among], self.examples(kind)

    def __str__(self):
        figures = {**self.counts, **{kind: len(faults) for kind, faults in self.faults.items()}}
        return ", ".join(f"{name}: {figure}" for name, figure in sorted(figures.items()))
