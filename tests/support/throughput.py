"""Saturation beside the share of its peak throughput that a service has really reached.

A machine's speed drifts, so spells at a share of the peak alternate with spells flat out, and each is
compared with the two around it. The number of spells is fixed, and all of them count. `-s` shows the errors.
"""
import json
from dataclasses import dataclass
from statistics import mean

import pytest

from support.processes import pdstat

SHARES = (0.2, 0.5)
FLAT_OUT = 0


@dataclass
class Spell:
    throughput: float
    row: dict


@dataclass
class Level:
    """The spells at one load, and the mean share of the peak that they reached."""
    reached: float
    rows: list

    def mean(self, member="saturation"):
        return mean(row[member] for row in self.rows)

    def bounds(self):
        """How the spells' saturation is marked."""
        return {row.get("bounds", {}).get("saturation", "exact") for row in self.rows}


def row_over(pid, length):
    return json.loads(pdstat("cpu", "--json", pid, length, 2).stdout.splitlines()[-1])


def warm_up(run_spell):
    """Has the runtime compile the code for both kinds of spell, which would otherwise count as load."""
    for _ in range(2):
        run_spell(SHARES[-1] * run_spell(FLAT_OUT).throughput)


def measure(run_spell, spells):
    """The level flat out, and those below it. `run_spell` serves so many requests a second for one spell."""
    flat_out = [run_spell(FLAT_OUT)]
    reached, rows = ({share: [] for share in SHARES} for _ in range(2))
    for share in SHARES * spells:
        spell = run_spell(share * flat_out[-1].throughput)
        flat_out.append(run_spell(FLAT_OUT))
        reached[share].append(spell.throughput / mean(peak.throughput for peak in flat_out[-2:]))
        rows[share].append(spell.row)
    peak = Level(1, [spell.row for spell in flat_out])
    below = [Level(mean(reached[share]), rows[share]) for share in SHARES]
    print("; ".join(f"{level.mean():.2f} at {level.reached:.2f} of the peak" for level in [peak, *below]))
    assert [level.reached for level in below] == pytest.approx(SHARES, abs=0.15), "another load was reached"
    return peak, below


def assert_saturation_follows_throughput(run_spell, spells, tolerance):
    """Returns the level flat out."""
    peak, below = measure(run_spell, spells)
    assert peak.mean() >= 0.9
    for level in below:
        assert level.mean() == pytest.approx(level.reached, abs=tolerance)
    return peak
