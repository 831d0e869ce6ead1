"""One line of the benchmark table."""
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Row:
    """Our cost for a job beside a peer's or a budget, from the same run. Less is better."""

    job: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    # The least `theirs / ours` that meets the target, if there is one.
    target: float | None = None
    note: str = ""

    def cells(self) -> list[str]:
        cells = [self.job, f"{figure(self.ours)} {self.unit}", self.peer, "", "", "", self.note]
        if self.theirs is not None:
            cells[3] = f"{figure(self.theirs)} {self.unit}"
            cells[4] = f"{figure(self.theirs / self.ours)}x" if self.ours > 0 else ""
        if self.target is not None:
            cells[5] = f"{figure(self.target)}x " + ("met" if self.met() else "MISSED")
        return cells

    def met(self) -> bool:
        return self.target is None or (self.theirs is not None and self.theirs >= self.ours * self.target)


def either(first: Row, second: Row) -> list[Row]:
    """Two rows that share one target, which is met if either is. It stays on the row that decides it."""
    if second.met() and not first.met():
        return [replace(first, target=None), replace(second, note=f"or {figure(first.target or 0)}x above")]
    return [replace(first, note=f"or {figure(second.target or 0)}x below"), replace(second, target=None)]


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
