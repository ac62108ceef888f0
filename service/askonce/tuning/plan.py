"""What a tuning run is given. Free of torch, so that the calling process can hold it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from askonce.encoder.source import Source


class Example(NamedTuple):
    first: str
    second: str
    label: float


@dataclass(frozen=True, slots=True)
class Plan:
    epochs: int
    batch_size: int
    learning_rate: float
    held_out: float
    seed: int
    device: str | None

    def test_groups(self, groups: Sequence[str]) -> set[str]:
        """Whole groups, so that no seed question is on both sides of the split."""
        names = sorted(set(groups))
        return set(random.Random(self.seed).sample(names, round(self.held_out * len(names))))

    def run(self, source: Source, examples: Sequence[Example], output: Path) -> None:
        from askonce.tuning.training import train

        train(source, examples, self, output)
