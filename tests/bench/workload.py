"""What a workload is, and where it runs."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support.oort import Oort

OORT, QUERY, EKUIPER, FLUENT_BIT, LIMIT = "oort run", "oort query", "eKuiper", "Fluent Bit", "limit"


@dataclass
class Bench:
    folder: Path
    ekuiper: Path | None
    fluent_bit: Path | None

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
        return self.folder / name

    def oort(self) -> Oort:
        return Oort(self.fresh("oort"))

    def has(self, contender: str) -> bool:
        return {EKUIPER: self.ekuiper, FLUENT_BIT: self.fluent_bit}.get(contender, True) is not None


@dataclass
class Workload:
    """Each contender gives a rate, of which more is better."""

    name: str
    unit: str
    targets: dict[str, float]
    contenders: dict[str, Callable[[Bench], float]]
