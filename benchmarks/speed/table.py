"""What each part of the speed table works with, and the rows that it gives."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.timing import ONTOKOM, Cost, timed

ROOT = Path(__file__).parents[2]
HEAD = "| Work | Seconds | MiB | Peer | Seconds | MiB | Ratio | Target | Remark |\n" + "|---" * 9 + "|"
REPEATS = 3  # of what takes only seconds
SHORTEST = 0.005  # seconds; the daemon's log shows less as none


class Bench(NamedTuple):
    shared: Path
    scratch: Path
    glove: Path | None

    def vocabulary(self, task: str) -> Path:
        return self.shared / "placement" / task / "vocabulary.ttl"

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def project(self, **environment: str) -> Path:
        timed(*ONTOKOM, "init", folder=(folder := self.folder()), **environment)
        return folder


class Target(NamedTuple):
    unit: str
    figure: float | None = None
    is_limit: bool = True


def as_fast(times: float | None = None) -> Target:
    return Target("times as fast", times, is_limit=False)


class Row(NamedTuple):
    work: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    target: Target = as_fast()
    remark: str = ""
    figure: float | None = None  # if it is no ratio of the two times

    def line(self, by_cpu: bool) -> str:
        def seconds(cost: Cost) -> float:
            return max((by_cpu and cost.cpu) or cost.seconds, SHORTEST)

        def cells(cost: Cost | None) -> tuple[str, str]:
            return (f"{seconds(cost):.2f}", f"{cost.mebibytes:,.0f}") if cost else ("", "")

        unit, wanted, is_limit = self.target
        figure, aim = self.figure, ""
        if figure is None:
            figure = (
                seconds(self.ours) / seconds(self.theirs) if is_limit else seconds(self.theirs) / seconds(self.ours)
            )
        if wanted:
            is_met = figure <= wanted if is_limit else figure >= wanted
            aim = f"{'at most ' * is_limit}{wanted:g}{'' if is_met else ', missed'}"
        ratio = f"{figure:,.{2 if figure < 10 else 1}f} {unit}"
        return (
            f"| {' | '.join([self.work, *cells(self.ours), self.peer, *cells(self.theirs), ratio, aim, self.remark])} |"
        )


Rows = Iterator[Row]
